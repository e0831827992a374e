// Compares every set of kernels that can run here with ggml's own, on random
// shapes. Usage: kernels-test path/to/libggml-cpu-haswell.so
#include "kernels.h"

#include <dlfcn.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "ggml-alloc.h"
#include "ggml-backend.h"
#include "ggml.h"

namespace gloss {
extern const Kernels emulated_avx512bw, emulated_avx512vnni;
}
using namespace gloss;

extern "C" void quantize_row_q8_K_ref(const float *, Q8K *, int64_t);

namespace {

std::mt19937 generator(1);
std::vector<const Kernels *> sets;
ggml_backend_t upstream;
ggml_backend_buffer_type_t repacked;
int passed, failed;

int between(int low, int high) { return std::uniform_int_distribution<>(low, high)(generator); }

std::vector<float> noise(size_t n, float deviation = 1) {
    std::normal_distribution<float> normal(0, deviation);
    std::vector<float> values(n);
    for (float &v : values) v = normal(generator);
    return values;
}

// Tensors, and the memory behind them.
struct Arena {
    ggml_context *ctx = ggml_init({1 << 20, nullptr, true});
    ggml_backend_buffer_t buffer = nullptr;
    void allocate(ggml_backend_buffer_type_t type) { buffer = ggml_backend_alloc_ctx_tensors_from_buft(ctx, type); }
    ~Arena() {
        ggml_backend_buffer_free(buffer);
        ggml_free(ctx);
    }
};

void fill(ggml_tensor *t, const std::vector<float> &values) {
    std::vector<char> bytes(ggml_nbytes(t));
    ggml_quantize_chunk(t->type, values.data(), bytes.data(), 0, ggml_nrows(t), t->ne[0], nullptr);
    ggml_backend_tensor_set(t, bytes.data(), 0, bytes.size());
}

void compute(Arena &arena, ggml_tensor *result) {
    ggml_cgraph *graph = ggml_new_graph(arena.ctx);
    ggml_build_forward_expand(graph, result);
    ggml_backend_graph_compute(upstream, graph);
}

// got has one float more than want, which must still be NaN.
void compare(const Kernels *set, const std::vector<float> &got, const ggml_tensor *want, double tolerance) {
    const float *expected = (const float *)want->data;
    double largest = 0;
    for (size_t i = 0; i + 1 < got.size(); i++) largest = std::fmax(largest, std::fabs(expected[i]));
    for (size_t i = 0; i < got.size(); i++) {
        if (i + 1 == got.size() ? !std::isnan(got[i]) : !(std::fabs(got[i] - expected[i]) <= tolerance * largest)) {
            printf("FAIL %s %s [%ld %ld %ld]: element %zu is %g\n", set->name, ggml_op_name(want->op), long(want->ne[0]),
                   long(want->ne[1]), long(want->ne[2]), i, got[i]);
            failed++;
            return;
        }
    }
    passed++;
}

void check_product(int rows, int columns, int tokens, bool extreme) {
    Arena weights, rest;
    ggml_tensor *w = ggml_new_tensor_2d(weights.ctx, GGML_TYPE_Q4_0, columns, rows);
    ggml_tensor *x = ggml_new_tensor_2d(rest.ctx, GGML_TYPE_F32, columns, tokens), *want = ggml_mul_mat(rest.ctx, w, x);
    weights.allocate(repacked);
    rest.allocate(ggml_backend_cpu_buffer_type());
    std::vector<float> ws = noise(size_t(rows) * columns), xs = noise(size_t(tokens) * columns);
    if (extreme) {  // the largest sums that a block can hold
        for (size_t i = 0; i < ws.size(); i++) ws[i] = i % 32 ? 1 : -1;
        for (size_t i = 0; i < xs.size(); i++) xs[i] = i / columns % 2 ? 1 : -1;
    }
    std::fill_n(xs.begin(), columns > 32 ? 32 : 0, 0.f);  // a block with no scale
    fill(w, ws);
    fill(x, xs);
    compute(rest, want);

    for (const Kernels *set : sets) {
        std::vector<float> got(size_t(rows) * tokens + 1, NAN);
        std::vector<char> packed(packed_bytes(tokens, columns));
        Product p = {(const Weights *)w->data, rows,       columns,      tokens,       xs.data(),
                     size_t(columns),          got.data(), size_t(rows), packed.data()};
        for (int t = 0; t < tokens; t++) set->pack(p, t);
        int cut = 8 * between(0, rows / 8);
        set->multiply(p, cut, rows);
        set->multiply(p, 0, cut);
        compare(set, got, want, 1e-5);
    }
}

void check_output(int rows, int columns, int tokens) {
    Arena arena;
    ggml_tensor *w = ggml_new_tensor_2d(arena.ctx, GGML_TYPE_Q6_K, columns, rows);
    ggml_tensor *x = ggml_new_tensor_2d(arena.ctx, GGML_TYPE_F32, columns, tokens), *want = ggml_mul_mat(arena.ctx, w, x);
    arena.allocate(ggml_backend_cpu_buffer_type());
    fill(w, noise(size_t(rows) * columns));
    fill(x, noise(size_t(tokens) * columns));
    compute(arena, want);
    std::vector<Q8K> quantised(tokens * columns / 256);
    quantize_row_q8_K_ref((const float *)x->data, quantised.data(), tokens * columns);

    for (const Kernels *set : sets) {
        std::vector<float> got(size_t(rows) * tokens + 1, NAN);
        set->output({(const Q6K *)w->data, columns, tokens, quantised.data(), got.data(), size_t(rows)}, 0, rows);
        compare(set, got, want, 1e-5);
    }
}

void check_attention(int tokens, int cells, int kv_heads, int group, int size) {
    Arena arena;
    const int heads = kv_heads * group;
    ggml_tensor *q = ggml_new_tensor_3d(arena.ctx, GGML_TYPE_F32, size, tokens, heads);
    ggml_tensor *k = ggml_new_tensor_3d(arena.ctx, GGML_TYPE_F16, size, cells, kv_heads), *v = ggml_dup_tensor(arena.ctx, k);
    ggml_tensor *mask = ggml_new_tensor_2d(arena.ctx, GGML_TYPE_F16, cells, tokens);
    const float scale = 1 / std::sqrt(float(size));
    // ggml sums fp16 values in fp16, so it gets the same numbers as fp32.
    ggml_tensor *want = ggml_flash_attn_ext(arena.ctx, q, ggml_cast(arena.ctx, k, GGML_TYPE_F32),
                                            ggml_cast(arena.ctx, v, GGML_TYPE_F32), mask, scale, 0, 0);
    arena.allocate(ggml_backend_cpu_buffer_type());
    fill(q, noise(ggml_nelements(q), between(1, 12)));
    fill(k, noise(ggml_nelements(k)));
    fill(v, noise(ggml_nelements(v)));
    std::vector<float> masks(size_t(cells) * tokens);
    for (int c = 0; c < cells; c++) {
        int kind = between(0, 2);  // seen by all, by none, or by some
        for (int t = 0; t < tokens; t++) masks[t * cells + c] = kind == 1 || (kind == 2 && between(0, 1)) ? -INFINITY : 0;
    }
    fill(mask, masks);
    compute(arena, want);

    for (const Kernels *set : sets) {
        std::vector<float> got(ggml_nelements(want) + 1, NAN);
        const size_t n = size;
        Attention a = {tokens,
                       cells,
                       heads,
                       kv_heads,
                       size,
                       scale,
                       (const float *)q->data,
                       n,
                       n * tokens,
                       (const uint16_t *)k->data,
                       n,
                       n * cells,
                       (const uint16_t *)v->data,
                       n,
                       n * cells,
                       (const uint16_t *)mask->data,
                       size_t(cells),
                       got.data()};
        for (int part = 0; part < set->attention_parts(a); part++) set->attend(a, part);
        compare(set, got, want, 1e-4);
    }
}

void use(const Kernels &set, bool runs_here, [[maybe_unused]] const Kernels *emulated) {
    if (runs_here || emulated) {
        sets.push_back(runs_here ? &set : emulated);
        printf("checking %s\n", sets.back()->name);
    } else {
        printf("skipped %s: this CPU lacks it, and SIMDe's headers were not installed at build time\n", set.name);
    }
}

}  // namespace

