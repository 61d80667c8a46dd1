#!/bin/sh
# Prints C definitions that identify the program's source, given its files.
set -eu

digest=$(sha256sum "$@" | sha256sum | cut -c1-16)
commit=unknown
if [ -e .git ]; then
    commit=$(git describe --always --dirty --abbrev=12 2>/dev/null || echo unknown)
elif [ -f COMMIT ]; then # from `make dist`
    commit=$(cat COMMIT)
fi
printf '#define SOURCE_DIGEST "%s"\n#define SOURCE_COMMIT "%s"\n' "$digest" "$commit"
