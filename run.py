"""Runs a command in the project's own environment, which it makes first: python run.py pytest

It needs only Python and pip, works in any shell, and installs nothing outside this folder.
"""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
UV = PROJECT / ".uv"

if not (UV / "uv").exists():
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", UV, "uv"], check=True)
# A report needs none of the tools for development.
groups = ["--no-dev"] if sys.argv[1:2] == ["reportgen"] else []
command = [sys.executable, "-m", "uv", "run", "--project", PROJECT, *groups, *sys.argv[1:]]
sys.exit(subprocess.run(command, env=os.environ | {"PYTHONPATH": str(UV)}, check=False).returncode)
