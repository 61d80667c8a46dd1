"""Installed from a tarball, with no checkout in reach."""

import os
import re
import shutil
import subprocess

import pytest

from conftest import ROOT, full_size

pytestmark = [full_size, pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs git")]


def shell(command, folder, **variables):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    env = {**clean, "PSDLAB_OFFLINE": "1", **variables}
    return subprocess.run(["bash", "-ec", command], cwd=folder, env=env,
                          check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    tarball = ROOT / shell("make -s dist", ROOT).strip()
    shell(f"tar xzf {tarball} && cd psdlab-* && export CFLAGS=-O1 && make -s install PREFIX=../usr"
          " && make -s install PREFIX=/opt/p DESTDIR=../stage && test -x ../stage/opt/p/bin/psdlab"
          " && grep -qx prefix=/opt/p ../stage/opt/p/lib/pkgconfig/psdlab.pc"
          " && make -s uninstall PREFIX=/opt/p DESTDIR=../stage", folder)
    [source] = folder.glob("psdlab-*")
    shutil.rmtree(source)
    return folder / "usr"


def test_uninstall_leaves_no_file(prefix):
    assert all(path.is_dir() for path in (prefix.parent / "stage").rglob("*"))
    assert not list((prefix.parent / "stage").rglob("psdlab"))


def test_each_header_compiles_alone(prefix):
    headers = sorted(path.name for path in (prefix / "include/psdlab").iterdir())
    assert headers == sorted(path.name for path in (ROOT / "core/psdlab").iterdir())
    for header in headers:
        shell(f"echo '#include <psdlab/{header}>' | cc -std=c99 -pedantic -Wall -Werror -Iinclude"
              " -fsyntax-only -xc -", prefix)


def test_it_reproduces_from_any_folder(prefix, tmp_path):
    out = shell(f"{prefix}/bin/psdlab reproduce meyer2011-fig3 meyer2011-fig8"
                " --only dataset=iris,dataset=synthetic", tmp_path)
    assert re.search(r"meyer2011-fig3 +subspace +reproduced", out) and "iris" in out
    assert (tmp_path / "results/figures/meyer2011-fig8-error.pdf").exists()
    assert "unknown" not in shell(f"{prefix}/bin/psdlab --version", tmp_path)


def test_it_keeps_a_set_in_the_users_own_folder(prefix, tmp_path):
    (tmp_path / "a9a.t").write_text("-1 3:1 \n" * 12435 + "+1 5:1 \n" * 3846)
    out = shell(f"unset XDG_CACHE_HOME; {prefix}/bin/psdlab data a9a-test --from a9a.t"
                f" && {prefix}/bin/psdlab info a9a-test", tmp_path, HOME=tmp_path, PSDLAB_DATA="")
    assert "16281" in out and (tmp_path / ".cache/psdlab/a9a-test.libsvm.gz").exists()


def test_the_shipped_sets_come_with_their_licence(prefix):
    assert "CC BY 4.0" in (prefix / "share/psdlab/configs/datasets/NOTICE").read_text()


@pytest.mark.parametrize("linking", [
    "$(pkg-config --cflags --libs psdlab)",
    "$(pkg-config --cflags --libs --static psdlab | sed 's/-lpsdlab/-l:libpsdlab.a/')",
    "-static $(pkg-config --cflags --libs --static psdlab)"])
def test_the_example_builds_against_the_installed_copy(prefix, tmp_path, linking):
    example = prefix / "share/doc/psdlab/docs/example.c"
    out = shell(f"cc -std=c99 -pedantic -Wall -Wextra -Werror {example} {linking} && ./a.out",
                tmp_path, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
    assert out.startswith("converged") and float(out.split()[-1]) < 1e-6


def test_every_function_links_statically(prefix, tmp_path):
    libraries = shell("pkg-config --libs --static psdlab", tmp_path,
                      PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig").strip()
    assert {"-lglib-2.0", "-lz"} <= set(libraries.split()) and "-lgslcblas" not in libraries
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    shell(f"cc -static main.c -Wl,--whole-archive {prefix}/lib/libpsdlab.a -Wl,--no-whole-archive"
          f" {libraries} && ./a.out", tmp_path)
    assert " T psdlab_auto\n" in shell("nm a.out", tmp_path)


def test_a_c_program_and_the_command_share_a_model(prefix, tmp_path):
    example = prefix / "share/doc/psdlab/docs/model_example.c"
    out = shell(f"""export PKG_CONFIG_PATH={prefix}/lib/pkgconfig
        cc -std=c99 -Wall -Werror {example} $(pkg-config --cflags --libs psdlab) && ./a.out
        (echo 0.2,200; echo 0.4,220) | {prefix}/bin/psdlab predict fish.model -""", tmp_path)
    assert out.split() == ["eel", "perch", "eel"]


def test_the_library_exports_its_header_and_never_prints_or_exits(prefix):
    header = shell("cc -E include/psdlab.h", prefix)
    declared = set(re.findall(r"\b(psdlab_\w+)\(", header))
    for listing in "nm -D lib/libpsdlab.so", "nm -g lib/libpsdlab.a":
        symbols = [line.split()[-2:] for line in shell(listing, prefix).splitlines() if " " in line]
        assert {name for kind, name in symbols if kind not in "Uw"} == declared
        assert not [name for _, name in symbols
                    if re.match(r"_*(v?printf|puts|stdout|stderr|perror|exit|abort|assert)", name)]


def test_the_man_page_and_the_completion_know_every_command(prefix):
    commands = re.findall(r"^  ([a-z]+) ", shell("bin/psdlab --help", prefix), re.M)
    manual = (prefix / "share/man/man1/psdlab.1").read_text().replace("\\-", "-")
    for command in commands:
        assert f"\n.SS {command}" in manual
        for option in re.findall(r"--[a-z-]+", shell(f"bin/psdlab {command} --help", prefix)):
            assert option in manual

    def complete(*words):
        return shell(". share/bash-completion/completions/psdlab;"
                     f"COMP_WORDS=(bin/psdlab {' '.join(words)}); COMP_CWORD={len(words)};"
                     '_psdlab; echo "${COMPREPLY[@]}"', prefix).split()

    assert complete("''") == commands
    assert complete("run", "--dry") == ["--dry-run"]
    assert complete("fit", "--method", "po") == ["polar", "pola"]
