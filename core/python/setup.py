"""Builds libpsdlab by its own makefile, and puts it inside the package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
# A source distribution carries the library's sources inside it.
CORE = HERE / "core" if (HERE / "PKG-INFO").exists() else HERE.parent
[VERSION] = re.findall(r'#define PSDLAB_VERSION "(.*)"', (CORE / "psdlab.h").read_text("utf-8"))


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return fullname.replace(".", "/") + ".so"

    def build_extension(self, ext: Extension) -> None:
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as out:
            library = f"{out}/libpsdlab.so"
            subprocess.run(["make", "-f", "core/library.mk", f"-j{os.cpu_count()}", f"OUT={out}",
                            library], cwd=CORE.parent, check=True)
            shutil.copy(library, target)


class SourcesWithLibrary(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copytree(CORE, Path(base_dir, "core"), ignore=shutil.ignore_patterns("python"))


# The library does not use Python's own interface, so one wheel serves every version.
setup(version=VERSION,
      ext_modules=[Extension("psdlab.libpsdlab", [])],
      cmdclass={"build_ext": BuildLibrary, "sdist": SourcesWithLibrary},
      options={"bdist_wheel": {"py_limited_api": "cp39"}})
