#include "workflow/cache/shard.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHARDS = 100000
};

static prad_status read_share(const char *text, prad_shard *shard, prad_error *error) {
    static const char digits[] = "0123456789";
    const char *slash = text + strspn(text, digits);
    const bool is_fraction = *slash == '/' && slash[1 + strspn(slash + 1, digits)] == '\0';
    const size_t number = is_fraction ? strtoul(text, NULL, 10) : 0;
    shard->count = is_fraction ? strtoul(slash + 1, NULL, 10) : 0;
    if (number < 1 || number > shard->count || shard->count > MOST_SHARDS) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "--shard: '%s' cannot be used. Give I/N, such as 3/20, with I from 1 to N "
                         "and N at most %d",
                         text, MOST_SHARDS);
    }
    shard->index = number - 1;
    return PRAD_OK;
}

prad_status prad_shard_read(const prad_options *options, prad_shard *shard, prad_error *error) {
    const char *names[] = {"inspect", "settle", "extract", "permute"};
    const prad_texts stages = {PRAD_COUNT_OF(names), names};
    *shard = (prad_shard){0};
    if (options->stage != NULL) {
        const size_t position = prad_texts_find(&stages, options->stage);
        if (position == stages.count) {
            return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                             "--stage: '%s' is not known. Choose from inspect, settle, extract, "
                             "permute",
                             options->stage);
        }
        *shard = (prad_shard){.stage = PRAD_SHARD_INSPECT + position, .count = 1};
    }
    PRAD_TRY(options->shard != NULL ? read_share(options->shard, shard, error) : PRAD_OK);
    if (shard->stage == PRAD_SHARD_SETTLE && shard->count > 1) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "--stage settle is one job. Leave out --shard");
    }
    return PRAD_OK;
}
