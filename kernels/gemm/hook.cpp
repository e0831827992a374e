// Puts Gloss's kernels in front of ggml's, in each x86 backend from AVX2 up.
//
// ggml offers every operation to two functions in traits.cpp before it runs its
// own code. The build renames those to *_upstream, and these take their place.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels.h"
#include "repack.h"
#include "quants.h"
#include "traits.h"

extern "C" bool ggml_cpu_extra_compute_forward_upstream(ggml_compute_params *, ggml_tensor *);
extern "C" bool ggml_cpu_extra_work_size_upstream(int, const ggml_tensor *, size_t *);

namespace {

using namespace gloss;

static_assert(sizeof(Weights) == sizeof(block_q4_0x8) && sizeof(Q6K) == sizeof(block_q6_K) && sizeof(Q8K) == sizeof(block_q8_K));

const Kernels *widest(const char *limit) {
    bool bw = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    if (!bw || !strcmp(limit, avx2.name)) return &avx2;
    if (!__builtin_cpu_supports("avx512vnni") || !strcmp(limit, avx512bw.name)) return &avx512bw;
    return &avx512vnni;
}

// GLOSS_KERNELS can name a narrower set, or be "upstream" for none of ours.
const Kernels *choose() {
    const char *limit = getenv("GLOSS_KERNELS");
    return limit && !strcmp(limit, "upstream") ? nullptr : widest(limit ? limit : "");
}

const Kernels *kernels() {
    static const Kernels *const chosen = choose();
    return chosen;
}

bool is_product(const ggml_tensor *op) {
    const ggml_tensor *w = op->src[0], *x = op->src[1];
    return op->op == GGML_OP_MUL_MAT && w->type == GGML_TYPE_Q4_0 && w->buffer &&
           w->buffer->buft == ggml_backend_cpu_repack_buffer_type() && x->type == GGML_TYPE_F32 && x->nb[0] == sizeof(float) &&
           ggml_is_matrix(x);
}

// Only for a few tokens: the kernel reads all their activations for each row.
bool is_output(const ggml_tensor *op) {
    const ggml_tensor *w = op->src[0], *x = op->src[1];
    return op->op == GGML_OP_MUL_MAT && w->type == GGML_TYPE_Q6_K && ggml_is_contiguous(w) && ggml_is_matrix(w) &&
           x->type == GGML_TYPE_F32 && x->nb[0] == sizeof(float) && ggml_is_matrix(x) && ggml_nelements(x) <= 1 << 16;
}

bool is_attention(const ggml_tensor *op) {
    if (op->op != GGML_OP_FLASH_ATTN_EXT) return false;
    const ggml_tensor *q = op->src[0], *k = op->src[1], *v = op->src[2], *mask = op->src[3], *sinks = op->src[4];
    float alibi = ggml_get_op_params_f32(op, 1), softcap = ggml_get_op_params_f32(op, 2);
    bool fills_lanes = q->ne[1] * q->ne[2] / k->ne[2] >= 3;  // with fewer rows, ggml's dot products win
    return q->type == GGML_TYPE_F32 && k->type == GGML_TYPE_F16 && v->type == GGML_TYPE_F16 && ggml_are_same_shape(k, v) &&
           k->ne[0] % 8 == 0 && k->ne[0] <= max_head_size && q->ne[3] == 1 && mask && mask->ne[2] == 1 && !sinks && alibi == 0 &&
           softcap == 0 && fills_lanes;
}

// Hands parts to the threads as they come free. It starts with a barrier.
template <class F>
void share_out(ggml_compute_params *params, int parts, F work) {
    if (params->ith == 0) ggml_threadpool_chunk_set(params->threadpool, params->nth);
    ggml_barrier(params->threadpool);
    for (int part = params->ith; part < parts; part = ggml_threadpool_chunk_add(params->threadpool, 1)) work(part);
}

// Shares out ranges of rows, in whole panels.
template <class F>
void share_rows(ggml_compute_params *params, int rows, F work) {
    const int step = std::max(rows / (params->nth * 16) / 32, 1) * 32;
    share_out(params, (rows + step - 1) / step, [&](int part) { work(part * step, std::min((part + 1) * step, rows)); });
}

void product(ggml_compute_params *params, ggml_tensor *op) {
    const ggml_tensor *w = op->src[0], *x = op->src[1];
    const Product p = {
        (const Weights *)w->data, int(w->ne[1]), int(w->ne[0]), int(x->ne[1]), (const float *)x->data, x->nb[1] / 4,
        (float *)op->data,        op->nb[1] / 4, params->wdata};
    // Neighbouring tokens share cache lines, so a thread takes a run of them.
    for (int t = p.tokens * params->ith / params->nth; t < p.tokens * (params->ith + 1) / params->nth; t++) kernels()->pack(p, t);
    share_rows(params, p.rows, [&](int first, int last) { kernels()->multiply(p, first, last); });
}

// ggml reserves scratch for the quantised activations, as it would need itself.
void output(ggml_compute_params *params, ggml_tensor *op) {
    const ggml_tensor *w = op->src[0], *x = op->src[1];
    Q8K *quantised = (Q8K *)params->wdata;
    const Output o = {(const Q6K *)w->data, int(w->ne[0]), int(x->ne[1]), quantised, (float *)op->data, op->nb[1] / 4};
    for (int t = params->ith; t < o.tokens; t += params->nth) {
        quantize_row_q8_K((const float *)x->data + t * x->nb[1] / 4, quantised + t * o.columns / 256, o.columns);
    }
    share_rows(params, w->ne[1], [&](int first, int last) { kernels()->output(o, first, last); });
}

void attention(ggml_compute_params *params, ggml_tensor *op) {
    const ggml_tensor *q = op->src[0], *k = op->src[1], *v = op->src[2], *mask = op->src[3];
    Attention a;
    a.tokens = q->ne[1], a.cells = k->ne[1], a.heads = q->ne[2], a.kv_heads = k->ne[2], a.head_size = k->ne[0];
    a.scale = ggml_get_op_params_f32(op, 0);
    a.q = (const float *)q->data, a.q_token = q->nb[1] / 4, a.q_head = q->nb[2] / 4;
    a.k = (const uint16_t *)k->data, a.k_cell = k->nb[1] / 2, a.k_head = k->nb[2] / 2;
    a.v = (const uint16_t *)v->data, a.v_cell = v->nb[1] / 2, a.v_head = v->nb[2] / 2;
    a.mask = (const uint16_t *)mask->data, a.mask_token = mask->nb[1] / 2;
    a.out = (float *)op->data;
    share_out(params, kernels()->attention_parts(a), [&](int part) { kernels()->attend(a, part); });
}

}  // namespace

bool ggml_cpu_extra_compute_forward(ggml_compute_params *params, ggml_tensor *op) {
    if (kernels() && is_product(op)) {
        product(params, op);
    } else if (kernels() && is_output(op)) {
        output(params, op);
    } else if (kernels() && is_attention(op)) {
        attention(params, op);
    } else {
        return ggml_cpu_extra_compute_forward_upstream(params, op);
    }
    return true;
}

bool ggml_cpu_extra_work_size(int threads, const ggml_tensor *op, size_t *size) {
    if (!kernels() || !is_product(op)) return ggml_cpu_extra_work_size_upstream(threads, op, size);
    *size = packed_bytes(op->src[1]->ne[1], op->src[1]->ne[0]);
    return true;
}

// The name of the set in use, or null.
extern "C" const char *gloss_kernels_name() { return kernels() ? kernels()->name : nullptr; }

// See Kernels::spin.
extern "C" int64_t gloss_kernels_spin(int64_t rounds) { return widest("")->spin(rounds); }
