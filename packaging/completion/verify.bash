# shellcheck shell=bash
# Completes verify in bash. Where there is no candidate, bash offers files.
_atomverify_complete() {
  local program candidates
  program=$(type -P -- "${1/#\~/$HOME}") || return
  program=$(readlink -f -- "$program")
  candidates=${program%/*}/../lib/atomverify/completion-candidates
  [[ -x $candidates ]] || return
  mapfile -t COMPREPLY < <("$candidates" "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _atomverify_complete verify
