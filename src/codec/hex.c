#include "codec/hex.h"

void prad_hex_write(const unsigned char *bytes, size_t size, char *text) {
    for (size_t index = 0; index < size; index++) {
        text[2 * index] = PRAD_HEX_DIGITS[bytes[index] >> 4];
        text[2 * index + 1] = PRAD_HEX_DIGITS[bytes[index] & 15];
    }
}
