#include "support/check.h"

#include "base/file.h"
#include "codec/json.h"

#include <ftw.h>
#include <stdio.h>

const prad_value *read_oracle(prad_arena *arena, const char *name) {
    const char *path = prad_arena_format(arena, "%s/oracles/%s.json", PRAD_TEST_SOURCE_DIR, name);
    prad_error error;
    prad_bytes bytes;
    prad_value *value = NULL;
    assert_succeeds(prad_file_read(arena, path, SIZE_MAX, &bytes, &error), error);
    assert_succeeds(prad_json_parse(arena, bytes.data, bytes.size, &value, &error), error);
    return value;
}

double *numbers_of(prad_arena *arena, const prad_value *list) {
    require(list != NULL && list->kind == PRAD_VALUE_LIST, "%s", "a list is needed");
    double *numbers = prad_arena_zeroed(arena, list->count, sizeof *numbers);
    for (size_t index = 0; index < list->count; index++) {
        const prad_value *item = list->items[index];
        numbers[index] = item->kind == PRAD_VALUE_NOTHING ? NAN : item->number;
    }
    return numbers;
}

static char folder[] = P_tmpdir "/prostrad-test-XXXXXX";

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *facts,
                        __attribute__((unused)) int kind,
                        __attribute__((unused)) struct FTW *place) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_path(prad_arena *arena, const char *name) {
    if (prad_path_ends_with(folder, "XXXXXX")) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    return prad_path_join(arena, folder, name);
}

prad_bytes bytes_of_hex(prad_arena *arena, const char *hex) {
    const prad_bytes bytes = {prad_arena_zeroed(arena, strlen(hex) / 2 + 1, 1), strlen(hex) / 2};
    require(bytes.data != NULL, "out of memory");
    for (size_t byte = 0; byte < bytes.size; byte++) {
        bytes.data[byte] = (char)strtol((char[]){hex[2 * byte], hex[2 * byte + 1], 0}, NULL, 16);
    }
    return bytes;
}

size_t occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == *word && strncmp(text, word, strlen(word)) == 0;
    }
    return count;
}

bool is_full(void) {
    const char *full = getenv("PROSTRAD_FULL");
    return full != NULL && strcmp(full, "1") == 0;
}
