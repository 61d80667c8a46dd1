#!/bin/sh
# Prints C definitions that identify the program's source, given a file of the compiler's flags and
# then the source files.
set -eu

flags=$1
shift
digest=$(sha256sum build.mk core/library.mk "$@" | sha256sum | cut -c1-16)
# By content alone, so that moving a file changes nothing.
trial_sources=$("$(dirname "$0")/trial_sources.sh" "$@")
trial_digest=$(printf '%s\n' "$flags" "$trial_sources" | xargs sha256sum | cut -c1-64 |
    LC_ALL=C sort | sha256sum | cut -c1-16)
commit=unknown
if [ -e .git ]; then
    commit=$(git describe --always --dirty --abbrev=12 2>/dev/null || echo unknown)
elif [ -f COMMIT ]; then # from `make dist`
    commit=$(cat COMMIT)
fi
printf '#define %s "%s"\n' SOURCE_DIGEST "$digest" TRIAL_DIGEST "$trial_digest" SOURCE_COMMIT "$commit"
