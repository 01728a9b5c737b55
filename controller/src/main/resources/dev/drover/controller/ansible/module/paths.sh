# Ansible's file module with recurse, and its copy module with remote_src. Their arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# With five digits, chmod also clears a directory's set-group-ID bit.
[ -z "$mode" ] || mode=$(printf %05o "0${mode#0o}") || exit

# Whether all that `find "$@"` finds has the owners and the mode.
has_attributes() {
  other=$(find "$@" \( -false ${owner:+-o ! -user "$owner"} ${group:+-o ! -group "$group"} \
    ${mode:+-o ! -type l ! -perm "$mode"} \) -print -quit) && [ -z "$other" ]
}

# Gives them to $target. Its arguments are options of chown and chmod.
set_attributes() {
  [ -z "$owner$group" ] || chown "$@" "$owner${group:+:$group}" "$target"
  [ -z "$mode" ] || chmod "$@" "$mode" "$target"
}

has_tree() {
  has_attributes "$path/"
}

make_tree() {
  set -e
  target=$path/
  set_attributes -R --
}

find_target() {
  target=$dest
  case $dest in
    */) target=$dest${src##*/} ;;
    *) [ ! -d "$dest" ] || target=$dest/${src##*/} ;;
  esac
}

has_copy() {
  find_target
  if [ "$force" = false ]; then
    [ -e "$target" ]
  else
    [ ! -L "$target" ] && cmp -s -- "$src" "$target" && has_attributes "$target"
  fi
}

make_copy() {
  set -e
  [ -f "$src" ] || { echo "$src is not a file" >&2 && exit 1; }
  find_target
  final=$target
  mkdir -p -- "${final%/*}/"
  target=$(mktemp -- "${final%/*}/.drover-XXXXXX")
  trap 'rm -f -- "$target"' EXIT
  cat -- "$src" >"$target"
  if [ -f "$final" ] && [ ! -L "$final" ]; then
    chown --reference="$final" -- "$target"
    : "${mode:=$(stat -c %a -- "$final")}"
  fi
  : "${mode:=644}"
  set_attributes --
  sync -- "$target"
  mv -fT -- "$target" "$final"
}
