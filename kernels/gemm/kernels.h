// Gloss's x86 kernels for the operations that take most of an answer's time.
// They know ggml's data layouts but nothing of its graphs or threads; hook.cpp
// joins the two. kernels.cpp is compiled once for each instruction set.
#pragma once
#include <cstddef>
#include <cstdint>

namespace gloss {

// One block of 32 columns in eight rows, as ggml repacks Q4_0. Each row gives
// eight bytes in turn, twice over. A byte holds two signed nibbles: the low one
// is column k, the high one column k + 16.
struct Weights {
    uint16_t scale[8];  // fp16
    uint8_t nibbles[128];
};

// out[token][row] = the sum over columns of weights[row] * x[token].
struct Product {
    const Weights *weights;
    int rows;     // a multiple of 8
    int columns;  // a multiple of 32
    int tokens;
    const float *x;
    size_t x_stride;  // in floats
    float *out;
    size_t out_stride;
    void *packed;  // packed_bytes() of scratch, shared by all threads
};

inline size_t packed_bytes(int tokens, int columns) { return size_t(tokens + 3) / 4 * 4 * (columns / 32) * 40; }

// 256 weights of a row, and 256 activations of a token, as ggml stores them.
struct Q6K {
    uint8_t low[128], high[64];  // four bits and two
    int8_t scales[16];
    uint16_t scale;  // fp16
};
struct Q8K {
    float scale;
    int8_t q[256];
    int16_t sums[16];
};

// A Product for the output layer, whose activations are already quantised.
struct Output {
    const Q6K *weights;
    int columns;  // a multiple of 256
    int tokens;
    const Q8K *x;
    float *out;
    size_t out_stride;
};

// Softmax attention with grouped query heads. Strides are in elements.
struct Attention {
    int tokens, cells, heads, kv_heads;
    int head_size;  // a multiple of 8, at most max_head_size
    float scale;
    const float *q;
    size_t q_token, q_head;
    const uint16_t *k;  // fp16, like v and mask
    size_t k_cell, k_head;
    const uint16_t *v;
    size_t v_cell, v_head;
    const uint16_t *mask;  // added to the scores; minus infinity hides a cell
    size_t mask_token;
    float *out;  // [token][head][head_size]
};

constexpr int max_head_size = 256;

struct Kernels {
    const char *name;
    // Quantises one token of p.x into p.packed, with ggml's Q8_0 arithmetic.
    void (*pack)(const Product &p, int token);
    // Computes rows first to last, both multiples of 8, once all tokens are packed.
    void (*multiply)(const Product &p, int first, int last);
    void (*output)(const Output &o, int first_row, int last_row);
    // Attention is split into this many independent parts.
    int (*attention_parts)(const Attention &a);
    void (*attend)(const Attention &a, int part);
    // Does int8 multiply-adds on registers alone, and returns how many.
    int64_t (*spin)(int64_t rounds);
};

extern const Kernels avx2, avx512bw, avx512vnni;

}  // namespace gloss
