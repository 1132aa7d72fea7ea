/* The commands, from which dispatch, help and the reference all derive. */
#ifndef PROSTRAD_CLI_COMMANDS_H
#define PROSTRAD_CLI_COMMANDS_H

#define PROGRAM_SUMMARY "prostate MRI radiomics, from image files to a validated model and a report"
#define EXIT_STATUSES "0 done, 1 failed, 2 wrong usage, 3 done but some rows failed"

typedef struct command {
    const char *name;
    const char *usage;
    const char *help;
    unsigned bit;
    int fewest_inputs;
    int most_inputs;
} command;

/* The last has no name. */
extern const command commands[];

#endif
