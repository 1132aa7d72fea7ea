#include "report/remarks.h"

#include "base/sort.h"
#include "report/element.h"
#include "report/phrase.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TEXTS_SHOWN = 6,
    MOST_ROWS_SHOWN = 3,
};

typedef const prad_row_remark *remark_pointer;

/* Past a number that follows a space, so that names such as T2 keep their digits. */
static const char *next_character(const char *text) {
    return text + 1 + (*text == ' ' ? strspn(text + 1, "0123456789.") : 0);
}

static int compare_texts(remark_pointer one, remark_pointer other) {
    const char *first = one->text != NULL ? one->text : "";
    const char *second = other->text != NULL ? other->text : "";
    while (*first == *second && *first != '\0') {
        first = next_character(first);
        second = next_character(second);
    }
    return (unsigned char)*first - (unsigned char)*second;
}

static int by_text(const void *first, const void *second) {
    remark_pointer one = *(const remark_pointer *)first;
    remark_pointer other = *(const remark_pointer *)second;
    const int order = compare_texts(one, other);
    return order != 0 ? order : PRAD_COMPARE(one, other);
}

static int largest_first(const void *first, const void *second) {
    const prad_remark_group *one = first;
    const prad_remark_group *other = second;
    if (one->count != other->count) {
        return PRAD_COMPARE(other->count, one->count);
    }
    return PRAD_COMPARE(one->remarks[0], other->remarks[0]);
}

prad_status prad_remarks_group(prad_arena *arena, const prad_row_remarks *remarks,
                               prad_remark_groups *groups) {
    remark_pointer *sorted = NULL;
    PRAD_NEW(arena, sorted, remarks->count);
    PRAD_NEW(arena, groups->items, remarks->count);
    for (size_t index = 0; index < remarks->count; index++) {
        sorted[index] = &remarks->items[index];
    }
    qsort(sorted, remarks->count, sizeof *sorted, by_text);
    groups->count = 0;
    for (size_t index = 0; index < remarks->count; index++) {
        if (index == 0 || compare_texts(sorted[index - 1], sorted[index]) != 0) {
            groups->items[groups->count++].remarks = &sorted[index];
        }
        groups->items[groups->count - 1].count++;
    }
    qsort(groups->items, groups->count, sizeof *groups->items, largest_first);
    return PRAD_OK;
}

static bool is_uniform(const prad_remark_group *group) {
    size_t same = 1;
    while (same < group->count &&
           prad_phrase_is_same(group->remarks[0]->text, group->remarks[same]->text)) {
        same++;
    }
    return same == group->count;
}

static void add_group(prad_text *html, const prad_remark_group *group) {
    const bool uniform = is_uniform(group);
    const bool folded = !uniform || group->count > MOST_ROWS_SHOWN;
    prad_html_add(html, "<div class=\"remark\">%s\n", group->remarks[0]->text);
    if (folded) {
        prad_element_fold_begin(html,
                                prad_html_plain(html->arena, "%zu rows%s", group->count,
                                                uniform ? "" : ", each with its own numbers"));
    }
    prad_text_add(html, "<p class=\"aside\">");
    for (size_t index = 0; index < group->count; index++) {
        remark_pointer remark = group->remarks[index];
        if (uniform) {
            prad_html_add(html, "%s%s", index > 0 ? " · " : "", remark->row);
        } else {
            prad_html_add(html, "%s: %s<br>\n", remark->row, remark->text);
        }
    }
    prad_text_add(html, "</p>");
    if (folded) {
        prad_element_fold_end(html);
    }
    prad_text_add(html, "</div>\n");
}

prad_status prad_remarks_add(prad_text *html, const char *heading,
                             const prad_row_remarks *remarks) {
    if (remarks->count == 0) {
        return PRAD_OK;
    }
    prad_remark_groups groups;
    PRAD_TRY(prad_remarks_group(html->arena, remarks, &groups));
    const size_t count = groups.count;
    prad_html_add(html, "<h3>%s (%zu)</h3>\n", heading, remarks->count);
    for (size_t index = 0; index < count; index++) {
        if (index == MOST_TEXTS_SHOWN) {
            prad_element_fold_begin(html, prad_html_plain(html->arena, "%zu more", count - index));
        }
        add_group(html, &groups.items[index]);
    }
    if (count > MOST_TEXTS_SHOWN) {
        prad_element_fold_end(html);
    }
    return PRAD_OK;
}
