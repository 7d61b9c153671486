#!/usr/bin/env bash
# Submits a campaign to Slurm: a job array with one shard a task, and a merge that waits for it.
# Usage: ci/slurm-array.sh SHARDS NEW-FOLDER [OPTIONS OF VERIFY]
# VERIFY names the executable, and CORES a shard's cores. sbatch itself reads SBATCH_PARTITION,
# SBATCH_ACCOUNT and SBATCH_TIMELIMIT. The nodes must share the folder and the working directory.
set -euo pipefail

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS NEW-FOLDER [OPTIONS OF VERIFY]" >&2
  exit 2
fi
shards=$1
folder=$2
shift 2
verify=$(command -v "${VERIFY:-verify}") || {
  echo "error: cannot find ${VERIFY:-verify}; set VERIFY to its path" >&2
  exit 2
}
verify=$(realpath -s -- "$verify")

# Slurm reads the path of a log as a pattern, and has no way to spell a backslash in one.
place=$(realpath -m -- "$folder")
logs=${place//%/%%}
if [[ $place == *\\* ]]; then
  echo "error: Slurm cannot write logs to $place, which has a backslash" >&2
  exit 2
fi

# Slurm would queue a job that fits no node, and it would wait for ever.
cores=${CORES:-4}
trial=$(sbatch --test-only --cpus-per-task "$cores" --wrap true 2>&1 </dev/null) || {
  printf '%s\nerror: Slurm cannot run a shard on %s cores; CORES sets that number\n' "$trial" "$cores" >&2
  exit 2
}

# In a used folder, an old report could stand in for a shard that never started.
mkdir -- "$folder" || exit 2

# Prints the id of a job that runs the script on standard input.
submit() { sbatch --parsable "$@" | cut -d ';' -f 1; }

array=$(
  submit --job-name atomverify --array "0-$((shards - 1))" --cpus-per-task "$cores" \
    --output "$logs/shard.%a.log" <<END
#!/usr/bin/env bash
exec ${verify@Q} ${*@Q} --shard auto --json ${place@Q}/report.json
END
) || {
  rmdir "$place"
  exit 2
}

# afterany, since a shard that finds a violation exits with 1, and a killed one leaves a report.
merge=$(
  submit --job-name atomverify-merge --dependency "afterany:$array" \
    --output "$logs/merged.log" <<END
#!/usr/bin/env bash
cd ${place@Q} && exec ${verify@Q} merge report.*.json --json merged.json --html merged.html
END
) || {
  echo "error: Slurm refused the merge. When job $array has ended, run verify merge on the reports in $folder" >&2
  exit 2
}

echo "Job $array runs the shards. Job $merge will leave the verdict in $folder/merged.log."
