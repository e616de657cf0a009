// exp as plain arithmetic, so that loops over it vectorize.
#ifndef NN_EXPONENTIAL_H
#define NN_EXPONENTIAL_H

#include "base/common.h"

#include <stdint.h>
#include <string.h>

// Within 4e-6 of expf, relatively. The argument is held to [-80, 80], clear of denormals.
static inline float nn_exp(float x) {
    float octaves = cr_clampf(x, -80, 80) * 1.44269504F;
    int32_t exponent = (int32_t)(octaves + 127.5F); // biased, as a float stores it
    float r = (octaves - (float)(exponent - 127)) * 0.69314718F;
    float series =
        1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r / 720)))));
    int32_t bits = exponent << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

static inline float nn_logistic(float x) {
    return 1 / (1 + nn_exp(-x));
}

#endif
