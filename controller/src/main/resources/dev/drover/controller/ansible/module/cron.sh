# Ansible's cron module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

case $cron_file in
  '' | /*) ;;
  *) cron_file=/etc/cron.d/$cron_file ;;
esac

table() {
  if [ -z "$cron_file" ]; then
    # It ends with 1 for a user who has none yet.
    crontab ${user:+-u "$user"} -l 2>/dev/null || [ $? = 1 ]
  elif [ -e "$cron_file" ]; then
    cat "$cron_file"
  fi
}

entry() {
  if [ "$env" = true ]; then
    printf '%s="%s"' "$name" "$job"
    return
  fi
  [ "$disabled" != true ] || printf '#'
  if [ -n "$special_time" ]; then
    printf '@%s' "$special_time"
  else
    printf '%s %s %s %s %s' "${minute:-*}" "${hour:-*}" "${day:-*}" "${month:-*}" "${weekday:-*}"
  fi
  printf ' %s' ${cron_file:+"$user"} "$job"
}

# The table $1 as it should be. A job is the line below the comment with its name.
edited() {
  printf %s "$1" | entry=$(entry) awk '
    function put(text) { if (ENVIRON["state"] != "absent") print text }
    BEGIN { entry = ENVIRON["entry"]; mark = "#Ansible: " ENVIRON["name"]; variable = ENVIRON["env"] == "true" }
    { lines[NR] = $0; found += variable ? index($0, ENVIRON["name"] "=") == 1 : $0 == mark }
    END {
      if (variable && !found) put(entry)
      for (i = 1; i <= NR; i++) {
        if (variable && index(lines[i], ENVIRON["name"] "=") == 1) put(entry)
        else if (!variable && lines[i] == mark) { put(mark "\n" entry); i++ }
        else {
          if (!variable && !found && lines[i] == entry && lines[i - 1] !~ /^#Ansible: /) { put(mark); found = 1 }
          print lines[i]
        }
      }
      if (!variable && !found) put(mark "\n" entry)
    }'
}

has_job() {
  old=$(table) && new=$(edited "$old") && [ "$new" = "$old" ]
}

make_job() {
  set -e
  if [ "$state" != absent ]; then
    : "${job:?is missing}"
    [ -z "$cron_file" ] || [ "$env" = true ] || : "${user:?is needed with a cron_file}"
  fi
  # A second line would be no part of the job, and each run would add it again.
  if [ "$(printf '%s%s\n' "$name" "$(entry)" | wc -l)" != 1 ]; then
    echo 'a job and its name take one line each' >&2
    exit 1
  fi
  old=$(table)
  new=$(edited "$old")
  if [ -z "$cron_file" ]; then
    { [ -z "$new" ] || printf '%s\n' "$new"; } | crontab ${user:+-u "$user"} -
  elif [ -z "$new" ]; then
    rm -- "$cron_file"
  else
    # cron skips a name with a dot in it.
    umask 022
    [ ! -e "$cron_file" ] || cp -p -- "$cron_file" "$cron_file.new"
    printf '%s\n' "$new" >"$cron_file.new"
    mv -- "$cron_file.new" "$cron_file"
  fi
}
