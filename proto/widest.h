// Compiles one function twice, and chooses at run time: WIDEST_VECTORS(name, (int a), (a)) { body }
// Both give the same bits. The compiler's own target_clones crashes under TSan.
#pragma once

#ifdef __x86_64__
#define WIDEST_VECTORS(name, parameters, arguments)                                                                    \
    static inline __attribute__((always_inline)) void name##_body parameters;                                          \
    static __attribute__((target("avx2,bmi2,popcnt"), flatten)) void name##_avx2 parameters { name##_body arguments; } \
    void name parameters {                                                                                             \
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))                                          \
            name##_avx2 arguments;                                                                                     \
        else                                                                                                           \
            name##_body arguments;                                                                                     \
    }                                                                                                                  \
    static inline void name##_body parameters
#else
#define WIDEST_VECTORS(name, parameters, arguments) void name parameters
#endif
