#include "base/kernels.h"

extern const psd_kernel_set psd_kernels_portable;
extern const psd_kernel_set psd_kernels_avx2;

const psd_kernel_set *psd_kernels = &psd_kernels_portable;

const psd_kernel_set *psd_kernel_variant(size_t index) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && index-- == 0)
        return &psd_kernels_avx2;
#endif
    return index == 0 ? &psd_kernels_portable : NULL;
}

/* At load time, before any thread can read the pointer. */
__attribute__((constructor)) static void choose_kernels(void) {
    psd_kernels = psd_kernel_variant(0);
}
