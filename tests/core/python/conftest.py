"""Makes `import psdlab` give the package in the checkout, with the library that `make` built."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
SITE = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, SITE)
shutil.copytree(ROOT / "core/python/psdlab", SITE / "psdlab")
shutil.copy(ROOT / "build/libpsdlab.so", SITE / "psdlab")
sys.path.insert(0, str(SITE))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the program in the test's working folder, and gives its output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = subprocess.run([ROOT / "build/psdlab", *map(str, arguments)], text=True,
                              capture_output=True, env=dict(os.environ, PSDLAB_OFFLINE="1"))
        assert done.returncode == 0, done.stderr
        return done.stdout
    return run
