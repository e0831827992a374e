#!/bin/sh
# Runs `gloss bench` against Ollama, which is served Gloss's own GGUF file, on
# loopback, with the same threads. `make bench` calls it.
#
# usage: ollama.sh DOCUMENTS QUESTIONS [flags of gloss bench]
set -eu
documents=$1 questions=$2
shift 2
work=$PWD/build/peer
ollama=$work/env/bin/ollama
: "${PROFILE:=default}" "${THREADS:=2}" "${PYTHON:=python3}"
export GLOSS_INDEX="${INDEX:-$work/index-$(echo "$documents" | cksum | cut -d ' ' -f 1)}"

if [ ! -x "$ollama" ]; then
	conda=$(command -v micromamba || command -v mamba || command -v conda) || {
		echo "make bench installs Ollama from conda-forge, and needs micromamba, mamba or conda on the PATH." >&2
		exit 1
	}
	"$conda" create --quiet --yes --prefix "$work/env" --override-channels --channel conda-forge 'ollama=0.17.7=cpu*' >&2
fi

bin/gloss add "$documents" >&2
gguf=$(bin/gloss --profile "$PROFILE" --json models pull |
	"$PYTHON" -c 'import json, sys; print(*(m["path"] for m in json.load(sys.stdin)["models"] if m["role"] == "generator"))')

port=$("$PYTHON" -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
export OLLAMA_HOST="127.0.0.1:$port"
HOME=$work OLLAMA_MODELS=$work/models OLLAMA_KEEP_ALIVE=-1 OLLAMA_NO_CLOUD=1 "$ollama" serve >"$work/ollama.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
trap 'exit 1' INT TERM
tries=0
until "$ollama" list >/dev/null 2>&1; do
	[ $((tries += 1)) -lt 60 ] || { echo "Ollama did not start: see $work/ollama.log" >&2; exit 1; }
	sleep 1
done

# The template renders what Gloss's own does, so that both read the same tokens.
thought=
[ "$PROFILE" != default ] || thought='<think>

</think>
'
cat >"$work/Modelfile" <<EOF
FROM $gguf
PARAMETER num_thread $THREADS
PARAMETER num_ctx 4096
PARAMETER num_gpu 0
PARAMETER repeat_penalty 1
TEMPLATE """{{ range \$i, \$m := .Messages }}{{ \$last := eq (len (slice \$.Messages \$i)) 1 }}<|im_start|>{{ .Role }}
{{ if eq .Role "assistant" }}$thought{{ .Content }}{{ if not \$last }}<|im_end|>
{{ end }}{{ else }}{{ .Content }}<|im_end|>
{{ if \$last }}<|im_start|>assistant
$thought{{ end }}{{ end }}{{ end }}"""
EOF
"$ollama" create peer --file "$work/Modelfile" >/dev/null 2>"$work/create.log" || { cat "$work/create.log" >&2; exit 1; }

bin/gloss --profile "$PROFILE" --threads "$THREADS" --device cpu bench "$questions" --peer "http://$OLLAMA_HOST/v1#peer" "$@"
