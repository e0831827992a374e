// Q4_0 weights times Q8_0 activations.
//
// A few tokens are bound by memory, and are multiplied straight from the packed
// weights. Many tokens are bound by arithmetic: a panel of weights is unpacked
// once, into the first-level cache, and all the tokens stream past it.
#pragma once
#include <algorithm>

#include "kernels.h"
#include "vector.h"

namespace gloss {
namespace {

constexpr int group = 4;  // tokens in a tile
constexpr int panel_rows = 32;
constexpr int panel_blocks = 16;
constexpr int panel_tokens = 256;                // whose sums are kept between panels
constexpr int direct_tokens = VNNI ? 8 : group;  // multiplied at once from the packed weights
constexpr int few_tokens = VNNI ? 12 : LANES == 8 ? 8 : 4;

// One block of one token. Nibbles are multiplied as w + 8, and bias takes the 8
// out again.
struct Block {
    int8_t q[32];
    float scale;
    int32_t bias;
};
static_assert(sizeof(Block) == 40, "packed_bytes counts on this");

// Blocks are stored as [span of panel_blocks][group of tokens][block][token],
// which is the order that the panels read them in.
inline Block *packed_at(const Product &p, int token, int block) {
    int groups = (p.tokens + group - 1) / group, start = block / panel_blocks * panel_blocks;
    int span = std::min(panel_blocks, p.columns / 32 - start);
    return (Block *)p.packed + (size_t(start) * groups + token / group * span + block - start) * group + token % group;
}

void pack(const Product &p, int token) {
    for (int b = 0; b < p.columns / 32; b++) {
        __m256 x[4], top = {};
        for (int i = 0; i < 4; i++) {
            x[i] = load<__m256>(p.x + token * p.x_stride + b * 32 + i * 8);
            top = _mm256_max_ps(top, _mm256_andnot_ps(_mm256_set1_ps(-0.f), x[i]));
        }
        top = _mm256_max_ps(top, _mm256_permute2f128_ps(top, top, 1));
        top = _mm256_max_ps(top, _mm256_permute_ps(top, 0x4e));
        float largest = std::max(top[0], top[1]), inverse = largest ? 127 / largest : 0;

        __m256i q[4], sum = {};
        for (int i = 0; i < 4; i++) {
            q[i] = _mm256_cvtps_epi32(x[i] * inverse);
            sum = _mm256_add_epi32(sum, q[i]);
        }
        __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(q[0], q[1]), _mm256_packs_epi32(q[2], q[3]));
        sum = _mm256_add_epi32(sum, _mm256_permute2x128_si256(sum, sum, 1));
        sum = _mm256_add_epi32(sum, _mm256_shuffle_epi32(sum, 0x4e));

        Block *out = packed_at(p, token, b);
        store(out->q, _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
        out->scale = _cvtsh_ss(_cvtss_sh(largest / 127, 0));
        out->bias = -8 * (_mm256_extract_epi32(sum, 0) + _mm256_extract_epi32(sum, 1));
    }
}

struct Nibbles {
    __m256i low, high;
};

inline Nibbles split(__m256i bytes) {
    __m256i plus8 = bytes ^ _mm256_set1_epi8(char(0x88)), mask = _mm256_set1_epi8(15);
    return {plus8 & mask, _mm256_srli_epi16(plus8, 4) & mask};
}

#if VNNI
// Eight rows times T tokens, from the packed weights. A row has two lanes.
template <int T>
void direct(const Product &p, int row, int token) {
    const int blocks = p.columns / 32;
    const Weights *w = p.weights + size_t(row / 8) * blocks;
    Floats sum[T] = {};
    for (int start = 0; start < blocks; start += panel_blocks) {
        const int span = std::min(panel_blocks, blocks - start);
        const Block *first = packed_at(p, token, start);
        for (int b = 0; b < span; b++, w++) {
            UNROLL for (int line = 0; line < 3; line++) __builtin_prefetch((const char *)(w + 24) + 48 * line);
            const Ints front = load<Ints>(w->nibbles) ^ 0x88888888, back = load<Ints>(w->nibbles + 64) ^ 0x88888888;
            const Ints columns[4] = {front & 0x0f0f0f0f, back & 0x0f0f0f0f, front >> 4 & 0x0f0f0f0f, back >> 4 & 0x0f0f0f0f};
            const Floats scale = widen_twice(w->scale);
            UNROLL for (int t = 0; t < T; t++) {
                const Block &x = first[(t / group * span + b) * group + t % group];
                Ints dot = (Ints)((Longs{} + load<uint64_t>(&x.scale)) >> 32);  // the bias, in one lane of the two
                UNROLL for (int i = 0; i < 4; i++) dot = quads(dot, columns[i], (Ints)(Longs{} + load<uint64_t>(x.q + 8 * i)));
                sum[t] += __builtin_convertvector(dot, Floats) * (scale * x.scale);
            }
        }
    }
    UNROLL for (int t = 0; t < T; t++) {
        const Floats halves = sum[t];
        for (int r = 0; r < 8; r++) p.out[(token + t) * p.out_stride + row + r] = halves[2 * r] + halves[2 * r + 1];
    }
}
#else
// Eight rows times T tokens of one group, from the packed weights.
template <int T>
void direct(const Product &p, int row, int token) {
    const int blocks = p.columns / 32;
    const Weights *w = p.weights + size_t(row / 8) * blocks;
    __m256 sum[T] = {};
    for (int start = 0; start < blocks; start += panel_blocks) {
        const Block *x = packed_at(p, token, start);
        for (int left = std::min(panel_blocks, blocks - start); left > 0; left--, w++, x += group) {
            UNROLL for (int line = 0; line < 3; line++) __builtin_prefetch((const char *)(w + 24) + 48 * line);
            __m256i dot[T][2];  // rows 0 to 3 and 4 to 7, four 16-bit sums each
            UNROLL for (int i = 0; i < 4; i++) {
                Nibbles n = split(load<__m256i>(w->nibbles + 32 * i));
                UNROLL for (int t = 0; t < T; t++) {
                    const int8_t *q = x[t].q + i / 2 * 8;
                    __m256i both = _mm256_add_epi16(_mm256_maddubs_epi16(n.low, _mm256_set1_epi64x(load<int64_t>(q))),
                                                    _mm256_maddubs_epi16(n.high, _mm256_set1_epi64x(load<int64_t>(q + 16))));
                    dot[t][i % 2] = i < 2 ? both : _mm256_add_epi16(dot[t][i % 2], both);
                    PIN(dot[t][i % 2]);
                }
                asm volatile("" ::: "memory");  // loading a token again is cheaper than spilling it
            }
            // From here the rows stand in the order 0 1 4 5 2 3 6 7.
            __m256 scale = _mm256_cvtph_ps(_mm_shuffle_epi32(load<__m128i>(w->scale), 0xd8));
            UNROLL for (int t = 0; t < T; t++) {
                __m256i whole = _mm256_madd_epi16(_mm256_hadd_epi16(dot[t][0], dot[t][1]), _mm256_set1_epi16(1));
                whole = _mm256_add_epi32(whole, _mm256_set1_epi32(x[t].bias));
                sum[t] = _mm256_fmadd_ps(_mm256_cvtepi32_ps(whole), scale * x[t].scale, sum[t]);
            }
        }
    }
    for (int t = 0; t < T; t++) store(p.out + (token + t) * p.out_stride + row, _mm256_permute4x64_pd((__m256d)sum[t], 0xd8));
}
#endif

// One block of panel_rows rows, with four adjacent columns of a row in each lane.
struct alignas(64) Unpacked {
    int32_t q[8][panel_rows];
    float scale[panel_rows];
};

void unpack(const Weights *w, int blocks, Unpacked *panel, int row) {
    for (int b = 0; b < blocks; b++) {
        store(panel[b].scale + row, widen_fp16(w[b].scale));
        UNROLL for (int j = 0; j < 2; j++) {
            __m256 top = load<__m256>(w[b].nibbles + 64 * j), bottom = load<__m256>(w[b].nibbles + 64 * j + 32);
            __m256 quarter[2] = {_mm256_shuffle_ps(top, bottom, 0x88), _mm256_shuffle_ps(top, bottom, 0xdd)};
            UNROLL for (int h = 0; h < 2; h++) {
                Nibbles n = split(_mm256_permute4x64_epi64((__m256i)quarter[h], 0xd8));
                store(panel[b].q[2 * j + h] + row, n.low);
                store(panel[b].q[4 + 2 * j + h] + row, n.high);
            }
        }
    }
}

// Adds a panel times T tokens to sums. Meanwhile it fetches the weights at ahead.
template <int T>
void tile(const Unpacked *panel, int blocks, const Block *x, float (*sums)[panel_rows], const Weights *ahead) {
#if LANES == 16  // there are registers enough for the sums
    Floats sum[T][2];
    UNROLL for (int t = 0; t < T; t++) UNROLL for (int h = 0; h < 2; h++) sum[t][h] = load<Floats>(sums[t] + h * lanes);
#else
    auto sum = (Floats(*)[panel_rows / lanes]) sums;
#endif
    for (int b = 0; b < blocks; b++, x += group) {
        UNROLL for (int line = 0; line < 3; line++) __builtin_prefetch((const char *)(ahead + b) + 48 * line, 0, 2);
        UNROLL for (int row = 0; row < panel_rows; row += 2 * lanes) {
#if VNNI
            Ints dot[T][2];
            UNROLL for (int t = 0; t < T; t++) dot[t][0] = dot[t][1] = Ints{} + x[t].bias;
#else
            Shorts dot[T][2];  // 16 bits hold a block: 8 * 2 * 15 * 127 < 32768
#endif
            UNROLL for (int k = 0; k < 8; k++) {
                Ints w[2] = {load<Ints>(panel[b].q[k] + row), load<Ints>(panel[b].q[k] + row + lanes)};
                PIN(w[0]);
                PIN(w[1]);
                UNROLL for (int t = 0; t < T; t++) {
                    Ints four = Ints{} + load<int32_t>(x[t].q + 4 * k);
                    UNROLL for (int h = 0; h < 2; h++) {
#if VNNI
                        dot[t][h] = quads(dot[t][h], w[h], four);
#else
                        dot[t][h] = k ? dot[t][h] + pairs(w[h], four) : pairs(w[h], four);
#endif
                        PIN(dot[t][h]);
                    }
                }
            }
            UNROLL for (int t = 0; t < T; t++) UNROLL for (int h = 0; h < 2; h++) {
#if VNNI
                Ints whole = dot[t][h];
#else
                Ints whole = widen(dot[t][h]) + x[t].bias;
#endif
                Floats scale = load<Floats>(panel[b].scale + row + h * lanes) * x[t].scale;
                sum[t][row / lanes + h] += __builtin_convertvector(whole, Floats) * scale;
            }
            asm volatile("" ::: "memory");
        }
    }
#if LANES == 16
    UNROLL for (int t = 0; t < T; t++) UNROLL for (int h = 0; h < 2; h++) store(sums[t] + h * lanes, sum[t][h]);
#endif
}

// panel_rows rows times up to panel_tokens tokens.
void by_panels(const Product &p, int row, int first_token) {
    const int blocks = p.columns / 32, tokens = std::min(panel_tokens, p.tokens - first_token);
    const Weights *w = p.weights + size_t(row / 8) * blocks;
    Unpacked panel[panel_blocks];
    alignas(64) float sums[panel_tokens][panel_rows];
    memset(sums, 0, tokens * sizeof sums[0]);
    for (int start = 0; start < blocks; start += panel_blocks) {
        const int span = std::min(panel_blocks, blocks - start);
        const Weights *next = start + span < blocks ? w + start + span : w + panel_rows / 8 * blocks;
        for (int r = 0; r < panel_rows; r += 8) unpack(w + r / 8 * blocks + start, span, panel, r);
        for (int t = 0; t < tokens; t += group) {
            const Block *x = packed_at(p, first_token + t, start);
            const Weights *ahead = next + std::min(t / group, panel_rows / 8 - 1) * blocks;
            with_count<group>(tokens - t, [&](auto n) { tile<n()>(panel, span, x, sums + t, ahead); });
        }
    }
    for (int t = 0; t < tokens; t++) memcpy(p.out + (first_token + t) * p.out_stride + row, sums[t], sizeof sums[t]);
}

void multiply(const Product &p, int first, int last) {
    int row = first;
    for (; p.tokens > few_tokens && row + panel_rows <= last; row += panel_rows) {
        for (int t = 0; t < p.tokens; t += panel_tokens) by_panels(p, row, t);
    }
    for (; row < last; row += 8) {
        for (int t = 0; t < p.tokens; t += direct_tokens)
            with_count<direct_tokens>(p.tokens - t, [&](auto n) { direct<n()>(p, row, t); });
    }
}

int64_t spin(int64_t rounds) {
    constexpr int chains = 10;
    Ints u = Ints{} + 1, s = Ints{} + 2, sum[chains] = {};
    for (int64_t i = 0; i < rounds; i++) {
        UNROLL for (int c = 0; c < chains; c++) {
            PIN(u);
#if VNNI
            sum[c] = quads(sum[c], u, s);
#else
            sum[c] = (Ints)((Shorts)sum[c] + pairs(u, s));
#endif
            PIN(sum[c]);
        }
    }
    return rounds * chains * 4 * lanes;
}

}  // namespace
}  // namespace gloss
