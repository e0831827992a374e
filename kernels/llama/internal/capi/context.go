package capi

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"unsafe"
)

// ContextParams sizes a Context.
type ContextParams struct{ Cells, Batch, Sequences, Threads int }

// Context is a model's unified KV cache and the threads that fill it. One
// goroutine at a time may use it.
type Context struct {
	p      *C.struct_llama_context
	memory C.llama_memory_t
	pool   C.ggml_threadpool_t
	batch  C.struct_llama_batch
	abort  flag
	vocab  int
	lora   *C.struct_llama_adapter_lora
}

// NewContext allocates the cache.
func (m *Model) NewContext(cp ContextParams) (*Context, error) {
	c := &Context{abort: newFlag(), vocab: m.VocabSize()}
	params := C.llama_context_default_params()
	params.n_ctx = C.uint32_t(cp.Cells)
	params.n_batch, params.n_ubatch = C.uint32_t(cp.Batch), C.uint32_t(cp.Batch)
	params.n_seq_max = C.uint32_t(cp.Sequences)
	params.n_threads, params.n_threads_batch = C.int32_t(cp.Threads), C.int32_t(cp.Threads)
	params.kv_unified, params.swa_full, params.no_perf = true, true, true
	params.abort_callback, params.abort_callback_data = (*[0]byte)(C.gloss_flag_raised), c.abort.p

	problems := problemsOf(func() { c.p = C.llama_init_from_model(m.p, params) })
	if c.p == nil {
		c.abort.free()
		return nil, errors.New(cause(problems))
	}
	c.memory = C.llama_get_memory(c.p)
	c.batch = C.llama_batch_init(C.int32_t(cp.Batch), 0, C.int32_t(cp.Sequences))
	c.pool = C.gloss_threadpool_new(C.int(cp.Threads))
	C.llama_attach_threadpool(c.p, c.pool, c.pool)
	if c.memory == nil {
		c.Free()
		return nil, errors.New("the model has no KV cache, so it cannot write text")
	}
	return c, nil
}

// Adapt applies a GGUF LoRA file to all that this context computes. It may be called
// once, before the first Decode.
func (c *Context) Adapt(m *Model, path string) error {
	cpath, free := cString(path)
	defer free()
	if problems := problemsOf(func() { c.lora = C.llama_adapter_lora_init(m.p, cpath) }); c.lora == nil {
		return errors.New(cause(problems))
	}
	C.llama_set_adapter_lora(c.p, c.lora, 1)
	return nil
}

// Free releases the cache and stops the threads.
func (c *Context) Free() {
	C.llama_free(c.p)
	C.llama_adapter_lora_free(c.lora)
	C.gloss_threadpool_free(c.pool)
	C.llama_batch_free(c.batch)
	c.abort.free()
}

// Add puts a token of the given sequences into the next batch, which must have
// room for it.
func (c *Context) Add(token int32, pos int, seqs []int32, logits bool) {
	b, i := &c.batch, int(c.batch.n_tokens)
	b.n_tokens++
	unsafe.Slice(b.token, i+1)[i] = C.int32_t(token)
	unsafe.Slice(b.pos, i+1)[i] = C.int32_t(pos)
	unsafe.Slice(b.n_seq_id, i+1)[i] = C.int32_t(len(seqs))
	copy(unsafe.Slice((*int32)(unsafe.Slice(b.seq_id, i+1)[i]), len(seqs)), seqs)
	unsafe.Slice((*bool)(unsafe.Pointer(b.logits)), i+1)[i] = logits
}

// Decode computes the batch and empties it. If ctx ends, it stops between two
// operations. After any error the caller drops the batch's cells.
func (c *Context) Decode(ctx context.Context) error {
	var code C.int32_t
	c.abort.during(ctx, func() { code = C.llama_decode(c.p, c.batch) })
	c.batch.n_tokens = 0
	switch {
	case code == 0:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case code == 1:
		return errors.New("the KV cache is full")
	default:
		return fmt.Errorf("llama.cpp could not compute a batch (code %d); the machine may be out of memory", code)
	}
}

// Logits returns the logits of the last batch's i'th token. They are valid
// until the next Decode.
func (c *Context) Logits(i int) []float32 {
	return unsafe.Slice((*float32)(C.llama_get_logits_ith(c.p, C.int32_t(i))), c.vocab)
}

// Fork makes the empty sequence to share the first n cells of from.
func (c *Context) Fork(from, to int32, n int) {
	C.llama_memory_seq_cp(c.memory, C.int32_t(from), C.int32_t(to), 0, C.int32_t(n))
}

// Truncate keeps the first n cells of a sequence.
func (c *Context) Truncate(seq int32, n int) {
	C.llama_memory_seq_rm(c.memory, C.int32_t(seq), C.int32_t(n), -1)
}

// Save returns the cells of a sequence as bytes.
func (c *Context) Save(seq int32) []byte {
	state := make([]byte, C.llama_state_seq_get_size(c.p, C.int32_t(seq)))
	return state[:C.llama_state_seq_get_data(c.p, (*C.uint8_t)(&state[0]), C.size_t(len(state)), C.int32_t(seq))]
}

// Restore fills an empty sequence with what Save returned for the same model
// and build, and reports whether that worked.
func (c *Context) Restore(seq int32, state []byte) bool {
	return len(state) > 0 && C.llama_state_seq_set_data(c.p, (*C.uint8_t)(&state[0]), C.size_t(len(state)), C.int32_t(seq)) > 0
}
