# Bash completion for msprof-parse. It asks the program's --help, so that the two cannot differ.

_msprof_parse_commands() {
    "$1" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# One line for each option: "-o, --out-dir=DIR  what it does".
_msprof_parse_options() {
    "$1" "$2" --help 2>/dev/null | sed -n '/^  -/{/^  [^ ]*$/N;s/\n//;s/^  //p;}'
}

# The values of an option, from its line. A choice ends in "a (default), b or c".
_msprof_parse_values() {
    local line=$1 word=$2 choices='(([a-z_]+, )*[a-z_]+) or ([a-z_]+) *$'
    while [[ $line =~ (.*[^ ])\ ?\([^\)]*\)(.*) ]]; do
        line=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
    done
    [[ $line =~ ^(-.,\ )?--[a-z-]+=([^ ]+) ]] || return 0
    case ${BASH_REMATCH[2]} in
    on) compgen -W on -- "$word" ;;
    DIR) compgen -d -- "$word" ;;
    PATH | PROF) compgen -d -- "$word"; compgen -f -- "$word" | grep -E '[.](tar([.][a-z2]+)?|tgz|txz|zip)$' ;;
    FILE) compgen -f -- "$word" ;;
    *) [[ $line =~ $choices ]] && compgen -W "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}" -- "$word" ;;
    esac
}

_msprof_parse() {
    local program=${1/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local commands options line
    commands=$(_msprof_parse_commands "$program")
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        options=$(_msprof_parse_options "$program" "${COMP_WORDS[1]}")
    else
        options=$(_msprof_parse_options "$program" export && _msprof_parse_options "$program" --export=on)
    fi

    # Bash splits --name=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    if [[ $before =~ ^-[a-z-]+$ ]] && line=$(grep -Em1 -- "^((-., )?$before=|$before, [^ ]*=)" <<<"$options") &&
        [[ $line != --analyze=* || ${COMP_WORDS[*]:COMP_CWORD-1:2} == *=* ]]; then
        mapfile -t COMPREPLY < <(_msprof_parse_values "$line" "$word")
        [[ ! $line =~ =(DIR|PATH|PROF|FILE) ]] || compopt -o filenames -o default 2>/dev/null
    elif [[ $word == -* ]]; then
        options=$(sed -E 's/^(-., )?(--[^ =]+=?).*/\2/' <<<"$options" | sort -u)
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
        [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
    else
        ((COMP_CWORD == 1)) || commands=
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word"; compgen -f -- "$word")
        compopt -o filenames -o default 2>/dev/null
    fi
    return 0
}

complete -F _msprof_parse msprof-parse
