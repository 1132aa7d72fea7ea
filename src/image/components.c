/* Pieces are found by joining the runs of voxels in neighbouring rows. */
#include "image/components.h"

#include "data/run.h"

/* Until the pieces are numbered, `piece` is an earlier run of the same piece, or the run itself. */
typedef struct runs {
    size_t count;
    prad_piece_run *items;
    size_t *row_starts; /* For each row of the box, and then the count. */
} runs;

static prad_status find_runs(prad_arena *arena, const prad_region *region, runs *found) {
    const prad_box *box = &region->box;
    const size_t height = (size_t)box->size[1];
    const size_t rows = height * (size_t)box->size[2];
    PRAD_NEW_UNSET(arena, found->row_starts, rows + 1);
    for (size_t row = 0; row < rows; row++) {
        const uint8_t *inside = region->inside + row * (size_t)box->size[0];
        found->row_starts[row] = found->count;
        const int y = box->start[1] + (int)(row % height);
        const int z = box->start[2] + (int)(row / height);
        for (int x = 0, length = 0; (length = prad_next_run(inside, box->size[0], &x)) > 0;
             x += length) {
            PRAD_GROW(arena, found->items, found->count);
            found->items[found->count] =
                (prad_piece_run){{box->start[0] + x, y, z}, length, found->count};
            found->count++;
        }
    }
    found->row_starts[rows] = found->count;
    return PRAD_OK;
}

/* The first run of the piece, which stands for it. */
static size_t piece_of(prad_piece_run *items, size_t index) {
    while (items[index].piece != index) {
        items[index].piece = items[items[index].piece].piece;
        index = items[index].piece;
    }
    return index;
}

static void join_rows(runs *all, size_t row, size_t other_row) {
    size_t one = all->row_starts[row];
    size_t other = all->row_starts[other_row];
    prad_piece_run *items = all->items;
    while (one < all->row_starts[row + 1] && other < all->row_starts[other_row + 1]) {
        const int one_end = items[one].first[0] + items[one].length;
        const int other_end = items[other].first[0] + items[other].length;
        if (items[one].first[0] <= other_end && items[other].first[0] <= one_end) {
            const size_t first = piece_of(items, one);
            const size_t second = piece_of(items, other);
            items[first].piece = items[second].piece = first < second ? first : second;
        }
        one += one_end <= other_end;
        other += other_end <= one_end;
    }
}

static void join_runs(runs *all, const prad_box *box) {
    const size_t height = (size_t)box->size[1];
    for (size_t row = 0; row < height * (size_t)box->size[2]; row++) {
        const size_t y = row % height;
        if (y > 0) {
            join_rows(all, row, row - 1);
        }
        for (size_t near = y > 0 ? y - 1 : 0; row >= height && near <= y + 1 && near < height;
             near++) {
            join_rows(all, row, row - y - height + near);
        }
    }
}

prad_status prad_pieces_find(prad_arena *arena, const prad_region *region, prad_pieces *pieces) {
    runs all = {0};
    PRAD_TRY(find_runs(arena, region, &all));
    *pieces = (prad_pieces){.run_count = all.count, .runs = all.items};
    if (all.count == 0) {
        return PRAD_OK;
    }
    join_runs(&all, &region->box);
    for (size_t index = 0; index < all.count; index++) {
        const size_t earlier = all.items[index].piece;
        all.items[index].piece = earlier == index ? pieces->count++ : all.items[earlier].piece;
    }
    return PRAD_OK;
}
