#include "common/mixing/turns.h"

unsigned turn_kernels(const TurnKernel *kernels[MAX_TURN_KERNELS]) {
    unsigned count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) kernels[count++] = &turn_kernel_avx512;
    if (__builtin_cpu_supports("avx2")) kernels[count++] = &turn_kernel_avx2;
#endif
    kernels[count++] = &turn_kernel_portable;
    return count;
}
