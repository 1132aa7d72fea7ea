/* How every prostrad function reports failure. */
#ifndef PROSTRAD_STATUS_H
#define PROSTRAD_STATUS_H

typedef enum prad_status {
    PRAD_OK = 0,
    PRAD_ERROR_INPUT,  /* A file or table cannot be used. */
    PRAD_ERROR_USAGE,  /* An option or setting is wrong. */
    PRAD_ERROR_SYSTEM, /* The system refused, as with a full disk. */
    PRAD_ERROR_MEMORY,
    PRAD_CANCELLED, /* The caller asked to stop. */
} prad_status;

/* The place, the cause and the remedy, in UTF-8. */
typedef struct prad_error {
    char message[2048];
} prad_error;

#endif
