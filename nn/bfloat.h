// bfloat16: the upper half of a float32.
#ifndef NN_BFLOAT_H
#define NN_BFLOAT_H

#include <stdint.h>
#include <string.h>

typedef uint16_t nn_bfloat;

// Rounds to the nearest, ties to even.
static inline nn_bfloat nn_bfloat_from(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (nn_bfloat)((bits + 0x7fffU + ((bits >> 16) & 1)) >> 16);
}

static inline float nn_bfloat_value(nn_bfloat number) {
    uint32_t bits = (uint32_t)number << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
