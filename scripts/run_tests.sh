#!/bin/sh
# Runs the unit and end-to-end tests that `make test` built, and ends with their totals.
set -u
export PSDLAB_OFFLINE=1

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
pytest=$(command -v pytest-3 || echo pytest)

# A suite that dies before it reports a failure, or that has no tests, counts as one failure.
tally() { # NAME EXIT-STATUS PASSED FAILED SKIPPED
    bad=$4
    if [ "$2" -ne 0 ] || [ $(($3 + $5)) -eq 0 ]; then
        [ "$bad" -gt 0 ] || bad=1
        grep -v '^ok ' "$log"
    fi
    printf '%-60s %4d ok %4d bad %4d skipped\n' "$1" "$3" "$bad" "$5"
    grep -E '^SKIPPED|ok .*# SKIP' "$log" | sed 's/^/    /'
    echo "$3 $bad $5" >>"$logs/counts"
}

# A skipped test is "ok" or "not ok", depending on the version of cmocka.
tap_count() { # PATTERN
    grep -v '# SKIP' "$log" | grep -c "$1"
}

# Adds up the counts of some outcomes in pytest's closing line, such as "3 passed, 1 error in 2s".
pytest_count() { # PATTERN
    grep -E '^[0-9]+ [a-z]+.* in [0-9.]+s' "$log" | tail -n 1 | grep -oE "[0-9]+ ($1)" |
        awk '{ count += $1 } END { print count + 0 }'
}

run_pytest() { # NAME PROGRAM FOLDER
    PSDLAB=$2 "$pytest" -q -rfEs --color=no --basetemp="$logs/$1.tmp" "$3" >"$log" 2>&1
    tally "$3 with $2" $? "$(pytest_count 'passed|xpassed')" \
        "$(pytest_count 'failed|error')" "$(pytest_count 'skipped|xfailed')"
}

run_flavour() { # FLAVOUR PROGRAM
    log=$logs/$1
    for source in $(find tests -name 'test_*.c' | sort); do
        program=build/$1/${source%.c}
        CMOCKA_MESSAGE_OUTPUT=TAP "$program" >"$log" 2>&1
        tally "$program" $? "$(tap_count '^ok ')" "$(tap_count '^not ok ')" \
            "$(grep -c 'ok .*# SKIP' "$log")"
    done
    run_pytest "$1" "$2" tests/e2e
    [ "$1" != plain ] || run_pytest python "$2" tests/core/python
}

# A background job would ignore Ctrl-C, and its tests would inherit that; a pipeline's parts do not.
exec 3>&1
run_flavour plain build/psdlab >&3 | run_flavour sanitized build/psdlab-sanitized

awk '{ passed += $1; failed += $2; skipped += $3 }
    END { print passed " passed, " failed " failed, " skipped " skipped"; exit failed > 0 }' \
    "$logs/counts"
