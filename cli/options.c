#include "options.h"

#include "terminal.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FOR_STUDIES = FOR_RUN | FOR_DEMO | FOR_TRAIN,
    FOR_TABLES = FOR_RUN | FOR_TRAIN | FOR_EXTRACT | FOR_PREDICT | FOR_CHECK | FOR_REPEATABILITY,
    FOR_WORK = FOR_TABLES | FOR_MAPS | FOR_DEMO | FOR_FIT | FOR_INDEX | FOR_CONVERT,
    FIRST_LONG_CODE = 256,
    COUNT_LIMIT = 100000,
};

#define FIELD(field, kind) offsetof(arguments, field), OPTION_##kind

static const option_row rows[] = {
    {"output", "PATH", "Where to write", FIELD(options.output, TEXT), FOR_WORK, 'o'},
    {"recipe", "NAME|FILE",
     "The study to follow in place of 'default'; 'prostrad recipes' lists them",
     FIELD(options.recipe, TEXT),
     FOR_STUDIES | FOR_MAPS | FOR_REPEATABILITY | FOR_EXTRACT | FOR_CHECK, 'r'},
    {"set", "KEY=VALUE", "Change one setting of the recipe; may be repeated",
     FIELD(options.set, REPEATED), FOR_TABLES | FOR_MAPS | FOR_DEMO | FOR_RECIPES, 0},
    {"images", "A,B", "The images to use in place of the recipe's", FIELD(options.images, TEXT),
     FOR_STUDIES | FOR_REPEATABILITY | FOR_EXTRACT | FOR_CHECK, 0},
    {"label", "COLUMN", "The outcome (default: the grade)", FIELD(options.label, TEXT),
     FOR_STUDIES | FOR_REPEATABILITY | FOR_PREDICT | FOR_CHECK, 0},
    {"positive", "VALUES", "Its positive values, such as 1, 2..5 or yes",
     FIELD(options.positive, TEXT), FOR_STUDIES | FOR_REPEATABILITY | FOR_PREDICT | FOR_CHECK, 0},
    {"column", "ROLE=NAME", "Give a column a role, such as patient=id; may be repeated",
     FIELD(options.column, REPEATED), FOR_TABLES | FOR_INDEX, 0},
    {"features", "PATTERNS", "Use only the features that match, such as 'T2W-*'",
     FIELD(options.features, TEXT), FOR_STUDIES | FOR_MAPS | FOR_REPEATABILITY, 0},
    {"exclude", "PATTERNS", "Leave out the features that match", FIELD(options.exclude, TEXT),
     FOR_STUDIES | FOR_MAPS | FOR_REPEATABILITY, 0},
    {"unit", "NAME", "lesion (default), or patient: one label each, and the highest lesion's score",
     FIELD(options.unit, TEXT), FOR_STUDIES | FOR_PREDICT, 0},
    {"protocol", "NAME", "leak-free (default), or published for the paper's, leaks included",
     FIELD(options.protocol, TEXT), FOR_STUDIES, 0},
    {"compare", NULL, "Also run the recipe's variants, which give the paper's tables",
     FIELD(options.compare, FLAG), FOR_STUDIES, 0},
    {"permutations", "N", "Repeat the whole analysis on N shuffles of the labels",
     FIELD(options.permutations, TEXT), FOR_STUDIES, 0},
    {"perturb", "N", "Add N perturbed copies of each lesion as further scans",
     FIELD(options.perturb, TEXT), FOR_RUN | FOR_DEMO | FOR_EXTRACT, 0},
    {"shard", "I/N", "Compute only share I of N, into the cache; a plain run finishes from it",
     FIELD(options.shard, TEXT), FOR_RUN | FOR_TRAIN, 0},
    {"stage", "NAME", "Do only one step, into the cache: inspect, settle, extract or permute",
     FIELD(options.stage, TEXT), FOR_RUN, 0},
    {"model", "MODEL", "Use this model's recipe and learned image settings",
     FIELD(options.model, TEXT), FOR_EXTRACT | FOR_MAPS, 0},
    {"as", "NAME", "Which of the recipe's images IMAGE is", FIELD(options.image_name, TEXT),
     FOR_EXTRACT | FOR_MAPS, 0},
    {"gland", "MASK", "The gland on IMAGE, for standardising it and for features that use it",
     FIELD(options.gland, TEXT), FOR_EXTRACT | FOR_MAPS, 0},
    {"zones", "MASK", "The zones on IMAGE (1 is the PZ, 2 the TZ), for maps that use them",
     FIELD(options.zones, TEXT), FOR_MAPS, 0},
    {"mask", "MASK", "Fit only these voxels", FIELD(options.mask, TEXT), FOR_FIT, 0},
    {"b-values", "LIST|FILE", "In s/mm2 (default: the .bval file beside the series)",
     FIELD(options.b_values, TEXT), FOR_FIT, 0},
    {"echo-times", "LIST|FILE", "In ms (default: the BIDS .json file beside the series)",
     FIELD(options.echo_times, TEXT), FOR_FIT, 0},
    {"times", "LIST|FILE", "Of a contrast series' frames, in s", FIELD(options.times, TEXT),
     FOR_FIT, 0},
    {"arrival", "SECONDS", "When contrast first shows (default: found on the mean curve)",
     FIELD(options.arrival, TEXT), FOR_FIT, 0},
    {"reference", "IMAGE", "The image that gives contours their grid",
     FIELD(options.reference, TEXT), FOR_CONVERT, 0},
    {"segment", "NAME", "Convert only this label or segment of a mask",
     FIELD(options.segment, TEXT), FOR_CONVERT, 0},
    {"labels", "TABLE", "The pathology sheet to join by patient", FIELD(options.labels, TEXT),
     FOR_INDEX, 0},
    {"patient-from-header", NULL, "Take patients from DICOM's patient ID, not from folders",
     FIELD(options.patient_from_header, FLAG), FOR_INDEX, 0},
    {"patients", "N", "The size of the synthetic cohort (default: 40)",
     FIELD(options.patients, COUNT), FOR_DEMO, 0},
    {"encoding", "NAME", "Of the table, if it is not UTF-8, such as windows-1252",
     FIELD(options.encoding, TEXT), FOR_TABLES | FOR_INDEX, 0},
    {"seed", "N", "Decides every random draw (default: 0)", FIELD(options.seed, TEXT), FOR_WORK, 0},
    {"threads", "N", "Default: the processors that may be used", FIELD(options.threads, COUNT),
     FOR_WORK, 'j'},
    {"isa", "NAME", "The widest instruction set to use: baseline, avx2 or avx512",
     FIELD(options.isa, TEXT), FOR_WORK, 0},
    {"quiet", NULL, "Print only errors and failed rows", FIELD(quiet, FLAG), FOR_WORK, 'q'},
    {"help", NULL, "Show this help", FIELD(help, FLAG), FOR_WORK | FOR_RECIPES, 'h'},
};

