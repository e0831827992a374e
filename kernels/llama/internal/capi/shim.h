// What Go cannot do by itself: be a C callback cheaply, or call a C function
// pointer.
#pragma once
#include <stdlib.h>
#include "types.h"
#include "functions.h"

// A flag is an int in C memory. Once it is raised, the callbacks stop the load
// or the decode that they were given to.
void gloss_flag_set(int *flag, int value);
bool gloss_flag_raised(void *flag);
bool gloss_load_goes_on(float progress, void *flag);

void gloss_capture_log(void);
// Captures the log of the ggml copy that the backend libraries link to.
// Returns dlopen's error, or NULL.
const char *gloss_capture_log_of(const char *library);
// How well a backend library suits this CPU; 0 if it cannot run here.
int gloss_backend_score(const char *library);
// Call the functions of kernels/gemm/hook.cpp in a loaded backend library. They
// return NULL and 0 if it has none.
const char *gloss_call_kernels_name(const char *library);
int64_t gloss_call_kernels_spin(const char *library, int64_t rounds);

ggml_threadpool_t gloss_threadpool_new(int threads);
void gloss_threadpool_free(ggml_threadpool_t pool);
