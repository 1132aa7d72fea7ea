/* How headers and sidecars describe what is computed from a diffusion scan. */
#ifndef PRAD_IO_DIFFUSIVITY_H
#define PRAD_IO_DIFFUSIVITY_H

#include "base/error.h"

#include <stdbool.h>

/* The mm²/s in one such unit, or 0 if the text names no unit of diffusivity. */
double prad_diffusivity_unit(const char *text);

/* Whether a series' description is GE's or Philips' for an exponential ADC. */
bool prad_describes_exponential_adc(const char *description);

/* Whether it is Siemens' for an image that was extrapolated to a b-value. */
bool prad_describes_computed_b(const char *description);

/* Fails for such an image as signal to fit. The caller adds the file's name. */
prad_status prad_refuse_computed_b(prad_error *error);

#endif
