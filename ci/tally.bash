# shellcheck shell=bash
# What ci/check-subjects, -corpus and -search share: they run verify, count each run as right, wrong
# or skipped, and end in one summary.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
verify=${VERIFY:-$root/build/bin/verify}
command -v jq >/dev/null || { echo "error: install jq, which reads the reports" >&2; exit 2; }
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT
reports=${REPORTS:-$scratch}
mkdir -p "$reports" && : >"$scratch/runs" || exit 2

# is_wanted ITEM LIST: an empty list wants everything.
is_wanted() { [[ ,${2:-$1}, == *,$1,* ]]; }

# run_verify REPORT-NAME ARGUMENT...; sets $status and $output.
run_verify() {
  report=$reports/$1.json
  rm -f "$report"
  output=$("$verify" "${@:2}" --json "$report" 2>&1 </dev/null)
  # shellcheck disable=SC2034
  status=$?
}

# result JQ-FILTER: of the last run.
result() { jq --raw-output --compact-output ".results[0] | $1" "$report"; }

# tally OUTCOME TEXT JSON-MEMBERS
tally() {
  printf '%-7s %s\n' "${1/wrong/WRONG}" "$2"
  [[ $1 != wrong ]] || echo "$output"
  echo "{$3, \"outcome\": \"$1\"}" >>"$scratch/runs"
}

# Writes summary.json. Exits with 1 if a run was wrong, and with 77 if all were skipped.
conclude() {
  local right wrong skipped
  jq --slurp 'def count(outcome): map(select(.outcome == outcome)) | length;
              {right: count("right"), wrong: count("wrong"), skipped: count("skipped"), runs: .}' \
    "$scratch/runs" >"$reports/.summary" && mv "$reports/.summary" "$reports/summary.json" || exit 2
  read -r right wrong skipped < <(jq -r '"\(.right) \(.wrong) \(.skipped)"' "$reports/summary.json")
  echo "$right passed, $wrong failed, $skipped skipped"
  ((right + wrong + skipped > 0)) || { echo "error: no row has those backends and names" >&2; exit 2; }
  ((wrong == 0)) || exit 1
  ((right > 0)) || exit 77
}
