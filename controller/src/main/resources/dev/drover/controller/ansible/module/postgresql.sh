# Ansible's postgresql_db, _user, _ext, _schema and _privs modules. Their arguments are in the environment.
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
    for argument in name owner template encoding lc_collate lc_ctype password schema; do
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

extension_changes() {
  check_arguments
  row="pg_extension WHERE extname = :'name'"
  [ "$cascade" != true ] || set -- CASCADE
  if [ "$state" = absent ]; then
    ! meets true || echo "DROP EXTENSION :\"name\" $*;"
  else
    meets true || echo "CREATE EXTENSION :\"name\" ${schema:+WITH SCHEMA :\"schema\"} $*;"
  fi
}

schema_changes() {
  check_arguments
  export PGDATABASE="${db:-postgres}"
  row="pg_namespace WHERE nspname = :'name'"
  [ "$cascade_drop" != true ] || set -- CASCADE
  if [ "$state" = absent ]; then
    ! meets true || echo "DROP SCHEMA :\"name\" $*;"
  elif meets true; then
    [ -z "$owner" ] || meets "pg_get_userbyid(nspowner) = :'owner'" || echo 'ALTER SCHEMA :"name" OWNER TO :"owner";'
  else
    echo "CREATE SCHEMA :\"name\" ${owner:+AUTHORIZATION :\"owner\"};"
  fi
}

# Quotes each of the names between the commas of $1, and puts $2 before it.
identifiers() {
  printf '%s\n' "$1" | sed 's/"/""/g; s/[^,]*/'"$2"'"&"/g'
}

# Prints the statements that give or take the privileges, whether or not they are due.
privilege_statements() {
  check_arguments
  case $privs in
    *[!A-Za-z,]*) refuse 'privs is not a list of privileges' ;;
  esac
  case $roles$objs in
    *'
'*) refuse 'a name has several lines' ;;
  esac
  option=GRANT
  case ${type:=table}:$objs in
    table:ALL_IN_SCHEMA | sequence:ALL_IN_SCHEMA) what="$privs ON ALL ${type}s IN SCHEMA :\"schema\"" ;;
    table:* | sequence:*) what="$privs ON $type $(identifiers "$objs" ':"schema".')" ;;
    schema:*) what="$privs ON schema $(identifiers "$objs")" ;;
    database:*) what="$privs ON database $(identifiers "${objs:-$db}")" ;;
    group:*) what=$(identifiers "$objs") option=ADMIN ;;
    *) refuse "privileges on a $type are not supported" ;;
  esac
  whom=$(identifiers "$roles")
  [ "$whom" != '"PUBLIC"' ] || whom=PUBLIC
  case $state:$grant_option in
    absent:*) printf '%s\n' "REVOKE $what FROM $whom;" ;;
    *:true) printf '%s\n' "GRANT $what TO $whom WITH $option OPTION;" ;;
    *:false) printf '%s\n' "GRANT $what TO $whom; REVOKE $option OPTION FOR $what FROM $whom;" ;;
    *) printf '%s\n' "GRANT $what TO $whom;" ;;
  esac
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

has_extension() {
  due=$(extension_changes) && [ -z "$due" ]
}

make_extension() {
  due=$(extension_changes) && sql "$due"
}

has_schema() {
  due=$(schema_changes) && [ -z "$due" ]
}

make_schema() {
  due=$(schema_changes) && PGDATABASE=${db:-postgres} sql "$due"
}

# Like Ansible's check mode, it tries the statements in a transaction that it rolls back.
has_privileges() {
  export schema="${schema:-public}"
  all="SELECT md5(string_agg(entry, ' ' ORDER BY entry)) FROM (
    SELECT concat(oid, datacl) FROM pg_database UNION ALL SELECT concat(oid, nspacl) FROM pg_namespace UNION ALL
    SELECT concat(oid, relacl) FROM pg_class WHERE relacl IS NOT NULL UNION ALL
    SELECT concat(roleid, ':', member, admin_option) FROM pg_auth_members) AS privileges (entry);"
  due=$(privilege_statements) && sums=$(sql "BEGIN; $all $due $all ROLLBACK") && [ "$(echo "$sums" | uniq | wc -l)" = 1 ]
}

make_privileges() {
  export schema="${schema:-public}"
  due=$(privilege_statements) && sql "BEGIN; $due COMMIT"
}
