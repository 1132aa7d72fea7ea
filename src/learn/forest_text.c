/* A forest as a text for each tree, which is an eighth of the size of lists of numbers. */
#include "base/number.h"
#include "learn/forest.h"

#include <math.h>
#include <string.h>

const prad_setting prad_forest_table[] = {
    {PRAD_FIELD(prad_forest, columns, INTEGER), .maximum = INT32_MAX},
    {PRAD_FIELD(prad_forest, prevalence, NUMBER), .minimum = 1e-9, .maximum = 1 - 1e-9},
    {PRAD_FIELD(prad_forest, trees, TEXTS)},
    {0},
};

static void write_branch(const prad_tree_node *node, prad_text *text) {
    prad_text_add_number(text, node->share);
    if (node->right != 0) {
        prad_text_add(text, ":");
        prad_text_add_number(text, node->column);
        prad_text_add(text, ":");
        prad_text_add_number(text, node->threshold);
        prad_text_add(text, " ");
        write_branch(node + 1, text);
        prad_text_add(text, " ");
        write_branch(node + node->right, text);
    }
}

prad_status prad_forest_write(prad_arena *arena, prad_forest *forest) {
    /* A growing text leaves several times its length behind. */
    PRAD_SCRATCH(scratch);
    prad_text text = {.arena = &scratch};
    for (size_t tree = 0; tree < forest->count; tree++) {
        text.length = 0;
        write_branch(forest->roots[tree], &text);
        PRAD_TRY(prad_arena_status(&scratch));
        PRAD_TRY(prad_texts_add(arena, &forest->trees,
                                prad_arena_copy_text(arena, text.bytes, text.length)));
    }
    return PRAD_OK;
}

typedef struct reader {
    const char *text;
    char separator; /* The one after the last number, or 0 at the end. */
    double columns;
    prad_tree_node *next;
} reader;

static bool read_number(reader *from, double *number) {
    const size_t length = strcspn(from->text, ": ");
    const bool is_number = prad_number_parse(from->text, length, number) && isfinite(*number);
    from->separator = from->text[length];
    from->text += length + (from->separator != '\0');
    return is_number;
}

static bool read_whole_below(reader *from, double bound, double *number) {
    return read_number(from, number) && *number >= 0 && *number < bound &&
           *number == floor(*number);
}

/* Each node but the first is read after a space. */
static bool read_branch(reader *from, int depth) {
    prad_tree_node *node = from->next++;
    double number = 0;
    if (!read_whole_below(from, PRAD_FOREST_WHOLE_SHARE + 1, &number)) {
        return false;
    }
    node->share = (uint16_t)number;
    if (from->separator != ':') {
        return true;
    }
    if (depth == PRAD_FOREST_DEEPEST || !read_whole_below(from, from->columns, &number) ||
        from->separator != ':' || !read_number(from, &node->threshold) || from->separator != ' ' ||
        !read_branch(from, depth + 1) || from->separator != ' ') {
        return false;
    }
    node->column = (uint32_t)number;
    node->right = (uint16_t)(from->next - node);
    return read_branch(from, depth + 1);
}

prad_status prad_forest_read(prad_arena *arena, void *learned, prad_error *error) {
    prad_forest *forest = learned;
    forest->count = forest->trees.count;
    PRAD_NEW(arena, forest->roots, forest->count);
    for (size_t tree = 0; tree < forest->count; tree++) {
        reader from = {.text = forest->trees.items[tree], .columns = forest->columns};
        size_t nodes = 1;
        for (const char *letter = from.text; *letter != '\0'; letter++) {
            nodes += *letter == ' ';
        }
        PRAD_NEW(arena, from.next, nodes);
        forest->roots[tree] = from.next;
        if (nodes > UINT16_MAX || !read_branch(&from, 0) || from.separator != '\0') {
            return PRAD_FAIL(error, PRAD_ERROR_INPUT, "tree %zu cannot be read", tree + 1);
        }
    }
    return PRAD_OK;
}
