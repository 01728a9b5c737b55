# Ansible's locale_gen module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

list=/etc/locale.gen

# `locale -a` spells en_US.UTF-8 as en_US.utf8.
plain() {
  tr -d - | tr '[:upper:]' '[:lower:]'
}

has_locale() {
  found=absent
  ! locale -a | plain | grep -qxF -- "$(printf %s "$name" | plain)" || found=present
  [ "$found" = "${state:-present}" ]
}

make_locale() {
  set -e
  if [ -d /var/lib/locales/supported.d ] && [ "$state" != absent ]; then
    # Ubuntu's takes a name, and notes it itself.
    locale-gen "$name"
    return
  fi
  edited=$(awk '
    { entry = $0; sub(/^#?[ \t]*/, "", entry) }
    index(entry, ENVIRON["name"] " ") == 1 { $0 = (ENVIRON["state"] == "absent" ? "# " : "") entry; found = 1 }
    { print }
    END { if (!found) { print FILENAME " does not list " ENVIRON["name"] >"/dev/stderr"; exit 1 } }' $list)
  cp -p $list $list.drover-new
  printf '%s\n' "$edited" >$list.drover-new
  mv $list.drover-new $list
  locale-gen
}
