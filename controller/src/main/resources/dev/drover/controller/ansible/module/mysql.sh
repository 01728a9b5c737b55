# Ansible's mysql_db and mysql_user modules. Their arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# Runs the statements of its standard input, where no other user can read them.
sql() {
  set -- ${login_user:+--user="$login_user"} ${login_host:+--host="$login_host"} \
    ${login_port:+--port="$login_port"} ${login_unix_socket:+--socket="$login_unix_socket"}
  if [ -n "$login_password" ]; then
    # A password in ~/.my.cnf would beat this one.
    export MYSQL_PWD="$login_password"
    set -- --no-defaults "$@"
  fi
  "$(command -v mariadb || echo mysql)" "$@" --batch --raw --binary-mode --skip-column-names \
    --default-character-set=utf8mb4 --init-command="SET sql_mode = ''"
}

ask() {
  printf '%s;\n' "$1" | sql
}

text() {
  printf "'%s'" "$(printf %s "$1" | sed "s/[\\\\']/&&/g")"
}

require_state() {
  case $state in
    '' | present | absent) ;;
    *) echo "there is no state $state" >&2 && exit 1 ;;
  esac
}

# Each of these prints the statements that are due.
database_changes() {
  require_state
  found=$(ask "SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = $(text "$name")") || exit
  database=\`$(printf %s "$name" | sed 's/`/&&/g')\`
  if [ "$state" = absent ]; then
    [ "$found" = 0 ] || printf 'DROP DATABASE %s;\n' "$database"
  elif [ "$found" = 0 ]; then
    printf 'CREATE DATABASE %s%s%s;\n' "$database" \
      "${encoding:+ CHARACTER SET $(text "$encoding")}" "${collation:+ COLLATE $(text "$collation")}"
  fi
}

user_changes() {
  require_state
  host=$(printf %s "${host:-localhost}" | tr '[:upper:]' '[:lower:]')
  account=$(text "$name")@$(text "$host")
  found=$(ask "SELECT CONCAT('=', IFNULL(authentication_string, '')) FROM mysql.user
    WHERE user = $(text "$name") AND host = $(text "$host")") || exit
  if [ "$state" = absent ]; then
    [ -z "$found" ] || printf 'DROP USER %s;\n' "$account"
    return
  fi
  hash=$password
  if [ -n "$password" ] && [ "$encrypted" != true ]; then
    hash=$(ask "SELECT CONCAT('*', UPPER(SHA1(UNHEX(SHA1($(text "$password"))))))") || exit
  fi
  login=${hash:+ IDENTIFIED WITH mysql_native_password AS $(text "$hash")}
  grants=
  if [ -z "$found" ]; then
    printf 'CREATE USER %s%s;\n' "$account" "$login"
  else
    grants=$(ask "SHOW GRANTS FOR $account") || exit
    [ -z "$hash" ] || [ "$found" = "=$hash" ] || [ "$update_password" = on_create ] ||
      printf 'ALTER USER %s%s;\n' "$account" "$login"
  fi
  [ -z "$priv" ] || printf '%s\n' "$grants" | grant_changes
}

# Compares the lines of SHOW GRANTS with $priv, which is like `db.*:SELECT,INSERT/other.table:ALL,GRANT`.
grant_changes() {
  account=$account awk '
    function refuse(what) { print "cannot grant " what >"/dev/stderr"; exit 1 }
    function quoted(name) { return name == "*" ? name : "`" name "`" }
    function note(set, scope, rights,    count, list, i, right) {
      gsub(/`/, "", scope)
      if (!match(scope, /\.[^.]+$/) || scope ~ /^(PROCEDURE|FUNCTION) /) refuse("on " scope)
      scope = quoted(substr(scope, 1, RSTART - 1)) "." quoted(substr(scope, RSTART + 1))
      scopes[set, scope] = 1
      count = split(toupper(rights), list, / *, */)
      for (i = 1; i <= count; i++) {
        right = list[i] == "ALL PRIVILEGES" ? "ALL" : list[i] == "GRANT" ? "GRANT OPTION" : list[i]
        if (right == "BINLOG MONITOR") right = "REPLICATION CLIENT"
        if (right !~ /^[A-Z_ ]+$/) refuse(right)
        if (right != "USAGE") all[set, scope, right] = 1
      }
    }
    function has(set, scope, right) {
      return (set, scope, right) in all || (right != "GRANT OPTION" && (set, scope, "ALL") in all)
    }
    /^GRANT .* ON .* TO / && !/^GRANT PROXY / {
      on = index($0, " ON ")
      rest = substr($0, on + 4)
      note("had", substr(rest, 1, index(rest, " TO ") - 1),
        substr($0, 7, on - 7) (rest ~ / WITH GRANT OPTION/ ? ",GRANT" : ""))
    }
    END {
      count = split(ENVIRON["priv"], items, "/")
      for (i = 1; i <= count; i++) {
        gsub(/^[ \t\n]+|[ \t\n]+$/, "", items[i])
        if (!match(items[i], /:[^:]+$/)) refuse(items[i])
        note("wanted", substr(items[i], 1, RSTART - 1), substr(items[i], RSTART + 1))
      }
      for (key in all) {
        split(key, part, SUBSEP)
        # As in Ansible, root keeps what it has on any scope that is not named.
        kept = ENVIRON["append_privs"] == "true" ||
          (ENVIRON["name"] == "root" && part[2] != "*.*" && !(("wanted", part[2]) in scopes))
        if (part[1] == "had" && !kept && !has("wanted", part[2], part[3])) {
          print "REVOKE " part[3] " ON " part[2] " FROM " ENVIRON["account"] ";"
          revoked[key] = 1
        }
      }
      for (key in revoked) delete all[key]
      for (key in all) {
        split(key, part, SUBSEP)
        if (part[1] == "wanted" && !has("had", part[2], part[3]))
          print "GRANT " part[3] " ON " part[2] " TO " ENVIRON["account"] ";"
      }
    }'
}

has_database() {
  due=$(database_changes) && [ -z "$due" ]
}

make_database() {
  due=$(database_changes) && printf '%s\n' "$due" | sql
}

has_user() {
  due=$(user_changes) && [ -z "$due" ]
}

make_user() {
  due=$(user_changes) && printf '%s\n' "$due" | sql
}
