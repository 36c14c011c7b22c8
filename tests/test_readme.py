import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def commands(page):
    found = re.findall(r"(?m)(?:^|`|run\.py )reportgen ([^`\n]+)", (ROOT / page).read_text("utf-8"))
    return [command.replace(" --open", "") for command in found]


def test_its_commands_run(cli, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    statuses = {command: cli(*shlex.split(command)).status for command in commands("README.md")}
    assert len(statuses) > 10 and set(statuses.values()) == {0}, statuses


@pytest.mark.parametrize("pattern", [r"\]\(((?:docs|examples)/[^)]+)", r"(?m)(?:^|`)reportgen (\w+) "])
def test_the_indonesian_one_has_every_page_and_command(pattern):
    english, indonesian = ((ROOT / page).read_text("utf-8") for page in ("README.md", "README.id.md"))
    assert set(re.findall(pattern, english)) <= set(re.findall(pattern, indonesian))
