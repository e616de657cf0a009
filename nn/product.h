// The vector kernel: a matrix product whose operands are found through tables of offsets, so
// that a convolution and both its gradients need no unrolled copy.
#ifndef NN_PRODUCT_H
#define NN_PRODUCT_H

#include <stdint.h>

// Each is also how many of its numbers fill a 32-bit word.
typedef enum {
    NN_FLOATS = 1, // on OpenBLAS
    NN_BFLOATS = 2,
    NN_BYTES = 4 // unsigned on the left and signed on the right
} nn_arithmetic;

// Whether this CPU can do it. Nothing below may be called for one that it cannot.
bool nn_arithmetic_available(nn_arithmetic arithmetic);

// The largest magnitude that a byte on the right may have on this CPU.
int nn_signed_byte_limit(void);

// Rounds to what the kernel takes on its left. A byte is `value` * `gain` + `zero`; if `zero` is
// not 0, it is rounded up or down at random, so that small values survive on average.
void nn_round_to_bfloats(const float *values, int count, void *numbers);
void nn_round_to_bytes(const float *values, int count, float gain, int zero, void *numbers);

// c[c_rows[i] + n] = `scale` times the sum over steps j of the word at a[a_rows[i] + a_steps[j]]
// dotted with the word b[b_steps[j] + n], plus bias[n] and addend[c_rows[i] + n] where given.
// `addend` may be `c`.
typedef struct {
    nn_arithmetic arithmetic;
    int rows, columns, steps;
    const uint8_t *a;
    const int *a_rows, *a_steps;
    const uint32_t *b;
    const int *b_steps;
    float *c;
    const int *c_rows;
    float scale;
    const float *bias, *addend;
    bool rectify; // negative results become 0
} nn_product;

void nn_multiply(const nn_product *product);

#endif
