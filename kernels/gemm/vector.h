// The vector types and integer products of one instruction set: LANES 32-bit
// lanes, with or without VNNI. Everything else is written with the compiler's
// vector extensions, and so serves every width.
#pragma once
#include <immintrin.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef EMULATE
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/maddubs.h>
#include <simde/x86/avx512/set1.h>
#endif

namespace gloss {
namespace {

constexpr int lanes = LANES;
typedef float Floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), may_alias));
typedef uint64_t Longs __attribute__((vector_size(4 * LANES), may_alias));
typedef uint16_t Shorts __attribute__((vector_size(4 * LANES), may_alias));

#define UNROLL _Pragma("GCC unroll 16")

// Keeps a sum in its register and in its order. Left alone, compilers regroup
// the additions of an unrolled tile and spill it.
#define PIN(x) asm volatile("" : "+v"(x))

template <class T>
inline T load(const void *p) {
    T v;
    memcpy(&v, p, sizeof v);
    return v;
}

template <class T>
inline void store(void *p, T v) {
    memcpy(p, &v, sizeof v);
}

// Calls f with n, from 1 to N, as a compile-time constant.
template <int N, class F>
inline void with_count(int n, F f) {
    if (n >= N) {
        f(std::integral_constant<int, N>());
    } else if constexpr (N > 1) {
        with_count<N - 1>(n, f);
    }
}

inline __m256 widen_fp16(const uint16_t *p) { return _mm256_cvtph_ps(load<__m128i>(p)); }

// pairs: the 16-bit sums of adjacent unsigned-by-signed byte products.
// widen: the 32-bit sums of adjacent 16-bit numbers.
// quads: sum plus the 32-bit sums of four adjacent byte products.
// widen_twice: eight fp16 numbers, each in two adjacent lanes.
#if LANES == 8
inline Shorts pairs(Ints u, Ints s) { return (Shorts)_mm256_maddubs_epi16((__m256i)u, (__m256i)s); }
inline Ints widen(Shorts x) { return (Ints)_mm256_madd_epi16((__m256i)x, _mm256_set1_epi16(1)); }
#elif defined(EMULATE)  // through SIMDe, to test the results on a CPU that lacks AVX-512
inline simde__m512i as_simde(Ints x) { return load<simde__m512i>(&x); }
template <class T>
inline T from_simde(simde__m512i x) {
    return load<T>(&x);
}
inline Shorts pairs(Ints u, Ints s) { return from_simde<Shorts>(simde_mm512_maddubs_epi16(as_simde(u), as_simde(s))); }
inline Ints widen(Shorts x) { return from_simde<Ints>(simde_mm512_madd_epi16(as_simde((Ints)x), simde_mm512_set1_epi16(1))); }
inline Ints quads(Ints sum, Ints u, Ints s) {
    return from_simde<Ints>(simde_mm512_dpbusd_epi32(as_simde(sum), as_simde(u), as_simde(s)));
}
inline Floats widen_twice(const uint16_t *p) {
    Floats x;
    for (int i = 0; i < lanes; i++) x[i] = _cvtsh_ss(p[i / 2]);
    return x;
}
#undef PIN
#define PIN(x)
#else
inline Shorts pairs(Ints u, Ints s) { return (Shorts)_mm512_maddubs_epi16((__m512i)u, (__m512i)s); }
inline Ints widen(Shorts x) { return (Ints)_mm512_madd_epi16((__m512i)x, _mm512_set1_epi16(1)); }
#if VNNI
inline Ints quads(Ints sum, Ints u, Ints s) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(u), "v"(s));  // gcc copies the sum around the intrinsic
    return sum;
}
inline Floats widen_twice(const uint16_t *p) {
    __m256i spread = _mm256_cvtepu16_epi32(load<__m128i>(p));
    return _mm512_maskz_cvtph_ps(0xffff, spread | _mm256_slli_epi32(spread, 16));
}
#endif
#endif

}  // namespace
}  // namespace gloss
