// Attention with a running softmax, in fp32.
//
// A row is one query head of one token. Rows that share a key head lie across
// the lanes of a vector, so keys and values are read once for all of them and
// the softmax needs no sum across lanes. Cells that no row may see, such as
// those of other sequences, are skipped.
#pragma once
#include <algorithm>
#include <cmath>

#include "kernels.h"
#include "vector.h"

namespace gloss {
namespace {

constexpr int part_rows = 2 * lanes;
constexpr int block_cells = 16;
constexpr uint16_t hidden = 0xfc00;  // minus infinity as fp16

// e to the x, for x <= 0, within two units of the last place.
inline Floats exp_of(Floats x) {
    constexpr float shift = 0x1.8p23f;  // adding it rounds to an integer, left in the low bits
    Floats rounded = x * 1.44269504f + shift, n = rounded - shift;
    Floats r = x - n * 0.693359375f + n * 2.12194440e-4f, series = r * (1 / 720.f) + 1 / 120.f;
    for (float c : {1 / 24.f, 1 / 6.f, 1 / 2.f, 1.f, 1.f}) series = series * r + c;
    return (Floats)(((Ints)series + ((Ints)rounded << 23)) & (x > -60.f));
}

// out[i] += the sum over j of a[i * a_i + j * a_j] * b[j], for V vectors of rows.
// count is a multiple of 8.
template <int V>
inline void accumulate(Floats (*out)[V], int count, const float *a, int a_i, int a_j, const Floats (*b)[V], int depth) {
    constexpr int N = 8 / V;
    for (int i = 0; i < count; i += N) {
        Floats sum[N][V];
        UNROLL for (int n = 0; n < N; n++) UNROLL for (int v = 0; v < V; v++) sum[n][v] = out[i + n][v];
        _Pragma("GCC unroll 4") for (int j = 0; j < depth; j++) {
            UNROLL for (int n = 0; n < N; n++) UNROLL for (int v = 0; v < V; v++) sum[n][v] +=
                b[j][v] * a[(i + n) * a_i + j * a_j];
        }
        UNROLL for (int n = 0; n < N; n++) UNROLL for (int v = 0; v < V; v++) out[i + n][v] = sum[n][v];
    }
}

// The attention of up to V vectors of rows, which share one key head.
template <int V>
class Rows {
   public:
    Rows(const Attention &a, int kv_head, int first, int count)
        : a(a), kv_head(kv_head), group(a.heads / a.kv_heads), first(first), count(count) {
        memset(q, 0, a.head_size * sizeof q[0]);
        memset(sum, 0, a.head_size * sizeof sum[0]);
        for (int v = 0; v < V; v++) top[v] = Floats{} - 1e30f, total[v] = Floats{};
        for (int r = 0; r < count; r++) {
            const float *own = a.q + token(r) * a.q_token + head(r) * a.q_head;
            for (int d = 0; d < a.head_size; d++) q[d][r / lanes][r % lanes] = own[d] * a.scale;
        }
    }

    void run() {
        const uint16_t *masks = a.mask + token(0) * a.mask_token;
        const int tokens = token(count - 1) - token(0) + 1;
        for (int cell = 0; cell < a.cells; cell++) {
            bool seen = false, plain = true;
            for (int t = 0; t < tokens; t++) {
                uint16_t m = masks[t * a.mask_token + cell];
                seen |= m != hidden;
                plain &= m == 0;
            }
            if (seen) take(cell, plain);
        }
        if (taken) flush();
        for (int r = 0; r < count; r++) {
            float *out = a.out + (size_t(token(r)) * a.heads + head(r)) * a.head_size;
            float weight = total[r / lanes][r % lanes], inverse = weight ? 1 / weight : 0;
            for (int d = 0; d < a.head_size; d++) out[d] = sum[d][r / lanes][r % lanes] * inverse;
        }
    }

   private:
    static constexpr int stride = max_head_size + 8;  // off a power of two, for the cache's sake

    int token(int row) const { return (first + row) / group; }
    int head(int row) const { return kv_head * group + (first + row) % group; }

    // Adds a cell to the block, with its mask as the start of its scores.
    void take(int cell, bool plain) {
        const uint16_t *k = a.k + cell * a.k_cell + kv_head * a.k_head, *v = a.v + cell * a.v_cell + kv_head * a.v_head;
        for (int d = 0; d < a.head_size; d += 8) {
            store(keys[taken] + d, widen_fp16(k + d));
            store(values[taken] + d, widen_fp16(v + d));
        }
        for (int d = 0; d < a.head_size; d += 32) {
            __builtin_prefetch(k + block_cells * a.k_cell + d, 0, 2);
            __builtin_prefetch(v + block_cells * a.v_cell + d, 0, 2);
        }
        for (int i = 0; i < V; i++) score[taken][i] = Floats{};
        for (int r = 0; !plain && r < count; r++)
            score[taken][r / lanes][r % lanes] = _cvtsh_ss(a.mask[token(r) * a.mask_token + cell]);
        if (++taken == block_cells) flush();
    }

    // Folds the block into the running softmax.
    void flush() {
        for (int c = taken; c % 8; c++) memset(keys[c], 0, sizeof keys[c]), memset(score[c], 0, sizeof score[c]);
        accumulate<V>(score, (taken + 7) / 8 * 8, keys[0], stride, 1, q, a.head_size);
        for (int v = 0; v < V; v++) {
            Floats highest = top[v];
            for (int c = 0; c < taken; c++) highest = score[c][v] > highest ? score[c][v] : highest;
            if (memcmp(&highest, &top[v], sizeof highest)) {
                Floats shrink = exp_of(top[v] - highest);
                for (int d = 0; d < a.head_size; d++) sum[d][v] *= shrink;
                total[v] *= shrink;
                top[v] = highest;
            }
            for (int c = 0; c < taken; c++) total[v] += score[c][v] = exp_of(score[c][v] - highest);
        }
        accumulate<V>(sum, a.head_size, values[0], 1, stride, score, taken);
        taken = 0;
    }

    const Attention &a;
    const int kv_head, group, first, count;
    int taken = 0;
    Floats q[max_head_size][V], sum[max_head_size][V], score[block_cells][V], top[V], total[V];
    alignas(64) float keys[block_cells][stride], values[block_cells][stride];
};

int parts_per_head(const Attention &a) { return (a.tokens * (a.heads / a.kv_heads) + part_rows - 1) / part_rows; }

int attention_parts(const Attention &a) { return a.kv_heads * parts_per_head(a); }

void attend(const Attention &a, int part) {
    int kv_head = part / parts_per_head(a), first = part % parts_per_head(a) * part_rows;
    int count = std::min(part_rows, a.tokens * (a.heads / a.kv_heads) - first);
    if (count <= lanes) {
        Rows<1>(a, kv_head, first, count).run();
    } else {
        Rows<2>(a, kv_head, first, count).run();
    }
}

}  // namespace
}  // namespace gloss
