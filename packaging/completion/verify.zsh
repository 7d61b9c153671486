#compdef verify
# Completes verify in zsh. Where there is no candidate, it offers files.
local program=${${(Q)words[1]}/#\~/$HOME}
local candidates=${program:c:A:h:h}/lib/atomverify/completion-candidates
local -a choices

[[ -x $candidates ]] && choices=(${(f)"$($candidates "${(@)words[2,CURRENT-1]}" "$PREFIX")"})
if (($#choices)); then
  compadd -a choices
else
  _files
fi
