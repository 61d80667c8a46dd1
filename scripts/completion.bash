# Bash completion for psdlab. It asks the program for its commands and options.

_psdlab() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} choices=
    if [ "$COMP_CWORD" -eq 1 ]; then
        choices=$("$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [ "${COMP_WORDS[COMP_CWORD - 1]}" = --method ]; then
        choices=$("$program" list | awk '$2 ~ /^([a-z]+\|)*(metric|sgd)(\|[a-z]+)*$/ { print $1 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _psdlab psdlab
