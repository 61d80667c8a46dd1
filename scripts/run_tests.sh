#!/bin/sh
# Runs the unit and end-to-end tests that `make test` built, and ends with their totals.
set -u

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0
failed=0

# Adds up a suite's log. A suite that dies before it reports a failure counts as one.
tally() { # NAME EXIT-STATUS PASS-PATTERN FAIL-PATTERN
    good=$(grep -c "$3" "$log")
    bad=$(grep -c "$4" "$log")
    if [ "$2" -ne 0 ] || [ "$good" -eq 0 ]; then
        [ "$bad" -gt 0 ] || bad=1
        grep -v "$3" "$log"
    fi
    printf '%-60s %4d ok %4d bad\n' "$1" "$good" "$bad"
    passed=$((passed + good))
    failed=$((failed + bad))
}

for source in tests/*/test_*.c; do
    for flavour in plain sanitized; do
        program=build/$flavour/${source%.c}
        CMOCKA_MESSAGE_OUTPUT=TAP "$program" >"$log" 2>&1
        tally "$program" $? '^ok ' '^not ok '
    done
done

pytest=$(command -v pytest-3 || echo pytest)
for program in build/psdlab build/psdlab-sanitized; do
    PSDLAB=$program "$pytest" -q -rpfE >"$log" 2>&1
    tally "tests/e2e with $program" $? '^PASSED ' '^FAILED \|^ERROR '
done

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
