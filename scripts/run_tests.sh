#!/bin/sh
# Runs the unit and end-to-end tests that `make test` built, and ends with their totals.
set -u

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
pytest=$(command -v pytest-3 || echo pytest)

# Counts a suite's log. A suite that dies before it reports a failure counts as one.
tally() { # NAME EXIT-STATUS PASS-PATTERN FAIL-PATTERN
    good=$(grep -c "$3" "$log")
    bad=$(grep -c "$4" "$log")
    if [ "$2" -ne 0 ] || [ "$good" -eq 0 ]; then
        [ "$bad" -gt 0 ] || bad=1
        grep -v "$3" "$log"
    fi
    printf '%-60s %4d ok %4d bad\n' "$1" "$good" "$bad"
    echo "$good $bad" >>"$logs/counts"
}

run_flavour() { # FLAVOUR PROGRAM
    log=$logs/$1
    for source in tests/*/test_*.c; do
        program=build/$1/${source%.c}
        CMOCKA_MESSAGE_OUTPUT=TAP "$program" >"$log" 2>&1
        tally "$program" $? '^ok ' '^not ok '
    done
    PSDLAB=$2 "$pytest" -q -rpfE --basetemp="$logs/$1.tmp" >"$log" 2>&1
    tally "tests/e2e with $2" $? '^PASSED ' '^FAILED \|^ERROR '
}

# A background job would ignore Ctrl-C, and its tests would inherit that; a pipeline's parts do not.
exec 3>&1
run_flavour plain build/psdlab >&3 | run_flavour sanitized build/psdlab-sanitized

awk '{ passed += $1; failed += $2 } END { print passed " passed, " failed " failed"; exit failed > 0 }' \
    "$logs/counts"
