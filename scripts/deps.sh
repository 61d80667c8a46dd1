#!/bin/sh
# Installs the Debian packages that the named groups lack, and says which.
# Usage: scripts/deps.sh [--list] GROUP...      Groups: build test slurm lint bench fuzz
# PSDLAB_NO_INSTALL=1 turns it off, for libraries that were installed some other way.
set -eu

packages_of() {
    case $1 in
    build)
        echo gcc libc6-dev make pkgconf libgsl-dev libopenblas-pthread-dev liblapacke-dev \
            libsqlite3-dev libinih-dev libcsv-dev zlib1g-dev libglib2.0-dev gnuplot-nox \
            fonts-dejavu-core libarchive-dev curl ca-certificates
        ;;
    slurm) echo slurmctld slurmd slurm-client munge ;;
    test)
        echo libcmocka-dev python3-pytest python3-numpy python3-sklearn python3-pandas python3-pip \
            python3-setuptools python3-wheel git gfortran sqlite3 locales
        ;;
    fuzz) echo clang libclang-rt-dev ;;
    lint) echo clang-format clang-tidy shellcheck flake8 mypy ;;
    bench) echo python3-numpy python3-scipy python3-sklearn python3-pandas time ;;
    *)
        echo "deps.sh: unknown group '$1'; the groups are build, test, slurm, lint, bench and fuzz" >&2
        exit 2
        ;;
    esac
}

# A package also counts when another provides it, as gnuplot-qt does gnuplot-nox.
installed_names() {
    dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        sed -n 's/^installed //p' | tr -s ' ,' '\n'
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

list_only=
if [ "${1-}" = --list ]; then
    list_only=1
    shift
fi
wanted=
for group in "$@"; do
    wanted="$wanted $(packages_of "$group")"
done
if [ -n "$list_only" ]; then
    echo "${wanted# }"
    exit 0
fi
[ -z "${PSDLAB_NO_INSTALL-}" ] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system, so nothing is installed for you." >&2
    echo "psdlab needs your system's equivalents of:$wanted" >&2
    exit 0
fi

installed=$(installed_names)
set --
for package in $wanted; do
    echo "$installed" | grep -qxF "$package" || set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "Packages are missing and sudo is not available. As root, run: apt-get install $*" >&2
    exit 1
fi
echo "Installing with apt-get: $*" >&2
as_root apt-get update -qq >&2
# SYSTEMD_OFFLINE keeps Slurm's packages from starting their services.
as_root env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "$@" >&2
