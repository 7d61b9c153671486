#!/usr/bin/env zsh
# Types LINE and a tab into a fresh zsh that has the completions of FOLDER, and prints the result.
# Usage: complete.zsh FOLDER LINE
zmodload zsh/zpty
export COMPLETIONS=$1
zpty shell zsh -f -i
zpty -w shell 'fpath=($COMPLETIONS $fpath); autoload compinit; compinit -u -D'
zpty -w shell 'show() { print -r -- "<""line>$BUFFER<""/line>"; exit }; zle -N show'
zpty -w shell 'bindkey -e; bindkey "^T" show; print "rea""dy"'
zpty -r shell said '*ready*'
zpty -w -n shell "$2"$'\t\C-T'
zpty -r shell said '*</line>*'
print -r -- ${${said##*<line>}%%</line>*}
