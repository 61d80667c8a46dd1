#!/bin/sh
# Fuzzes each parser in TARGETS for FUZZ_SECONDS, from the cases in tests/fuzz/cases.
# An input that finds a fault is saved there, so that `make test` fails until it is mended.
set -eu

root=$PWD
for target in ${TARGETS:-config data model}; do
    corpus=$root/build/fuzz/corpus/$target
    cases=$root/tests/fuzz/cases/$target
    mkdir -p "$corpus" build/fuzz/empty
    [ "$target" != config ] || cp --backup=numbered configs/*/*.ini "$corpus"
    cd build/fuzz/empty
    FUZZ_TARGET=$target OPENBLAS_NUM_THREADS=1 "$root/build/fuzz/fuzzer" "$corpus" "$cases" \
        -max_total_time="${FUZZ_SECONDS:-600}" -max_len=4096 -timeout=120 -rss_limit_mb=4096 \
        -artifact_prefix="$cases/" -verbosity=0 -print_final_stats=1
    cd "$root"
done
