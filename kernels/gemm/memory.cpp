// Asks for huge pages for the repacked weights. With small ones, page faults are
// most of the time that a model takes to load.
#include <sys/mman.h>

#include <cstdint>

#include "ggml-backend.h"

// The build has repack.cpp call this in place of ggml_backend_buft_alloc_buffer.
extern "C" ggml_backend_buffer_t gloss_alloc_weights(ggml_backend_buffer_type_t type, size_t size) {
    ggml_backend_buffer_t buffer = ggml_backend_buft_alloc_buffer(type, size);
#ifdef MADV_HUGEPAGE
    constexpr uintptr_t huge = 2 << 20;
    if (buffer && size > 2 * huge) {
        uintptr_t base = (uintptr_t)ggml_backend_buffer_get_base(buffer), start = (base + huge - 1) / huge * huge;
        madvise((void *)start, (base + size - start) / huge * huge, MADV_HUGEPAGE);
    }
#endif
    return buffer;
}
