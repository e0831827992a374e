.DEFAULT_GOAL := build
PREFIX ?= /usr/local
LIB ?= lib/gloss
CLANG_FORMAT ?= clang-format-14
GO_TAGS := -tags ORT

# Tests and benchmarks run from temporary folders, away from the libraries.
WITH_LIB := GLOSS_LIB="$$(cd $(LIB) && pwd)"

.PHONY: build tools demo install test test-kernels test-long fuzz bench lint clean

build: native
	@echo "Building bin/gloss (about five minutes, the first time)"
	@go build $(GO_TAGS) -o bin/gloss ./cmd/gloss

include third_party/native.mk third_party/dist.mk

tools:
	@PYTHON='$(PYTHON)' sh third_party/check-tools.sh

demo: tools
	@sh examples/demo.sh check
	@$(MAKE) --no-print-directory build
	@sh examples/demo.sh

ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
install: build
	mkdir -p '$(ROOT)/bin' '$(ROOT)/lib'
	rm -rf '$(ROOT)/lib/gloss.new' && cp -RP $(LIB) '$(ROOT)/lib/gloss.new'
	rm -rf '$(ROOT)/lib/gloss' && mv '$(ROOT)/lib/gloss.new' '$(ROOT)/lib/gloss'
	install bin/gloss '$(ROOT)/bin/gloss'

# Packages that load real models go one at a time, since a model's threads want
# all the cores. Vetting is left to lint.
PACKAGES = go list $(GO_TAGS) -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./...
GO_TEST = $(WITH_LIB) go test -vet=off -timeout 25m
test: build test-kernels
	bin/gloss models pull --profile tiny
	$(GO_TEST) $(GO_TAGS) $$($(PACKAGES) | awk '!/ .*realtest/ {print $$1}')
	$(GO_TEST) $(GO_TAGS) -p 1 $$($(PACKAGES) | awk '/ .*realtest/ {print $$1}')
	$(GO_TEST) -run WithoutONNX ./engine
	@command -v tesseract >/dev/null || echo "skipped: reading scans, since Tesseract is not installed"
	@command -v soffice >/dev/null || command -v libreoffice >/dev/null || echo "skipped: reading .doc, .xls, .ppt and .rtf, since LibreOffice is not installed"
	@command -v age >/dev/null || echo "skipped: opening a pack with the program age, since it is not installed"
	@[ "$$(uname -s) $$(id -u)" = "Linux 0" ] || echo "skipped: full and read-only disks, since only root on Linux can mount one"
	@command -v chromium >/dev/null || echo "skipped: the page, since Chromium is not installed"
	@echo "skipped: the tests on the default and multilingual models, which 'make test-long' runs"

test-kernels: native
	@if [ -f $(LIB)/libggml-cpu-haswell.so ]; then \
		$(CMAKE) --build $(BACKENDS) --parallel $(JOBS) --target kernels-test -- --silent && \
		$(BACKENDS)/out/kernels-test $(BACKENDS)/out/libggml-cpu-haswell.so; \
	else echo "skipped: Gloss's own kernels are for x86"; fi

# The tests on the default and multilingual models, the race detector, the
# releases and, where there is a GPU, its check.
test-long: build fuzz
	$(WITH_LIB) GLOSS_TEST_LONG=1 go test $(GO_TAGS) -p 1 -timeout 60m -run Long ./...
	$(WITH_LIB) go test $(GO_TAGS) -p 1 -timeout 60m -race ./...
	$(WITH_LIB) GLOSS_TEST_LONG=1 go test $(GO_TAGS) -timeout 60m -race -run LongLoad ./cmd/gloss
	@if [ "$$(uname -sm)" = "Linux x86_64" ]; then $(MAKE) --no-print-directory test-dist; else echo "skipped: the releases are tried on Linux x86-64"; fi
	@if nvidia-smi -L >/dev/null 2>&1; then $(MAKE) gpu-check; else echo "skipped: gpu-check needs an NVIDIA GPU"; fi

# Each fuzz target, for a while. `make test` runs only their seeds.
FUZZTIME ?= 20s
fuzz: native
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=: read -r file target; do \
		$(WITH_LIB) go test $(GO_TAGS) "./$$(dirname "$$file")" -run - -fuzz "^$${target#func }$$" -fuzztime $(FUZZTIME) || exit; done

# Gloss against Ollama; docs/performance.md has the variables.
DOCUMENTS ?= examples/documents
QUESTIONS ?= examples/questions.jsonl
bench: build
	@sh bench/ollama.sh '$(DOCUMENTS)' '$(QUESTIONS)' $(BENCH)

lint:
	@unformatted=$$(git ls-files -co --exclude-standard '*.go' | xargs gofmt -l); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet $(GO_TAGS) ./...
	go vet ./...
	go tool staticcheck $(GO_TAGS) ./...
	cd cmd/gloss/internal/server && npx --yes --package typescript@7.1.2 tsc && npx --yes @biomejs/biome@2.6.12 check --error-on-warnings
	shellcheck .ci/run */*.sh
	$(CLANG_FORMAT) --dry-run --Werror kernels/gemm/*.cpp kernels/gemm/*.h kernels/llama/internal/capi/*.[ch]

clean:
	rm -rf bin build dist lib
