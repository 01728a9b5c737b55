# Ansible's postgresql_db and postgresql_user modules. Their arguments are in the environment.
# shellcheck shell=sh disable=SC2154,SC2016

export PGUSER="${login_user:-postgres}"
[ "${login_host:-localhost}" != localhost ] || login_host=${login_unix_socket:-$login_host}
[ -z "$login_host" ] || export PGHOST="$login_host"
[ -z "$port" ] || export PGPORT="$port"
[ -z "$login_password" ] || export PGPASSWORD="$login_password"
[ -z "$db" ] || export PGDATABASE="$db"

# Runs statements, in which psql itself quotes each argument: :'name' as text, and :"name" as an identifier.
sql() {
  {
    for argument in name owner template encoding lc_collate lc_ctype password; do
      printf '\\set %s `printf %%s "$%s"`\n' "$argument" "$argument"
    done
    printf '%s;\n' "$1"
  } | psql --no-psqlrc --no-password --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 --set=VERBOSITY=terse
}

refuse() {
  echo "$1" >&2
  exit 1
}

check_arguments() {
  case $state in
    '' | present | absent) ;;
    *) refuse "there is no state $state" ;;
  esac
  case ${conn_limit#-} in
    *[!0-9]*) refuse 'conn_limit is not a number' ;;
  esac
}

# Whether the row that $row selects meets a condition.
meets() {
  count=$(sql "SELECT count(*) FROM $row AND $1") || exit
  [ "$count" = 1 ]
}

# Each of these prints the statements that are due.
database_changes() {
  check_arguments
  export PGDATABASE="${maintenance_db:-postgres}"
  row="pg_database WHERE datname = :'name'"
  if [ "$state" = absent ]; then
    ! meets true || echo 'DROP DATABASE :"name";'
  elif meets true; then
    meets "true${encoding:+ AND encoding = pg_char_to_encoding(:'encoding')}
      ${lc_collate:+AND datcollate = :'lc_collate'} ${lc_ctype:+AND datctype = :'lc_ctype'}" ||
      refuse 'the database has another encoding or locale, which cannot be changed'
    [ -z "$owner" ] || meets "pg_get_userbyid(datdba) = :'owner'" || echo 'ALTER DATABASE :"name" OWNER TO :"owner";'
    [ -z "$conn_limit" ] || meets "datconnlimit = $conn_limit" ||
      echo "ALTER DATABASE :\"name\" CONNECTION LIMIT $conn_limit;"
  else
    echo "CREATE DATABASE :\"name\" ${owner:+OWNER :\"owner\"} ${template:+TEMPLATE :\"template\"}
      ${encoding:+ENCODING :'encoding'} ${lc_collate:+LC_COLLATE :'lc_collate'} ${lc_ctype:+LC_CTYPE :'lc_ctype'}
      ${conn_limit:+CONNECTION LIMIT $conn_limit};"
  fi
}

user_changes() {
  check_arguments
  row="pg_roles WHERE rolname = :'name'"
  if [ "$state" = absent ]; then
    ! meets true || echo 'DROP USER :"name";'
    return
  fi
  read_options
  if meets true; then
    meets "$wanted" || echo "ALTER USER :\"name\" $options;"
    [ -z "$password" ] || [ "$no_password_changes" = true ] || has_password ||
      echo "ALTER USER :\"name\" PASSWORD :'password';"
  else
    echo "CREATE USER :\"name\" $options ${password:+PASSWORD :'password'};"
  fi
}

# Sets a user's $options, and $wanted to the condition that it has them.
read_options() {
  options=${conn_limit:+CONNECTION LIMIT $conn_limit}
  wanted=true${conn_limit:+ AND rolconnlimit = $conn_limit}
  set -f
  for flag in $(printf %s "$role_attr_flags" | tr 'a-z,' 'A-Z '); do
    case ${flag#NO} in
      SUPERUSER) column=rolsuper ;;
      LOGIN) column=rolcanlogin ;;
      CREATEROLE | CREATEDB | INHERIT | REPLICATION | BYPASSRLS) column=rol${flag#NO} ;;
      *) refuse "there is no role attribute $flag" ;;
    esac
    [ "$flag" = "${flag#NO}" ] || column="NOT $column"
    options="$options $flag"
    wanted="$wanted AND $column"
  done
}

# It is compared here, so that a check sends no password to the server, which may log its statements.
has_password() {
  stored=$(sql "SELECT rolpassword FROM pg_authid WHERE rolname = :'name'") || exit
  stored=$stored python3 -Ic '
import base64, hashlib, hmac, os, re, sys, unicodedata
name, password, stored = (os.environb[key] for key in (b"name", b"password", b"stored"))
scram = re.fullmatch(rb"SCRAM-SHA-256\$(\d+):(.+)\$.+:(.+)", stored)
if password == stored:
    sys.exit(0)
if not scram:
    sys.exit(stored != b"md5" + hashlib.md5(password + name).hexdigest().encode())
forms = {password, unicodedata.normalize("NFKC", password.decode()).encode()}
keys = (hashlib.pbkdf2_hmac("sha256", form, base64.b64decode(scram[2]), int(scram[1])) for form in forms)
sys.exit(base64.b64decode(scram[3]) not in (hmac.new(key, b"Server Key", "sha256").digest() for key in keys))'
}

has_database() {
  due=$(database_changes) && [ -z "$due" ]
}

make_database() {
  due=$(database_changes) && PGDATABASE=${maintenance_db:-postgres} sql "$due"
}

has_user() {
  due=$(user_changes) && [ -z "$due" ]
}

make_user() {
  due=$(user_changes) && sql "$due"
}
