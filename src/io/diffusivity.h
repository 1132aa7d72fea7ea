/* How headers and sidecars describe an ADC map. */
#ifndef PRAD_IO_DIFFUSIVITY_H
#define PRAD_IO_DIFFUSIVITY_H

#include <stdbool.h>

/* The mm²/s in one such unit, or 0 if the text names no unit of diffusivity. */
double prad_diffusivity_unit(const char *text);

/* Whether a series' description is GE's or Philips' for an exponential ADC. */
bool prad_describes_exponential_adc(const char *description);

#endif
