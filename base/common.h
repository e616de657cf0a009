// The few macros and one-line functions that every part uses.
#ifndef BASE_COMMON_H
#define BASE_COMMON_H

#define CR_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Compiles a plain loop once for each vector width; the loader picks by the CPU's features.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CR_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CR_VECTORIZED
#endif

#ifdef __x86_64__
#define CR_CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define CR_CPU_HAS(feature) false
#endif

static inline int cr_min(int a, int b) {
    return a < b ? a : b;
}

static inline int cr_max(int a, int b) {
    return a > b ? a : b;
}

static inline int cr_clamp(int value, int low, int high) {
    return cr_min(cr_max(value, low), high);
}

// Unlike fminf and fmaxf these are one instruction, and loops over them vectorize.
static inline float cr_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float cr_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float cr_clampf(float value, float low, float high) {
    return cr_minf(cr_maxf(value, low), high);
}

#endif
