/* Readers make their notes without the file's name, which is added once they have succeeded. */
#ifndef PRAD_IO_REMARKS_H
#define PRAD_IO_REMARKS_H

#include "base/text.h"

static inline prad_status prad_remarks_note(prad_arena *arena, const char *path,
                                            const prad_texts *remarks, prad_texts *notes) {
    for (size_t index = 0; index < remarks->count; index++) {
        PRAD_TRY(PRAD_NOTE(arena, notes, "%s: %s", path, remarks->items[index]));
    }
    return PRAD_OK;
}

#endif
