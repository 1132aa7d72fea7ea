/* ITK and DCMTK can crash or hang while they unwind from a failed `new`. */
#ifndef PRAD_CLI_OUT_OF_MEMORY_H
#define PRAD_CLI_OUT_OF_MEMORY_H

#ifdef __cplusplus
extern "C" {
#endif

/* From now on a failed `new` ends the process with a message and status 1. */
void exit_when_new_fails(void);

#ifdef __cplusplus
}
#endif

#endif
