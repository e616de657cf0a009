// OpenBLAS takes its settings from the environment as it loads, before any code of ours could set
// them. It is linked statically with --wrap=getenv, so that its questions arrive here and the
// process's environment stays as it is. Debian's serial build is no way out: it takes no locks.
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
char *__real_getenv(const char *name);
const char *__wrap_getenv(const char *name);

// On a CPU newer than itself, OpenBLAS may choose kernels that are slow, or that go wrong. Its AVX2
// kernels are the ones that the tests run on.
static const char *kernels_by_features(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return "Haswell";
    }
#endif
    return nullptr;
}

const char *__wrap_getenv(const char *name) {
    if (strcmp(name, "OPENBLAS_NUM_THREADS") == 0) {
        return "1"; // Our threads call it, so a pool of its own would only spin.
    }
    const char *value = __real_getenv(name);
    return !value && strcmp(name, "OPENBLAS_CORETYPE") == 0 ? kernels_by_features() : value;
}
// NOLINTEND(bugprone-reserved-identifier)
