/* Checks of a recipe's groups and grade sets. */
#include "workflow/recipe/recipe.h"

#include "io/clinical.h"

#include <string.h>
#include <strings.h>

static const char *usual_spelling(const char *zone) {
    const char *known = prad_zone_parse(zone);
    return known != NULL ? known : zone;
}

bool prad_zones_hold(const prad_texts *zones, const char *zone) {
    bool found = zones->count == 0;
    for (size_t index = 0; index < zones->count && !found; index++) {
        found = strcasecmp(usual_spelling(zones->items[index]), usual_spelling(zone)) == 0;
    }
    return found;
}

/* A colon joins the two names of a task. */
static prad_status check_name(const char *key, const char *name, prad_texts *earlier,
                              prad_error *error) {
    if (earlier->count == PRAD_MOST_GROUPS) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE, "task.%s: there are more than %d. List fewer",
                         key, PRAD_MOST_GROUPS);
    }
    if (*name == '\0' || strchr(name, ':') != NULL || prad_texts_has(earlier, name)) {
        return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                         "task.%s: the name '%s' is empty, repeated or holds a colon. Change it",
                         key, name);
    }
    earlier->items[earlier->count++] = name;
    return PRAD_OK;
}

static prad_status refuse_shared_zones(const prad_task_recipe *task, size_t last,
                                       prad_error *error) {
    const prad_texts *zones = &task->groups.items[last].zones;
    for (size_t other = 0; other < last; other++) {
        for (size_t index = 0; index < zones->count; index++) {
            if (prad_zones_hold(&task->groups.items[other].zones, zones->items[index])) {
                return PRAD_FAIL(error, PRAD_ERROR_USAGE,
                                 "task.groups: the zone %s is in two groups. Keep it in one",
                                 zones->items[index]);
            }
        }
    }
    return PRAD_OK;
}

prad_status prad_task_recipe_check(const prad_task_recipe *task, prad_error *error) {
    const char *room[PRAD_MOST_GROUPS];
    prad_texts names = {0, room};
    for (size_t index = 0; index < task->groups.count; index++) {
        PRAD_TRY(check_name("groups", task->groups.items[index].name, &names, error));
        PRAD_TRY(refuse_shared_zones(task, index, error));
    }
    names.count = 0;
    for (size_t index = 0; index < task->grade_sets.count; index++) {
        PRAD_TRY(check_name("grade_sets", task->grade_sets.items[index].name, &names, error));
    }
    return PRAD_OK;
}