/* Its letters and names mean other things than ours. */
static const option_row pyradiomics_rows[] = {
    {"param", "FILE", "A parameter file, as YAML or JSON", FIELD(options.parameters, TEXT),
     FOR_PYRADIOMICS, 'p'},
    {"setting", "NAME:VALUE", "Change one of its settings; may be repeated",
     FIELD(options.set, REPEATED), FOR_PYRADIOMICS, 's'},
    {"label", "N", "The same as -s label:N", FIELD(options.label, TEXT), FOR_PYRADIOMICS, 'l'},
    {"mode", "NAME", "segment (default), or voxel for maps", FIELD(options.mode, TEXT),
     FOR_PYRADIOMICS, 'm'},
    {"out", "FILE", "Append to this file (default: standard output)", FIELD(options.output, TEXT),
     FOR_PYRADIOMICS, 'o'},
    {"out-dir", "DIR", "Or -od: the folder for maps, or for a table of each case",
     FIELD(options.out_dir, TEXT), FOR_PYRADIOMICS, 0},
    {"format", "NAME", "txt (default), csv or json", FIELD(options.format, TEXT), FOR_PYRADIOMICS,
     'f'},
    {"format-path", "NAME", "absolute (default), relative or basename",
     FIELD(options.format_path, TEXT), FOR_PYRADIOMICS, 0},
    {"unix-path", NULL, "Or -up: write paths with /, as they always are", FIELD(unix_path, FLAG),
     FOR_PYRADIOMICS, 0},
    {"skip-nans", NULL, "Leave out the values that are undefined", FIELD(options.skip_nans, FLAG),
     FOR_PYRADIOMICS, 0},
    {"validate", NULL, "Only check the parameters, and that the files exist",
     FIELD(options.validate, FLAG), FOR_PYRADIOMICS, 0},
    {"jobs", "N", "Threads (default: the processors that may be used)",
     FIELD(options.threads, COUNT), FOR_PYRADIOMICS, 'j'},
    {"verbosity", "N", "From 1 to 5: below 3 no notes are shown", FIELD(verbosity, COUNT),
     FOR_PYRADIOMICS, 'v'},
    {"log-file", "FILE", "Append notes and problems to this file too", FIELD(log_file, TEXT),
     FOR_PYRADIOMICS, 0},
    {"logging-level", "LEVEL", "ERROR keeps notes out of that file, and CRITICAL problems too",
     FIELD(logging_level, TEXT), FOR_PYRADIOMICS, 0},
    {"encoding", "NAME", "Of the batch, if it is not UTF-8, such as windows-1252",
     FIELD(options.encoding, TEXT), FOR_PYRADIOMICS, 0},
    {"isa", "NAME", "The widest instruction set to use: baseline, avx2 or avx512",
     FIELD(options.isa, TEXT), FOR_PYRADIOMICS, 0},
    {"version", NULL, "Show prostrad's version", FIELD(version, FLAG), FOR_PYRADIOMICS, 0},
    {"help", NULL, "Show this help", FIELD(help, FLAG), FOR_PYRADIOMICS, 'h'},
};

