#!/bin/sh
# Fetches the default models, indexes the sample documents into an index of their
# own, and asks two questions. With "check", it only looks at the disk.
set -eu

if [ "${1:-}" = check ]; then
	# The exact check is `gloss models pull`'s, but that comes after a long build.
	case $(uname -s) in
	Darwin) cache=$HOME/Library/Caches ;;
	*) cache=${XDG_CACHE_HOME:-$HOME/.cache} ;;
	esac
	store=${GLOSS_MODELS:-$cache/gloss/models}
	[ -d "$store/smollm3-3b" ] && exit
	echo "The demo downloads 7.0 GB of models into $store, needs 10 GB there meanwhile, and keeps 3.0 GB."
	existing=$store
	while [ ! -d "$existing" ]; do existing=$(dirname "$existing"); done
	free_mb=$(($(df -Pk "$existing" | awk 'NR == 2 { print $4 }') / 1024))
	if [ "$free_mb" -lt 10000 ] && [ ! -d "$store/incoming/smollm3-3b" ]; then
		echo "Only $free_mb MB is free there. Make room, or set GLOSS_MODELS to a folder on another disk." >&2
		exit 1
	fi
	exit
fi

export GLOSS_INDEX=build/demo-index
ask() {
	printf '\n$ bin/gloss ask "%s"\n' "$1"
	bin/gloss ask "$1"
}
bin/gloss models pull >/dev/null
printf '\n$ bin/gloss add examples/documents\n'
bin/gloss add examples/documents
ask "Who services the pump that waters the north greenhouse?"
ask "Which company insures the delivery van?"
printf '\nNow try your own documents:\n  bin/gloss ask --from ~/Documents "Your question"\n'
