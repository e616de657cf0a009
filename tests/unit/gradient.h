// Finite differences, for every test of a backward pass.
#ifndef TESTS_UNIT_GRADIENT_H
#define TESTS_UNIT_GRADIENT_H

#include "base/random.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

typedef double gradient_loss(void *context);

static inline void fill_normal(float *values, int count, float deviation, cr_random *random) {
    for (int i = 0; i < count; i++) {
        values[i] = deviation * cr_normal(random);
    }
}

// The slope of the loss along `direction`, which has unit length.
static inline double slope_along(gradient_loss *loss, void *context, float *values,
                                 const float *direction, int count, float step) {
    float *saved = memcpy(malloc(sizeof(float) * count), values, sizeof(float) * count);
    double ends[2];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < count; i++) {
            values[i] = saved[i] + (side ? step : -step) * direction[i];
        }
        ends[side] = loss(context);
    }
    memcpy(values, saved, sizeof(float) * count);
    free(saved);
    return (ends[1] - ends[0]) / (2 * step);
}

// Checks along the gradient itself, which shows a wrong size, and along a random direction, which
// shows a missing part. `tolerance` is relative to the gradient's length, which is returned.
static inline double assert_gradient(const char *name, gradient_loss *loss, void *context,
                                     float *values, const float *gradient, int count, float step,
                                     double tolerance) {
    cr_random random = {(uint64_t)count};
    float *direction = malloc(sizeof(float) * count);
    double length = 0;
    for (int i = 0; i < count; i++) {
        length += (double)gradient[i] * gradient[i];
    }
    length = sqrt(length);
    for (int trial = length > 0 ? 0 : 1; trial < 2; trial++) {
        double norm = 0, expected = 0;
        for (int i = 0; i < count; i++) {
            direction[i] = trial ? cr_normal(&random) : (float)(gradient[i] / length);
            norm += (double)direction[i] * direction[i];
        }
        for (int i = 0; i < count; i++) {
            direction[i] /= (float)sqrt(norm);
            expected += (double)direction[i] * gradient[i];
        }
        double measured = slope_along(loss, context, values, direction, count, step);
        double allowed = tolerance * length + 2e-3;
        if (fabs(measured - expected) > allowed) { // the step may span a jump at a beam's edge
            measured = slope_along(loss, context, values, direction, count, step / 5);
        }
        ck_assert_msg(fabs(measured - expected) <= allowed,
                      "%s: the backward pass gives %g, finite differences %g", name, expected,
                      measured);
    }
    free(direction);
    return length;
}

#endif
