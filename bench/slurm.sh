#!/bin/sh
# One shard of an evaluation, as a task of a Slurm job array:
#
#   sbatch --array=1-N bench/slurm.sh FOLDER QUESTIONS [FLAGS OF gloss eval...]
#
# The models, the index and FOLDER must be on storage that the nodes share.
#SBATCH --job-name=gloss-eval
#SBATCH --cpus-per-task=2
#SBATCH --mem=6G
#SBATCH --requeue
set -eu
folder=${1:?name a folder for the results}
shift
tasks=${SLURM_ARRAY_TASK_COUNT:?submit this with sbatch --array=1-N}
if [ "$SLURM_ARRAY_TASK_MIN" -gt 1 ] || [ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) -ne "$tasks" ]; then
	echo "Submit the whole array, as --array=1-N: shards that are finished cost nothing." >&2
	exit 2
fi
exec "${GLOSS:-gloss}" eval "$@" --offline --threads "$SLURM_CPUS_PER_TASK" \
	--shard "$SLURM_ARRAY_TASK_ID/$tasks" -o "$folder/shard-$SLURM_ARRAY_TASK_ID"
