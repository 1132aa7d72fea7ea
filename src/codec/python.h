/* Documents as Python prints them. A number is a float, unless its `text` spells it otherwise. */
#ifndef PRAD_CODEC_PYTHON_H
#define PRAD_CODEC_PYTHON_H

#include "data/value.h"

/* As the builders of data/value.h. A float may be NaN. */
prad_value *prad_python_float(prad_arena *arena, double number);
prad_value *prad_python_int(prad_arena *arena, double number);

/* What str() gives, with a list as a tuple unless it lies in a map. */
void prad_python_add_text(prad_text *text, const prad_value *value);

/* What json.dumps(value, indent=2) gives, but in UTF-8. It spells NaN, which is not JSON. */
void prad_python_add_json(prad_text *text, const prad_value *value);

#endif
