/* filters IMAGE FILTER ISA REPEATS OUT: times the first response of a filter over a whole image in
 * memory. Prints the fastest run in seconds, and writes the response to OUT as doubles.
 *
 * FILTER is YAML, as in "filters: [mean]". */
#include "allocator.h"
#include "arguments.h"
#include "base/file.h"
#include "clock.h"
#include "features/responses/response.h"
#include "io/volume_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct trial {
    prad_filter_job job;
    double start;
    double *fastest;
    const char *output; /* NULL but for the last run. */
    prad_error *error;
} trial;

static prad_status deliver(const prad_filter_job *job, size_t response, const prad_patch *values) {
    (void)response;
    const trial *work = (const trial *)job;
    *work->fastest = fmin(*work->fastest, wall_seconds() - work->start);
    return work->output == NULL
               ? PRAD_OK
               : prad_file_write(work->output, values->values,
                                 prad_box_count(&values->box) * sizeof(double), work->error);
}

static prad_status run(char **arguments, prad_error *error) {
    PRAD_SCRATCH(arena);
    prad_instances filters;
    prad_volume volume;
    prad_patch image;
    PRAD_TRY(read_components(&arena, arguments[2], "filters", prad_filters, &filters, error));
    PRAD_TRY(prad_image_read(&arena, arguments[1], &volume, &(prad_texts){0}, error));
    const prad_box whole = prad_grid_box(&volume.grid);
    PRAD_TRY(prad_volume_patch(&arena, &volume, 0, &whole, &image));
    const bool wanted[64] = {true};
    double fastest = INFINITY;
    for (size_t left = strtoul(arguments[4], NULL, 10); left > 0; left--) {
        PRAD_SCRATCH(scratch);
        const trial work = {{.scratch = &scratch,
                             .isa = isa_named(arguments[3]),
                             .settings = filters.items->settings,
                             .image = &image,
                             .box = whole,
                             .wanted = wanted,
                             .deliver = deliver,
                             .reason = &(const char *){NULL}},
                            wall_seconds(),
                            &fastest,
                            left == 1 ? arguments[5] : NULL,
                            error};
        PRAD_TRY(((const prad_filter *)filters.items->component)->apply(&work.job));
    }
    printf("%.7f\n", fastest);
    return PRAD_OK;
}

int main(int count, char **arguments) {
    keep_freed_memory();
    prad_error error = {"Usage: filters IMAGE FILTER best|baseline REPEATS OUT"};
    if (count != 6 || run(arguments, &error) != PRAD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
