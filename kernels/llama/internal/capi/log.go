package capi

// #include "shim.h"
import "C"

import (
	"io"
	"strings"
	"sync"
)

var log struct {
	sync.Mutex
	out      io.Writer
	problems *[]string // set while a call collects them
}

// collecting lets one call at a time own the log's problems.
var collecting sync.Mutex

// SetLog sends llama.cpp's log, which is the whole process's, to w. With nil,
// the default, it is dropped.
func SetLog(w io.Writer) {
	log.Lock()
	defer log.Unlock()
	log.out = w
}

//export glossLog
func glossLog(level C.int, text *C.char) {
	log.Lock()
	defer log.Unlock()
	line := C.GoString(text)
	if log.out != nil {
		io.WriteString(log.out, line)
	}
	if log.problems != nil && (level == C.GGML_LOG_LEVEL_ERROR || level == C.GGML_LOG_LEVEL_WARN && strings.Contains(line, "pre-tokenizer")) {
		*log.problems = append(*log.problems, strings.TrimSpace(line))
	}
}

// problemsOf runs call and returns the errors that llama.cpp logged meanwhile,
// since its functions give no reason for a failure. A warning about the
// pre-tokenizer counts as one: the model would run, and write nonsense.
func problemsOf(call func()) (problems []string) {
	collecting.Lock()
	defer collecting.Unlock()
	collect := func(into *[]string) {
		log.Lock()
		defer log.Unlock()
		log.problems = into
	}
	collect(&problems)
	defer collect(nil)
	call()
	return problems
}

// cause picks the first problem, which the later ones only repeat, without the
// name of the C function that logged it.
func cause(problems []string) string {
	if len(problems) == 0 {
		return "llama.cpp gave no reason"
	}
	if function, rest, ok := strings.Cut(problems[0], ": "); ok && !strings.Contains(function, " ") {
		return rest
	}
	return problems[0]
}
