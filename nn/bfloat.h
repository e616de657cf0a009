// bfloat16 numbers, and the one vector kernel: a matrix product whose operands are found through
// tables of offsets, so that a convolution and both its gradients need no unrolled copy.
#ifndef NN_BFLOAT_H
#define NN_BFLOAT_H

#include <stdbool.h>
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

// Whether this CPU has AVX-512 with bfloat16 products. Nothing below may be called otherwise.
bool nn_bfloat_available(void);

void nn_bfloat_convert(const float *values, int count, nn_bfloat *numbers);
// packed[r / 2][c] holds rows r and r + 1 of column c; `rows` is even.
void nn_bfloat_pack(const float *matrix, int rows, int columns, uint32_t *packed);
// The same for the matrix's transpose; `columns` is even.
void nn_bfloat_pack_transposed(const float *matrix, int rows, int columns, uint32_t *packed);

// c[c_rows[i] + n] = the sum over steps j of the pair at a[a_rows[i] + a_steps[j]] times the pair
// b[b_steps[j] + n], plus bias[n] and addend[c_rows[i] + n] where given. `addend` may be `c`.
typedef struct {
    int rows, columns, steps;
    const nn_bfloat *a;
    const int *a_rows, *a_steps;
    const uint32_t *b;
    const int *b_steps;
    float *c;
    const int *c_rows;
    const float *bias, *addend;
    bool rectify; // negative results become 0
} nn_product;

void nn_bfloat_multiply(const nn_product *product);

#endif
