// The functions of llama.h and ggml.h that Gloss calls. layout_test.go compiles
// this file after the real headers, where a wrong prototype is an error.
#pragma once

void llama_backend_init(void);
void llama_log_set(ggml_log_callback, void *);

ggml_backend_reg_t ggml_backend_load(const char *);
void *ggml_backend_reg_get_proc_address(ggml_backend_reg_t, const char *);
size_t ggml_backend_dev_count(void);
ggml_backend_dev_t ggml_backend_dev_get(size_t);
ggml_backend_dev_t ggml_backend_dev_by_type(enum ggml_backend_dev_type);
ggml_backend_reg_t ggml_backend_dev_backend_reg(ggml_backend_dev_t);
enum ggml_backend_dev_type ggml_backend_dev_type(ggml_backend_dev_t);
const char *ggml_backend_dev_name(ggml_backend_dev_t);
const char *ggml_backend_dev_description(ggml_backend_dev_t);
void ggml_backend_dev_memory(ggml_backend_dev_t, size_t *, size_t *);
struct ggml_threadpool_params ggml_threadpool_params_default(int);

int64_t ggml_blck_size(enum ggml_type);
size_t ggml_row_size(enum ggml_type, int64_t);
size_t ggml_quantize_chunk(enum ggml_type, const float *, void *, int64_t, int64_t, int64_t, const float *);

struct llama_model_params llama_model_default_params(void);
struct llama_model *llama_model_load_from_file(const char *, struct llama_model_params);
void llama_model_free(struct llama_model *);
int32_t llama_model_meta_val_str(const struct llama_model *, const char *, char *, size_t);
uint64_t llama_model_size(const struct llama_model *);
bool llama_model_has_encoder(const struct llama_model *);
bool llama_model_is_recurrent(const struct llama_model *);
bool llama_model_is_hybrid(const struct llama_model *);
bool llama_model_is_diffusion(const struct llama_model *);
const struct llama_vocab *llama_model_get_vocab(const struct llama_model *);

int32_t llama_vocab_n_tokens(const struct llama_vocab *);
int32_t llama_vocab_bos(const struct llama_vocab *);
bool llama_vocab_get_add_bos(const struct llama_vocab *);
bool llama_vocab_is_eog(const struct llama_vocab *, int32_t);
enum llama_token_attr llama_vocab_get_attr(const struct llama_vocab *, int32_t);
int32_t llama_tokenize(const struct llama_vocab *, const char *, int32_t, int32_t *, int32_t, bool, bool);
int32_t llama_token_to_piece(const struct llama_vocab *, int32_t, char *, int32_t, int32_t, bool);
int32_t llama_chat_apply_template(const char *, const struct llama_chat_message *, size_t, bool, char *, int32_t);

struct llama_context_params llama_context_default_params(void);
struct llama_context *llama_init_from_model(struct llama_model *, struct llama_context_params);
void llama_free(struct llama_context *);
void llama_attach_threadpool(struct llama_context *, ggml_threadpool_t, ggml_threadpool_t);
struct llama_batch llama_batch_init(int32_t, int32_t, int32_t);
void llama_batch_free(struct llama_batch);
int32_t llama_decode(struct llama_context *, struct llama_batch);
float *llama_get_logits_ith(struct llama_context *, int32_t);

struct llama_adapter_lora *llama_adapter_lora_init(struct llama_model *, const char *);
void llama_adapter_lora_free(struct llama_adapter_lora *);
int32_t llama_set_adapter_lora(struct llama_context *, struct llama_adapter_lora *, float);

llama_memory_t llama_get_memory(const struct llama_context *);
bool llama_memory_seq_rm(llama_memory_t, int32_t, int32_t, int32_t);
void llama_memory_seq_cp(llama_memory_t, int32_t, int32_t, int32_t, int32_t);
size_t llama_state_seq_get_size(struct llama_context *, int32_t);
size_t llama_state_seq_get_data(struct llama_context *, uint8_t *, size_t, int32_t);
size_t llama_state_seq_set_data(struct llama_context *, const uint8_t *, size_t, int32_t);
