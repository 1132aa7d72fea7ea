/* The one way to open or save a table. */
#ifndef PRAD_IO_TABLE_FILE_H
#define PRAD_IO_TABLE_FILE_H

#include "base/parallel.h"
#include "base/text.h"
#include "data/table.h"

/* `path` names delimited text or a workbook, or one of its sheets as FILE#SHEET. `encoding` is an
 * iconv name, or NULL for UTF-8; a workbook has its own. The table has at least one row, and its
 * column names differ. Only the first can be "", as for the index that pandas and R write. */
prad_status prad_table_read(prad_arena *arena, const char *path, const char *encoding,
                            prad_table *table, prad_error *error);

/* The file that such a path names, without the sheet. NULL when memory runs out. */
const char *prad_table_file_of(prad_arena *arena, const char *path);

/* Writes CSV that a spreadsheet shows as text and numbers, and that reads back unchanged. */
prad_status prad_table_write(const prad_runtime *runtime, const char *path, const prad_table *table,
                             prad_error *error);

/* The same, with each row's numbers at `places[row]` of their columns, unless `places` is NULL. */
prad_status prad_table_write_placed(const prad_runtime *runtime, const char *path,
                                    const prad_table *table, const size_t *places,
                                    prad_error *error);

/* Appends a cell of text as prad_table_write does, without a separator. */
void prad_table_add_cell(prad_text *text, const char *cell);

/* Whether a cell is empty or says so, as with NA, N/A, NaN or #N/A. */
bool prad_cell_is_missing(const char *text);

#endif
