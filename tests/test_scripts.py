"""tools/play and tools/check on a computer whose Python is too old."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OLD_PYTHON = '#!/bin/sh\n[ "$1" = --version ] && echo "Python 3.11.2"\n'

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts need a POSIX shell")


def write_old_python(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(OLD_PYTHON)
    path.chmod(0o755)
    return path


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "tools").mkdir()
    for name in ".python-version", "tools/environment.sh", "tools/play", "tools/check":
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


@pytest.mark.parametrize("script", ["play", "check"])
def test_old_python_is_reported_with_the_required_version(checkout, script):
    environment = os.environ | {"PYTHON": str(write_old_python(checkout / "python3"))}
    result = subprocess.run([checkout / "tools" / script], env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs Python 3.15 or later" in result.stderr
    assert "is Python 3.11.2" in result.stderr
    assert "uv python install 3.15" in result.stderr


def test_environment_from_an_old_python_is_rebuilt(checkout):
    python = write_old_python(checkout / ".venv" / "bin" / "python")
    write_old_python(python.with_name("pip"))
    command = ["sh", "-eu", checkout / "tools" / "environment.sh"]
    subprocess.run(command, env=os.environ | {"PYTHON": sys.executable}, check=True)
    assert (
        subprocess.check_output([python, "-c", "import sys; print(sys.version)"], text=True).strip()
        == sys.version
    )
