/* lesions IMAGE MASK OUT.csv: writes the IBSI features of each label of a mask.
 *
 * Build it with: cc lesions.c $(pkg-config --cflags --libs prostrad) -o lesions */
#include <prostrad/prostrad.h>

#include <stdio.h>
#include <stdlib.h>

/* The library prints nothing itself. */
static void show(void *stream, prad_message_kind kind, const char *text) {
    fprintf(stream, "%s%s\n", kind == PRAD_MESSAGE_FAILED_ROW ? "failed: " : "", text);
}

int main(int count, char **words) {
    if (count != 4) {
        fprintf(stderr, "Usage: lesions IMAGE MASK OUT.csv (with prostrad %s)\n", prad_version());
        return EXIT_FAILURE;
    }
    const prad_options options = {
        .recipe = "ibsi",
        .output = words[3],
        .message = show,
        .listener = stderr,
    };
    prad_outcome outcome;
    if (prad_extract_image(words[1], words[2], &options, &outcome) != PRAD_OK) {
        fprintf(stderr, "%s\n", outcome.error.message);
        return EXIT_FAILURE;
    }
    return outcome.failed_rows == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
