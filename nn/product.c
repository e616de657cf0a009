// Chooses the kernel by the CPU's features.
#include "nn/product_kernels.h"

#include "base/common.h"

static bool has_vnni(void) {
    return CR_CPU_HAS("avx512vnni") && CR_CPU_HAS("avx512bw") && CR_CPU_HAS("avx512vl");
}

bool nn_arithmetic_available(nn_arithmetic arithmetic) {
    return arithmetic == NN_BYTES     ? CR_CPU_HAS("avx2") && CR_CPU_HAS("fma")
           : arithmetic == NN_BFLOATS ? has_vnni() && CR_CPU_HAS("avx512bf16")
                                      : true;
}

// AVX2 adds two products in 16 bits, where 255 * 127 * 2 would not fit.
int nn_signed_byte_limit(void) {
    return has_vnni() ? INT8_MAX : INT8_MAX / 2;
}

// Elsewhere no weight is packed, so nothing calls these.
#ifdef __x86_64__
#define ON_X86(call) call
#else
#define ON_X86(call) (false ? call : __builtin_trap())
#endif

void nn_round_to_bfloats(const float *values, int count, void *numbers) {
    ON_X86(nn_round_to_bfloats_avx512(values, count, numbers));
}

void nn_round_to_bytes(const float *values, int count, float gain, int zero, void *numbers) {
    ON_X86((has_vnni() ? nn_round_to_bytes_avx512 : nn_round_to_bytes_avx2)(values, count, gain,
                                                                            zero, numbers));
}

void nn_multiply(const nn_product *product) {
    ON_X86((has_vnni() ? nn_multiply_avx512 : nn_multiply_avx2)(product));
}
