#!/bin/sh
# Behind `make install`, `make uninstall` and `make dist`. Reads PREFIX and DESTDIR.
set -eu

version=$(sed -n 's/^#define PSDLAB_VERSION "\(.*\)"/\1/p' core/psdlab.h)
case ${PREFIX:?} in
/*) prefix=$PREFIX ;;
\~/*) prefix=$HOME/${PREFIX#??} ;;
*) prefix=$(realpath -m -- "$PREFIX") ;;
esac
root=${DESTDIR-}$prefix

# Calls its argument with MODE SOURCE DESTINATION for each file.
for_each_file() {
    "$1" 755 build/psdlab bin/psdlab
    "$1" 755 build/libpsdlab.so "lib/libpsdlab.so.$version"
    "$1" 644 build/libpsdlab.a lib/libpsdlab.a
    "$1" 644 core/psdlab.h include/psdlab.h
    for file in core/psdlab/*.h; do
        "$1" 644 "$file" "include/${file#core/}"
    done
    "$1" 644 docs/psdlab.1 share/man/man1/psdlab.1
    "$1" 644 scripts/completion.bash share/bash-completion/completions/psdlab
    find configs -type f ! -name '*.pyc' | while read -r file; do
        "$1" 644 "$file" "share/psdlab/$file"
    done
    for file in README.md CHANGELOG.md LICENSE docs/*.md docs/*.c docs/figures/*; do
        "$1" 644 "$file" "share/doc/psdlab/$file"
    done
}

put() {
    install -D -m "$1" "$2" "$root/$3"
}

take_away() {
    rm -f "$root/$3"
}

# A static library must come before those that it calls. GSL's own file would bind its slow BLAS,
# and OpenBLAS's leaves out libquadmath, which libgfortran needs on the processors that have it.
private_libraries() {
    case $(${CC:-cc} -print-file-name=libquadmath.a) in
    /*) quadmath=" -lquadmath" ;;
    *) quadmath= ;;
    esac
    echo "-lgsl -llapacke $(pkg-config --static --libs openblas | sed 's/ *$//')$quadmath -lm -pthread"
}

write_pkg_config() {
    mkdir -p "$root/lib/pkgconfig"
    cat >"$root/lib/pkgconfig/psdlab.pc" <<END
prefix=$(printf %s "$prefix" | sed 's/ /\\ /g')
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: psdlab
Description: Regression on fixed-rank PSD matrices, metric learning and averaged SGD
Version: $version
Requires.private: glib-2.0 zlib
Cflags: -I\${includedir}
Libs: -L\${libdir} -Wl,-rpath,\${libdir} -lpsdlab
Libs.private: $(private_libraries)
END
}

write_tarball() {
    name=psdlab-$version
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    mkdir -p build "$stage/$name"
    git ls-files -z | xargs -0 cp --parents -t "$stage/$name"
    git describe --always --dirty --abbrev=12 >"$stage/$name/COMMIT"
    tar -C "$stage" --sort=name --owner=0 --group=0 -czf "build/$name.tar.gz" "$name"
    echo "build/$name.tar.gz"
}

case $1 in
install)
    for_each_file put
    ln -sf "libpsdlab.so.$version" "$root/lib/libpsdlab.so.0"
    ln -sf libpsdlab.so.0 "$root/lib/libpsdlab.so"
    write_pkg_config
    echo "Installed in $root. To reproduce the papers in any folder: psdlab reproduce"
    ;;
uninstall)
    for_each_file take_away
    rm -f "$root/lib/libpsdlab.so" "$root/lib/libpsdlab.so.0" "$root/lib/pkgconfig/psdlab.pc"
    # Whatever the user has added there stays.
    for folder in "$root/include/psdlab" "$root/share/psdlab" "$root/share/doc/psdlab"; do
        [ ! -d "$folder" ] || find "$folder" -depth -type d -empty -delete
    done
    ;;
dist) write_tarball ;;
esac
