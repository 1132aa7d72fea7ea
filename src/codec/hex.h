/* Bytes as hexadecimal text, as digests are written. */
#ifndef PRAD_CODEC_HEX_H
#define PRAD_CODEC_HEX_H

#include <stddef.h>

#define PRAD_HEX_DIGITS "0123456789abcdef"

/* Writes two digits for each byte, and no terminator. */
void prad_hex_write(const unsigned char *bytes, size_t size, char *text);

#endif
