# shellcheck shell=bash
# Completes lockstep's commands and flags from their own help, and otherwise files.
_lockstep() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
  elif [[ ${COMP_WORDS[1]} == cache ]]; then
    choices=clear
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-[-[:alnum:]_]+).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _lockstep lockstep