enum {
    ROW_COUNT = sizeof rows / sizeof *rows,
    PYRADIOMICS_ROW_COUNT = sizeof pyradiomics_rows / sizeof *pyradiomics_rows,
};

typedef struct option_table {
    const option_row *first;
    const option_row *end;
} option_table;

static option_table table_for(unsigned command) {
    return command == FOR_PYRADIOMICS
               ? (option_table){pyradiomics_rows, pyradiomics_rows + PYRADIOMICS_ROW_COUNT}
               : (option_table){rows, rows + ROW_COUNT};
}

static int code_of(option_table table, const option_row *row) {
    return row->letter != 0 ? row->letter : FIRST_LONG_CODE + (int)(row - table.first);
}

/* PyRadiomics has two options of two letters, and its -v needs no number. */
static void respell(int count, char **words) {
    for (int index = 1; index < count && strcmp(words[index], "--") != 0; index++) {
        const char *word = words[index];
        const char *next = index + 1 < count ? words[index + 1] : "";
        if (strcmp(word, "-od") == 0 || strcmp(word, "-up") == 0) {
            words[index] = word[1] == 'o' ? "--out-dir" : "--unix-path";
        } else if ((strcmp(word, "-v") == 0 || strcmp(word, "--verbosity") == 0) &&
                   (*next == '\0' || next[strspn(next, "0123456789")] != '\0')) {
            words[index] = "-v4";
        }
    }
}

static bool store_count(const option_row *row, const char *value, size_t *field) {
    char *end = NULL;
    const long count = strtol(value, &end, 10);
    if (*end != '\0' || count < 1 || count > COUNT_LIMIT) {
        complain("--%s: '%s' cannot be used. Give a whole number from 1 to %d", row->name, value,
                 COUNT_LIMIT);
        return false;
    }
    *field = (size_t)count;
    return true;
}

static bool store(const option_row *row, const char *value, arguments *parsed) {
    void *field = (char *)parsed + row->offset;
    prad_repeated_option *repeated = field;
    switch (row->type) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_REPEATED:
        repeated->items[repeated->count++] = value;
        return true;
    case OPTION_COUNT:
        return store_count(row, value, field);
    default:
        break;
    }
    /* Letting the last one win would silently drop, say, the first --exclude. */
    if (*(const char **)field != NULL) {
        complain("--%s is given twice. Give it once, with commas between the items of a list",
                 row->name);
        return false;
    }
    *(const char **)field = value;
    return true;
}

static void describe_for_getopt(option_table table, struct option *long_options, char *letters) {
    *letters++ = ':';
    for (const option_row *row = table.first; row < table.end; row++) {
        const bool has_value = row->type != OPTION_FLAG;
        *long_options++ = (struct option){row->name, has_value, NULL, code_of(table, row)};
        if (row->letter != 0) {
            *letters++ = row->letter;
        }
        if (row->letter != 0 && has_value) {
            *letters++ = ':';
        }
    }
}

static const option_row *row_with_code(option_table table, int code) {
    for (const option_row *row = table.first; row < table.end; row++) {
        if (code_of(table, row) == code) {
            return row;
        }
    }
    return NULL;
}

bool parse_arguments(unsigned command, int count, char **words, const char **room,
                     arguments *parsed) {
    struct option long_options[ROW_COUNT + 1] = {0};
    char letters[2 * ROW_COUNT + 2] = {0};
    const option_table table = table_for(command);
    if (command == FOR_PYRADIOMICS) {
        respell(count, words);
    }
    describe_for_getopt(table, long_options, letters);
    *parsed = (arguments){.options = {.set.items = room, .column.items = room + count}};
    for (int code; (code = getopt_long(count, words, letters, long_options, NULL)) != -1;) {
        const option_row *row = row_with_code(table, code);
        if (row == NULL) {
            const char letter[] = {'-', (char)optopt, '\0'};
            const bool is_letter = code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE;
            complain("%s %s. See 'prostrad %s --help'", is_letter ? letter : words[optind - 1],
                     code == ':' ? "needs a value" : "is not an option", words[0]);
            return false;
        }
        if ((row->commands & command) == 0) {
            complain("--%s does not go with %s. See 'prostrad %s --help'", row->name, words[0],
                     words[0]);
            return false;
        }
        if (!store(row, optarg, parsed)) {
            return false;
        }
    }
    parsed->input_count = count - optind;
    parsed->inputs = words + optind;
    return true;
}

const option_row *next_option(unsigned command, const option_row *row) {
    const option_table table = table_for(command);
    for (row = row == NULL ? table.first : row + 1; row < table.end; row++) {
        if ((row->commands & command) != 0) {
            return row;
        }
    }
    return NULL;
}

void print_options(unsigned command) {
    for (const option_row *row = NULL; (row = next_option(command, row)) != NULL;) {
        const char letter[] = {'-', row->letter, ',', '\0'};
        printf("  %-3s --%s %-*s %s\n", row->letter != 0 ? letter : "", row->name,
               20 - (int)strlen(row->name), row->value != NULL ? row->value : "", row->help);
    }
}
