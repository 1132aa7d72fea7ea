/* Prints a reference page, "settings" or "features", from the library's own tables. */
#include "features/bank.h"
#include "workflow/recipe/recipe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const prad_component *const prad_filters[];

enum {
    MOST_NAMES = 32, /* A longer list of features is given by examples. */
    EXAMPLE_SIDE = 7
};

static const char *const type_names[] = {
    [PRAD_SETTING_FLAG] = "true or false",
    [PRAD_SETTING_INTEGER] = "whole number",
    [PRAD_SETTING_NUMBER] = "number",
    [PRAD_SETTING_TEXT] = "text",
    [PRAD_SETTING_CHOICE] = "",
    [PRAD_SETTING_INTEGERS] = "whole numbers",
    [PRAD_SETTING_NUMBERS] = "numbers",
    [PRAD_SETTING_TEXTS] = "list",
    [PRAD_SETTING_SECTION] = "section",
    [PRAD_SETTING_SECTIONS] = "list of sections",
    [PRAD_SETTING_COMPONENTS] = "",
    [PRAD_SETTING_DOCUMENT] = "map",
};

static const char *link_to(const prad_component *const *registry) {
    return registry == prad_families  ? "[families](features.md#families)"
           : registry == prad_filters ? "[filters](features.md#filters)"
           : registry == prad_steps   ? "[steps](settings.md#steps)"
                                      : "[analyses](settings.md#analyses)";
}

/* Help is plain text, so nothing in it may count as Markdown. */
static void print_help(const char *help) {
    for (const char *letter = help != NULL ? help : ""; *letter != '\0'; letter++) {
        printf("%s%c", strchr("|*<[", *letter) != NULL ? "\\" : "", *letter);
    }
}

static void print_values(const prad_setting *setting) {
    printf("%s",
           setting->registry != NULL ? link_to(setting->registry) : type_names[setting->type]);
    for (size_t index = 0; setting->choices != NULL && setting->choices[index] != NULL; index++) {
        const bool is_alone = index == 0 && setting->type == PRAD_SETTING_CHOICE;
        printf("%s`%s`", is_alone ? "" : index == 0 ? " of " : ", ", setting->choices[index]);
    }
    if (setting->minimum < setting->maximum) {
        printf(", %.16g to %.16g", setting->minimum, setting->maximum);
    }
}

static bool is_required(const prad_setting *setting) {
    return setting->fallback == NULL &&
           (setting->type < PRAD_SETTING_SECTION || setting->fewest > 0);
}

static void print_rows(prad_arena *arena, const char *prefix, const prad_setting *settings) {
    for (const prad_setting *setting = settings; setting->name != NULL; setting++) {
        printf("| `%s%s` | ", prefix, setting->name);
        if (is_required(setting)) {
            printf("Required");
        } else if (setting->fallback != NULL && setting->fallback[0] != '\0') {
            printf("`%s`", setting->fallback);
        }
        printf(" | ");
        print_values(setting);
        printf(" | ");
        print_help(setting->help);
        printf(" |\n");
        if (setting->section != NULL) {
            const char *item = setting->type == PRAD_SETTING_SECTIONS ? "ITEM." : "";
            print_rows(arena, prad_arena_format(arena, "%s%s.%s", prefix, setting->name, item),
                       setting->section->settings);
        }
    }
}

static void print_table(prad_arena *arena, const prad_setting *settings) {
    if (settings != NULL && settings->name != NULL) {
        printf("\n| Setting | Default | Values | Meaning |\n|---|---|---|---|\n");
        print_rows(arena, "", settings);
    }
}

static prad_status lay_out_by_default(prad_arena *arena, const prad_component *family,
                                      const prad_bank **bank) {
    prad_error error = {0};
    prad_instance instance = {family, prad_arena_zeroed(arena, 1, family->size + 1)};
    int side = EXAMPLE_SIDE;
    const prad_texture_scale scale = {.windows = {1, &side}, .grey_high = 1};
    PRAD_TRY(prad_arena_status(arena));
    PRAD_TRY(prad_settings_read(arena, family, NULL, instance.settings, &error));
    return prad_bank_create(arena, &(prad_instances){1, &instance}, &scale, bank, &error);
}

/* A family that needs a setting, such as the families to summarise, has no names by default. */
static void print_names(prad_arena *arena, const prad_component *family) {
    const prad_bank *bank = NULL;
    if (lay_out_by_default(arena, family, &bank) != PRAD_OK) {
        return;
    }
    const prad_texts *names = prad_bank_names(bank);
    const size_t shown = names->count <= MOST_NAMES ? names->count : 3;
    printf("\n%zu %s%s%s", names->count, prad_bank_has_map(bank, 0) ? "map" : "feature",
           names->count == 1 ? "" : "s", shown < names->count ? ", such as" : ":");
    for (size_t index = 0; index < shown; index++) {
        printf(" `%s`%s", names->items[index * (names->count / shown)],
               index + 1 < shown ? "," : ".\n");
    }
}

static void print_registry(prad_arena *arena, const char *title,
                           const prad_component *const *registry) {
    printf("\n## %s\n", title);
    for (const prad_component *const *entry = registry; *entry != NULL; entry++) {
        const char *help = (*entry)->help;
        printf("\n### `%s`\n\n", (*entry)->name);
        print_help(help);
        printf("%s\n", help[strlen(help) - 1] == '.' ? "" : ".");
        if (registry == prad_families) {
            print_names(arena, *entry);
        }
        print_table(arena, (*entry)->settings);
    }
}

static void print_settings(prad_arena *arena) {
    printf("# Settings\n\n"
           "Every setting of a [recipe](../recipes.md), by its key for `--set`. `ITEM` stands for "
           "the name of an item of a list.\nThe defaults are those of an empty recipe; `prostrad "
           "recipes NAME` prints a recipe's own values.\n`scripts/reference` writes this page from "
           "the tables in the source.\n\n## The recipe\n");
    print_table(arena, prad_recipe_settings.settings);
    print_registry(arena, "Steps", prad_steps);
    print_registry(arena, "Analyses", prad_analyses);
}

static void print_features(prad_arena *arena) {
    printf("# Feature families and filters\n\n"
           "Names and counts are those of the default settings, for an image with one window of %d "
           "pixels. A map is a feature\nwith a value at every pixel. The definitions are under "
           "[windows](../features/windows.md), [maps](../features/maps.md),\n"
           "[matrices](../features/matrices.md), [IBSI](../features/ibsi.md), "
           "[filters](../features/filters.md), [the bank](../features/bank.md) and\n"
           "[contrast and position](../features/gland.md). `scripts/reference` writes this page "
           "from the tables in the source.\n",
           EXAMPLE_SIDE);
    print_registry(arena, "Families", prad_families);
    print_registry(arena, "Filters", prad_filters);
}

int main(int count, char **arguments) {
    PRAD_SCRATCH(arena);
    if (count == 2 && strcmp(arguments[1], "settings") == 0) {
        print_settings(&arena);
    } else if (count == 2 && strcmp(arguments[1], "features") == 0) {
        print_features(&arena);
    } else {
        (void)fputs("usage: reference settings|features\n", stderr);
        return EXIT_FAILURE;
    }
    return prad_arena_status(&arena) == PRAD_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