#ifdef EMULATE
#define EMULATED(name) &emulated_##name
#else
#define EMULATED(name) nullptr
#endif

int main(int argc, char **argv) {
    if (!__builtin_cpu_supports("avx2")) return puts("skipped: this CPU lacks AVX2") < 0;
    setenv("GLOSS_KERNELS", "upstream", 1);
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    if (!library) return fprintf(stderr, "usage: kernels-test path/to/libggml-cpu-haswell.so\n"), 2;
    ggml_backend_reg_t reg = ((ggml_backend_reg_t(*)())dlsym(library, "ggml_backend_init"))();
    ggml_backend_dev_t cpu = ggml_backend_reg_dev_get(reg, 0);
    upstream = ggml_backend_dev_init(cpu, nullptr);
    ((ggml_backend_set_n_threads_t)ggml_backend_reg_get_proc_address(reg, "ggml_backend_set_n_threads"))(upstream, 1);
    repacked =
        ((ggml_backend_dev_get_extra_bufts_t)ggml_backend_reg_get_proc_address(reg, "ggml_backend_dev_get_extra_bufts"))(cpu)[0];
    ggml_log_set([](ggml_log_level, const char *, void *) {}, nullptr);

    use(avx2, true, nullptr);
    use(avx512bw, __builtin_cpu_supports("avx512bw"), EMULATED(avx512bw));
    use(avx512vnni, __builtin_cpu_supports("avx512vnni"), EMULATED(avx512vnni));
    for (int tokens = 1; tokens <= 20; tokens++) {
        check_product(40, 64, tokens, true);
        check_output(between(8, 50), 256 * between(1, 5), tokens);
        for (int i = 0; i < 5; i++) check_product(8 * between(1, 20), 32 * between(1, 40), tokens, false);
    }
    for (int i = 0; i < 6; i++) check_product(8 * between(1, 12), 32 * between(1, 40), between(200, 600), false);
    for (int i = 0; i < 100; i++)
        check_attention(between(1, 20), between(1, 150), between(1, 3), between(1, 7), 8 * between(1, 32));
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
