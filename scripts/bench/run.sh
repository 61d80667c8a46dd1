#!/bin/sh
# Runs the named jobs, or all, with $PYTHON or else the first Python that can.
set -eu

# A forced kernel or thread count would slow the peers.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS OMP_NUM_THREADS MKL_NUM_THREADS
for python in ${PYTHON:-python3 /usr/bin/python3}; do
    if "$python" -c 'import numpy, threadpoolctl' 2>/dev/null; then
        exec "$python" "$(dirname "$0")/bench.py" "$@"
    fi
done
echo "make bench needs a Python with NumPy and threadpoolctl; name it as PYTHON=..." >&2
exit 1
