#include "shim.h"

#include <dlfcn.h>

#include "_cgo_export.h"

void gloss_flag_set(int *flag, int value) { __atomic_store_n(flag, value, __ATOMIC_RELAXED); }

bool gloss_flag_raised(void *flag) { return __atomic_load_n((int *)flag, __ATOMIC_RELAXED); }

bool gloss_load_goes_on(float progress, void *flag) { return !gloss_flag_raised(flag); }

static void forward_log(enum ggml_log_level level, const char *text, void *unused) { glossLog(level, (char *)text); }

void gloss_capture_log(void) { llama_log_set(forward_log, NULL); }

const char *gloss_capture_log_of(const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    void (*set)(ggml_log_callback, void *) = handle ? dlsym(handle, "ggml_log_set") : NULL;
    if (!set) return dlerror();
    set(forward_log, NULL);
    return NULL;
}

int gloss_backend_score(const char *library) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle) return 0;
    int (*score)(void) = dlsym(handle, "ggml_backend_score");
    int result = score ? score() : 0;
    dlclose(handle);
    return result;
}

static void *loaded_function(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
    return handle ? dlsym(handle, name) : NULL;
}

const char *gloss_call_kernels_name(const char *library) {
    const char *(*name)(void) = loaded_function(library, "gloss_kernels_name");
    return name ? name() : NULL;
}

int64_t gloss_call_kernels_spin(const char *library, int64_t rounds) {
    int64_t (*spin)(int64_t) = loaded_function(library, "gloss_kernels_spin");
    return spin ? spin(rounds) : 0;
}

// A pool runs the kernels of the backend that made it, so it must come from
// the backend in use and not from the executable's own copy.
static void *cpu_function(const char *name) {
    ggml_backend_dev_t cpu = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
    return ggml_backend_reg_get_proc_address(ggml_backend_dev_backend_reg(cpu), name);
}

ggml_threadpool_t gloss_threadpool_new(int threads) {
    ggml_threadpool_t (*create)(struct ggml_threadpool_params *) = cpu_function("ggml_threadpool_new");
    struct ggml_threadpool_params params = ggml_threadpool_params_default(threads);
    params.poll = 5;  // long enough to span two steps, short enough to leave the cores to the encoders
    return create(&params);
}

void gloss_threadpool_free(ggml_threadpool_t pool) {
    void (*release)(ggml_threadpool_t) = cpu_function("ggml_threadpool_free");
    release(pool);
}
