#!/bin/sh
# Runs the benchmarks with $PYTHON, or else the first Python that has NumPy.
set -eu

# A forced kernel would slow the peers' own OpenBLAS.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 MKL_NUM_THREADS=1
for python in ${PYTHON:-python3 /usr/bin/python3}; do
    if "$python" -c 'import numpy' 2>/dev/null; then
        exec "$python" "$(dirname "$0")/bench.py" "$@"
    fi
done
echo "make bench needs a Python with NumPy; name it as PYTHON=..." >&2
exit 1
