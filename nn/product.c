// Chooses the kernel by the CPU's features.
#include "nn/product_kernels.h"

#include "base/common.h"

static bool has_vnni(void) {
    return CR_CPU_HAS("avx512vnni") && CR_CPU_HAS("avx512bw") && CR_CPU_HAS("avx512vl");
}

static bool has_bfloats(void) {
    return has_vnni() && CR_CPU_HAS("avx512bf16");
}

bool nn_arithmetic_available(nn_arithmetic arithmetic) {
    return arithmetic == NN_FLOATS || (CR_CPU_HAS("avx2") && CR_CPU_HAS("fma"));
}

// AVX2 adds two products of bytes in 16 bits, where 255 * 127 * 2 would not fit.
int nn_signed_limit(nn_arithmetic arithmetic) {
    enum { TWELVE_BITS = 2047 };
    if (arithmetic == NN_BYTES) {
        return has_vnni() ? INT8_MAX : INT8_MAX / 2;
    }
    return arithmetic == NN_HALVES && !has_bfloats() ? TWELVE_BITS : 0;
}

// Elsewhere no weight is packed, so nothing calls these.
#ifdef __x86_64__
#define ON_X86(call) call
#else
#define ON_X86(call) (false ? call : __builtin_trap())
#endif

void nn_round_to_halves(const float *values, int count, float gain, void *numbers) {
    ON_X86((has_bfloats() ? nn_round_to_bfloats_avx512(values, count, numbers)
                          : nn_round_to_shorts_avx2(values, count, gain, numbers)));
}

void nn_round_to_bytes(const float *values, int count, float gain, int zero, void *numbers) {
    ON_X86((has_vnni() ? nn_round_to_bytes_avx512 : nn_round_to_bytes_avx2)(values, count, gain,
                                                                            zero, numbers));
}

void nn_multiply(const nn_product *product) {
    bool wide = product->arithmetic == NN_BYTES ? has_vnni() : has_bfloats();
    ON_X86((wide ? nn_multiply_avx512 : nn_multiply_avx2)(product));
}
