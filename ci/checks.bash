# shellcheck shell=bash
# What the scripts that build and try verify share: a scratch folder, and checks that stop
# the script at the first failure, showing the output of the command concerned.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
output=$scratch/output
passed=0

fail() {
  cat "$output"
  printf 'FAILED  %s\n%s passed, 1 failed\n' "$1" "$passed"
  exit 1
}

# expect STATUS WHAT COMMAND...: keeps what the command printed in the file $output.
expect() {
  local status=0 started=$SECONDS
  "${@:3}" >"$output" 2>&1 </dev/null || status=$?
  ((status == $1)) || fail "$2: the exit code is $status, not $1"
  echo "ok      $2 ($((SECONDS - started)) s)"
  passed=$((passed + 1))
}

# output_has TEXT...: runs of white space count as one space, since CMake and Catch2 wrap lines.
output_has() {
  local text flowed
  flowed=$(tr -s '[:space:]' ' ' <"$output")
  for text; do
    [[ $flowed == *"$text"* ]] || fail "the output lacks '$text'"
  done
}

output_lacks() {
  ! grep -qE -- "$1" "$output" || fail "the output matches '$1'"
}

# output_satisfies JQ-FILTER
output_satisfies() {
  jq --exit-status "$1" "$output" >/dev/null || fail "the report does not satisfy: $1"
}

summarise() { echo "$passed passed, 0 failed"; }
