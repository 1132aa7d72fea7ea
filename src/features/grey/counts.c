#include "features/grey/counts.h"

#include "kernels/grey_voxels.h"

prad_status prad_grey_counts_create(prad_arena *arena, size_t room, prad_grey_counts *counts) {
    *counts = (prad_grey_counts){0};
    PRAD_NEW_UNSET(arena, counts->cells, room + 1);
    PRAD_NEW_UNSET(arena, counts->weights, room + PRAD_MOST_LANES);
    return PRAD_OK;
}

typedef struct items {
    const uint16_t *rows;
    const uint32_t *columns;
    size_t count;
    size_t height; /* One more than the last row. */
    size_t width;
} items;

static prad_status count_in_table(prad_isa isa, const items *listed, prad_grey_counts *counts) {
    PRAD_SCRATCH(scratch);
    const size_t width = listed->width;
    uint32_t *table = NULL;
    PRAD_NEW(&scratch, table, listed->height * width);
    prad_grey_voxels_kernels_for(isa)->count(listed->rows, listed->columns, listed->count,
                                             (uint32_t)width, table);
    size_t found = 0;
    for (uint32_t row = 1; row < listed->height; row++) {
        for (uint32_t column = 1; column < width; column++) {
            const uint32_t times = table[row * width + column];
            counts->cells[found] = (prad_cell){row, column};
            counts->weights[found] = times;
            found += times > 0;
        }
    }
    counts->count = found;
    return PRAD_OK;
}

static void accumulate(uint32_t *starts, size_t count) {
    for (size_t index = 1; index < count; index++) {
        starts[index] += starts[index - 1];
    }
}

/* Two counting sorts: by column, and then by row. */
static prad_status deal_cells(const items *listed, prad_cell *cells, size_t count) {
    PRAD_SCRATCH(scratch);
    uint32_t *row_starts = NULL;
    prad_cell *by_column = NULL;
    PRAD_NEW(&scratch, row_starts, listed->height + listed->width + 2);
    PRAD_NEW_UNSET(&scratch, by_column, count);
    uint32_t *column_starts = row_starts + listed->height + 1;
    for (size_t index = 0; index < count; index++) {
        row_starts[cells[index].row + 1]++;
        column_starts[cells[index].column + 1]++;
    }
    accumulate(row_starts, listed->height);
    accumulate(column_starts, listed->width);
    for (size_t index = 0; index < count; index++) {
        by_column[column_starts[cells[index].column]++] = cells[index];
    }
    for (size_t index = 0; index < count; index++) {
        cells[row_starts[by_column[index].row]++] = by_column[index];
    }
    return PRAD_OK;
}

static uint64_t place_of_cell(prad_cell cell) {
    return (uint64_t)cell.row << 32 | cell.column;
}

static void insert_cells(prad_cell *cells, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const prad_cell cell = cells[next];
        size_t place = next;
        for (; place > 0 && place_of_cell(cells[place - 1]) > place_of_cell(cell); place--) {
            cells[place] = cells[place - 1];
        }
        cells[place] = cell;
    }
}

static prad_status count_by_sorting(const items *listed, prad_grey_counts *counts) {
    prad_cell *cells = counts->cells;
    size_t kept = 0;
    for (size_t index = 0; index < listed->count; index++) {
        cells[kept] = (prad_cell){listed->rows[index], listed->columns[index]};
        kept += (listed->rows[index] > 0) & (listed->columns[index] > 0);
    }
    /* A small window has far fewer voxels than a counting sort has levels to pass. */
    if (kept * kept < 2 * (listed->height + listed->width)) {
        insert_cells(cells, kept);
    } else {
        PRAD_TRY(deal_cells(listed, cells, kept));
    }
    prad_cell last = {0};
    size_t found = 0;
    size_t times = 0;
    for (size_t index = 0; index < kept; index++) {
        const size_t is_new = (cells[index].row != last.row) | (cells[index].column != last.column);
        last = cells[index];
        found += is_new;
        times = (times & (is_new - 1)) + 1;
        cells[found - 1] = last;
        counts->weights[found - 1] = (uint32_t)times;
    }
    counts->count = found;
    return PRAD_OK;
}

prad_status prad_count_cells(prad_arena *arena, prad_isa isa, const uint16_t *rows,
                             const uint32_t *columns, size_t count, prad_grey_counts *counts) {
    uint32_t last[2];
    prad_grey_voxels_kernels_for(isa)->last_cell(rows, columns, count, last);
    const items listed = {rows, columns, count, (size_t)last[0] + 1, (size_t)last[1] + 1};
    const size_t area = listed.height * listed.width;
    PRAD_TRY(prad_grey_counts_create(arena, area < count ? area : count, counts));
    /* Both give the same cells in the same order. */
    return area <= 4 * count && area <= UINT32_MAX ? count_in_table(isa, &listed, counts)
                                                   : count_by_sorting(&listed, counts);
}

static uint64_t place_of(const prad_grey_counts *counts, size_t index) {
    return index < counts->count ? place_of_cell(counts->cells[index]) : UINT64_MAX;
}

prad_status prad_grey_counts_add(prad_arena *arena, const prad_grey_counts *first, double weight,
                                 const prad_grey_counts *second, prad_grey_counts *sum) {
    prad_grey_counts made;
    PRAD_TRY(prad_grey_counts_create(arena, first->count + second->count, &made));
    for (size_t left = 0, right = 0; left < first->count || right < second->count;) {
        const uint64_t places[] = {place_of(first, left), place_of(second, right)};
        double total = 0;
        if (places[0] <= places[1]) {
            made.cells[made.count] = first->cells[left];
            total = first->weights[left++];
        }
        if (places[1] <= places[0]) {
            made.cells[made.count] = second->cells[right];
            total += weight * second->weights[right++];
        }
        made.weights[made.count] = total;
        made.count += total > 0;
    }
    made.voxels = first->voxels + weight * second->voxels;
    *sum = made;
    return PRAD_OK;
}
