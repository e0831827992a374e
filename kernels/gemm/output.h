// Q6_K weights times Q8_K activations: the output layer. A row is unpacked once
// for up to four tokens, where ggml unpacks it again for each.
#pragma once
#include "kernels.h"
#include "vector.h"

namespace gloss {
namespace {

template <int T>
void output_row(const Output &o, int row, int token) {
    const int blocks = o.columns / 256;
    const Q6K *w = o.weights + size_t(row) * blocks;
    const __m256i low4 = _mm256_set1_epi8(15), high2 = _mm256_set1_epi8(0x30);
    __m256 sum[T] = {};
    for (int b = 0; b < blocks; b++, w++) {
        UNROLL for (int line = 0; line < 4; line++) __builtin_prefetch((const char *)(w + 16) + 56 * line);
        const Q8K *x = o.x + size_t(token) * blocks + b;
        const __m256i scales = _mm256_cvtepi8_epi16(load<__m128i>(w->scales));
        __m256i dot[T];  // weights are multiplied as w + 32, so start by taking that out
        UNROLL for (int t = 0; t < T; t++) {
            dot[t] = _mm256_madd_epi16(_mm256_mullo_epi16(scales, _mm256_set1_epi16(-32)), load<__m256i>(x[t * blocks].sums));
        }
        UNROLL for (int half = 0; half < 2; half++) {
            const __m256i top = load<__m256i>(w->high + 32 * half);
            const __m256i eight =
                half ? _mm256_permute2x128_si256(scales, scales, 0x11) : _mm256_permute2x128_si256(scales, scales, 0);
            UNROLL for (int i = 0; i < 4; i++) {
                __m256i bottom = _mm256_srli_epi16(load<__m256i>(w->low + 64 * half + i % 2 * 32), i / 2 * 4);
                __m256i moved = i < 2 ? _mm256_slli_epi16(top, 4 - 2 * i) : _mm256_srli_epi16(top, 2 * i - 4);
                __m256i q = (bottom & low4) | (moved & high2);
                // Scale 2i for the first 16 weights, and scale 2i + 1 for the rest.
                __m256i scale = _mm256_shuffle_epi8(
                    eight, _mm256_set_m128i(_mm_set1_epi16(0x0302 + 0x0404 * i), _mm_set1_epi16(0x0100 + 0x0404 * i)));
                UNROLL for (int t = 0; t < T; t++) {
                    __m256i products = _mm256_maddubs_epi16(q, load<__m256i>(x[t * blocks].q + 128 * half + 32 * i));
                    dot[t] = _mm256_add_epi32(dot[t], _mm256_madd_epi16(products, scale));
                    PIN(dot[t]);
                }
            }
        }
        const float scale = _cvtsh_ss(w->scale);
        UNROLL for (int t = 0; t < T; t++) sum[t] += _mm256_cvtepi32_ps(dot[t]) * (scale * x[t * blocks].scale);
    }
    for (int t = 0; t < T; t++) {
        __m128 four = _mm256_castps256_ps128(sum[t]) + _mm256_extractf128_ps(sum[t], 1);
        four += _mm_movehl_ps(four, four);
        o.out[(token + t) * o.out_stride + row] = four[0] + four[1];
    }
}

void output(const Output &o, int first, int last) {
    for (int row = first; row < last; row++) {
        for (int t = 0; t < o.tokens; t += 4) with_count<4>(o.tokens - t, [&](auto n) { output_row<n()>(o, row, t); });
    }
}

}  // namespace
}  // namespace gloss
