# Bash completion for umber and umber-dxc. It reads --help and `umber inspect` as it goes, so it
# knows every flag and every installed plugin. The helpers share the local variables of _umber.

_umber_ask () {
  "$program" "$@" 2> /dev/null
}

# Offers the lines of its input, which are never expanded.
_umber_offer () {
  local word
  while read -r word; do
    [[ $word == "$cur"* ]] && COMPREPLY+=("$word")
  done
  [[ ${COMPREPLY[0]-} != *[=.] ]] || compopt -o nospace
}

# The names of what `umber inspect` lists, of the kinds that match $1, each followed by $2.
_umber_features () {
  _umber_ask inspect | awk -v kinds="^($1)\$" -v after="${2-}" '$1 ~ kinds { print $2 after }'
}

_umber_flags () {
  sed '/^Refused:/,$d' <<< "$help" | tr ' [' '\n' | grep -oE -- '^--?[A-Za-z][A-Za-z0-9_=-]*'
}

# What the help calls the value of the flag $1, if it has one. `umber run` refers to compile's.
_umber_placeholder () {
  local alias='(, --[a-z]+)?'
  [[ $1 =~ ^-[A-Za-z0-9_-]+$ && $help == *"$1"* ]] || return
  { echo "$help"; _umber_ask compile --help; } |
    sed -nE "s/.*[ ,] $1$alias ([^ ]+)(  .*| [A-Z]\\b.*)?$/\\2/p"
}

# FEATURE.KEY=VALUE, a part at a time.
_umber_setting () {
  local feature=${cur%%.*} key=${cur#*.}

  if [[ $cur != *.* ]]; then
    _umber_offer < <(_umber_features 'frontend|pass|backend|serializer' .)
  elif [[ $key != *=* ]]; then
    _umber_offer < <(_umber_ask inspect -- "$feature" |
      awk -F '[ :]+' -v feature="$feature" '/^  [^ ]/ { print feature "." $2 "=" }')
  else
    cur=${key#*=}
    _umber_offer < <(_umber_ask inspect -- "$feature" | awk -v key="${key%%=*}:" '
      $1 == key && $2 ~ /^boolean/ { print "true\nfalse" }
      $1 == key && $3 == "of" { sub(/.* of /, ""); sub(/;.*/, ""); gsub(/, /, "\n"); print }')
  fi
}

# Fails unless the flag $1 has a value.
_umber_value () {
  local placeholder
  placeholder=$(_umber_placeholder "$1")

  case $1:$placeholder in
    *:) return 1 ;;
    -T:*) _umber_offer < <(printf '%s\n' {vs,hs,ds,gs,ps,cs,as,ms,lib}_6_{0..10}) ;;
    --target:*) _umber_offer < <(_umber_features 'backend|serializer') ;;
    --set:*) _umber_setting ;;
    --pipeline:*)
      _umber_offer < <(_umber_features pipeline)
      [[ -n $cur && ${#COMPREPLY[@]} -gt 0 ]] || _filedir json
      ;;
    *:[a-z]*) _umber_offer <<< "${placeholder//|/$'\n'}" ;;
    *DIR) _filedir -d ;;
    *=FILE | *=OUT) [[ $cur != *=* ]] || { cur=${cur#*=}; _filedir; } ;;
    *FILE* | *OUT* | *PATH | *REPORT* | *:X) _filedir ;;
  esac
  return 0
}

_umber () {
  local cur prev words cword program command help
  _init_completion -n = || return

  program=${words[0]/#\~\//$HOME/}
  command=${words[1]}
  if [[ $program == *-dxc ]]; then
    program=${program%-dxc} command=dxc
  elif ((cword == 1)); then
    _umber_offer < <(_umber_ask --help | grep -oE -- '^  [a-z-]+|--[a-z]+')
    return
  fi
  help=$(_umber_ask "$command" --help)

  if [[ $cur == --*=* ]]; then
    prev=${cur%%=*} cur=${cur#*=}
    _umber_value "$prev" || _filedir
  elif _umber_value "$prev"; then
    return
  elif [[ $cur == -* ]]; then
    _umber_offer < <(_umber_flags; echo --help)
  else
    case $command in
      inspect) _umber_offer < <(_umber_features '.*') ;;
      check-backend) _umber_offer < <(_umber_features backend) ;;
      batch | stats) _filedir json ;;
      compile | dxc | run) _filedir ;;
    esac
  fi
}

complete -F _umber umber umber-dxc
