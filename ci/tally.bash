# shellcheck shell=bash
# What ci/check-subjects and ci/check-corpus share: they count runs of verify as right, wrong or
# skipped, and end in one summary.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034
verify=${VERIFY:-$root/build/bin/verify}
declare -A count=([right]=0 [wrong]=0 [skipped]=0)
runs=

# is_wanted ITEM LIST: an empty list wants everything.
is_wanted() { [[ ,${2:-$1}, == *,$1,* ]]; }

# tally OUTCOME TEXT JSON-MEMBERS
tally() {
  count[$1]=$((count[$1] + 1))
  printf '%-7s %s\n' "${1/wrong/WRONG}" "$2"
  runs+="${runs:+,}"$'\n'"  {$3, \"outcome\": \"$1\"}"
}

# Writes $REPORTS/summary.json. Exits with 1 if a run was wrong, and with 77 if all were skipped.
conclude() {
  if [[ -n ${REPORTS:-} ]]; then
    printf '{"right": %s, "wrong": %s, "skipped": %s, "runs": [%s\n]}\n' \
      "${count[right]}" "${count[wrong]}" "${count[skipped]}" "$runs" >"$REPORTS/.summary" &&
      mv "$REPORTS/.summary" "$REPORTS/summary.json" || exit 2
  fi
  echo "${count[right]} passed, ${count[wrong]} failed, ${count[skipped]} skipped"
  [[ -n $runs ]] || { echo "error: no row has those backends and names" >&2; exit 2; }
  ((count[wrong] == 0)) || exit 1
  ((count[right] > 0)) || exit 77
}
