//go:build ORT && !gloss_nostubs

package onnx

/*
// libtokenizers.a, beside this file, is an archive with no members.
#cgo LDFLAGS: -L${SRCDIR}

#include <stdlib.h>

// The symbols that github.com/daulet/tokenizers refers to. None is ever called.
#define STUB(name) __attribute__((weak)) void tokenizers_##name(void) { abort(); }
STUB(version)
STUB(version_1_23_0)
STUB(from_bytes)
STUB(from_bytes_with_truncation)
STUB(from_file)
STUB(from_tiktoken)
STUB(encode)
STUB(decode)
STUB(vocab_size)
STUB(free_tokenizer)
STUB(free_buffer)
STUB(free_string)
*/
import "C"
