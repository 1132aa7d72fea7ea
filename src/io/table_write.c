#include "io/table_file.h"

#include "base/number.h"
#include "io/cell.h"
#include "io/stored.h"

#include <math.h>
#include <string.h>

/* A few bands of rows are turned into text at once, since the whole text is several times the size
 * of the table. */
typedef struct writing {
    const prad_table *table;
    const size_t *places;
    const prad_runtime *runtime;
    size_t band_rows;
    size_t band_count;
    size_t next_band; /* To be written. */
    size_t at_once;
    prad_bytes *texts; /* Each has room for any band. */
} writing;

enum {
    BAND_CELLS = 1 << 16
};

/* Every byte doubled, two quotes, a guard and a separator. */
static size_t room_for_text(const char *text) {
    return 2 * strlen(text) + 4;
}

static char *put_if(bool condition, char *end, char byte) {
    if (condition) {
        *end++ = byte;
    }
    return end;
}

static char *put_text(char *end, const char *text) {
    const bool is_quoted = text[strcspn(text, "\",;\t\r\n")] != '\0';
    end = put_if(is_quoted, end, '"');
    end = put_if(prad_cell_needs_guard(text), end, '\'');
    for (; *text != '\0'; text++) {
        end = put_if(*text == '"', end, '"');
        *end++ = *text;
    }
    return put_if(is_quoted, end, '"');
}

void prad_table_add_cell(prad_text *text, const char *cell) {
    char brief[256];
    const size_t size = room_for_text(cell);
    char *room = size <= sizeof brief ? brief : prad_arena_unset(text->arena, size, 1);
    if (room != NULL) {
        prad_text_add_bytes(text, room, (size_t)(put_text(room, cell) - room));
    }
}

static char *put_header(char *end, const prad_table *table) {
    for (size_t column = 0; column < table->column_count; column++) {
        end = put_text(end, table->columns[column].name);
        *end++ = column + 1 < table->column_count ? ',' : '\n';
    }
    return end;
}

static char *put_row(char *end, const prad_table *table, size_t row, size_t place) {
    for (size_t index = 0; index < table->column_count; index++) {
        const prad_column *column = &table->columns[index];
        if (column->texts != NULL) {
            end = put_text(end, column->texts[row]);
        } else if (!isnan(column->numbers[place])) {
            end += prad_number_format(column->numbers[place], end);
        }
        *end++ = index + 1 < table->column_count ? ',' : '\n';
    }
    return end;
}

static size_t end_of_band(const writing *job, size_t index) {
    const size_t end = (index + 1) * job->band_rows;
    return end < job->table->row_count ? end : job->table->row_count;
}

static size_t room_for_band(const writing *job, size_t index) {
    const size_t first = index * job->band_rows;
    const size_t end = end_of_band(job, index);
    size_t room = 0;
    for (size_t column = 0; column < job->table->column_count; column++) {
        const char **texts = job->table->columns[column].texts;
        for (size_t row = first; row < end; row++) {
            room += texts != NULL ? room_for_text(texts[row]) : PRAD_NUMBER_SIZE;
        }
    }
    return room;
}

static prad_status put_band(void *shared, size_t index, const prad_runtime *runtime,
                            prad_error *error) {
    (void)runtime;
    (void)error;
    const writing *job = shared;
    const size_t band = job->next_band + index;
    prad_bytes *text = &job->texts[index];
    char *end = band == 0 ? put_header(text->data, job->table) : text->data;
    for (size_t row = band * job->band_rows; row < end_of_band(job, band); row++) {
        end = put_row(end, job->table, row, job->places != NULL ? job->places[row] : row);
    }
    text->size = (size_t)(end - text->data);
    return PRAD_OK;
}

static prad_status next_band(void *shared, prad_bytes *piece, prad_error *error) {
    writing *job = shared;
    const size_t left = job->band_count - job->next_band;
    const size_t place = job->next_band % job->at_once;
    *piece = (prad_bytes){0};
    if (left == 0) {
        return PRAD_OK;
    }
    if (place == 0) {
        PRAD_TRY(prad_parallel_for(job->runtime, NULL, left < job->at_once ? left : job->at_once,
                                   put_band, job, error));
    }
    *piece = job->texts[place];
    job->next_band++;
    return PRAD_OK;
}

static prad_status make_room(prad_arena *arena, writing *job) {
    size_t room = 0;
    for (size_t index = 0; index < job->band_count; index++) {
        const size_t own = room_for_band(job, index);
        room = own > room ? own : room;
    }
    for (size_t column = 0; column < job->table->column_count; column++) {
        room += room_for_text(job->table->columns[column].name);
    }
    PRAD_NEW(arena, job->texts, job->at_once);
    for (size_t index = 0; index < job->at_once && index < job->band_count; index++) {
        PRAD_NEW_UNSET(arena, job->texts[index].data, room);
    }
    return PRAD_OK;
}

prad_status prad_table_write(const prad_runtime *runtime, const char *path, const prad_table *table,
                             prad_error *error) {
    return prad_table_write_placed(runtime, path, table, NULL, error);
}

prad_status prad_table_write_placed(const prad_runtime *runtime, const char *path,
                                    const prad_table *table, const size_t *places,
                                    prad_error *error) {
    if (prad_path_ends_with(path, ".xlsx") || prad_path_ends_with(path, ".xlsm")) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "%s: tables are written as CSV, not as workbooks. End the name in .csv",
                         path);
    }
    PRAD_SCRATCH(scratch);
    writing job = {.table = table,
                   .places = places,
                   .runtime = runtime,
                   .band_rows = BAND_CELLS / (table->column_count + 1) + 1,
                   .at_once = runtime->threads > 1 ? 2 * runtime->threads : 1};
    /* The first band has the header, and so is there even without rows. */
    job.band_count = table->row_count > 0 ? (table->row_count - 1) / job.band_rows + 1 : 1;
    PRAD_TRY(make_room(&scratch, &job));
    return prad_stored_write_pieces(path, next_band, &job, error);
}
