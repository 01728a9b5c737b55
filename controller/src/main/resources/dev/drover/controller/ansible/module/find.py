# Ansible's find module. Its one argument is the module's arguments, as JSON.
import fnmatch, json, os, re, stat, sys

search = {name: value for name, value in json.loads(sys.argv[1]).items() if value is not None}


def items(name):
    value = search.get(name, [])
    return value if isinstance(value, list) else str(value).split(",")


def flag(name):
    return str(search.get(name)).lower() in ("true", "yes", "on", "y", "t", "1")


def matches(name, patterns):
    return any(re.match(one, name) if flag("use_regex") else fnmatch.fnmatch(name, one) for one in patterns)


def contains(path):
    try:
        with open(path) as lines:
            return any(re.match(search["contains"], line) for line in lines)
    except (OSError, ValueError):
        return False


def wanted(name, found):
    kind = search.get("file_type", "file")
    return (
        (flag("hidden") or not name.startswith("."))
        and {"any": True, "file": found["isreg"], "directory": found["isdir"], "link": found["islnk"]}[kind]
        and (not items("patterns") or matches(name, items("patterns")))
        and not matches(name, items("excludes"))
        and (kind != "file" or "contains" not in search or contains(found["path"]))
    )


files = []
for top in items("paths"):
    for folder, folders, others in os.walk(os.path.expanduser(top)):
        for name in others + folders:
            path = os.path.normpath(os.path.join(folder, name))
            mode = os.lstat(path).st_mode
            found = dict(path=path, isreg=stat.S_ISREG(mode), isdir=stat.S_ISDIR(mode), islnk=stat.S_ISLNK(mode))
            if wanted(name, found):
                files.append(found)
        if not flag("recurse"):
            break
print(json.dumps(dict(files=sorted(files, key=lambda found: found["path"]), matched=len(files))))
