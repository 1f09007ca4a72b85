import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from deepvoting import catalog
from deepvoting.cli import COMMANDS, app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
JOURNEYS = sorted([*ROOT.glob("examples/*.sh"), ROOT / "examples/researcher.py"])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    """Each deepvoting command on the page, and the lines of output shown below it."""
    for block in blocks(page, "console"):
        for entry in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]:
            line, *shown = entry.splitlines()
            words = shlex.split(line.partition(" > ")[0], comments=True)
            if words[0] == "deepvoting":
                yield words[1:], shown


def pages_with(find):
    return pytest.mark.parametrize("page", list(filter(find, PAGES)), ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with(lambda page: blocks(page, "python"))
def test_the_python_examples_run(page, clone):
    exec(compile("\n".join(blocks(page, "python")), str(page), "exec"), {})


@pages_with(lambda page: list(commands(page)))
def test_the_commands_run_and_print_what_the_page_shows(page, clone, cli):
    """Learning and large audits are cut short. What takes minutes or a cluster is only parsed."""
    for words, shown in commands(page):
        if words[0] in ("tune", "reproduce") or {"--cluster", "--examples"} & set(words):
            typer.main.get_command(app).get_command(None, words[0]).make_context("", words[1:])
            continue
        brief = ["--steps", "200", "--candidates", "5"] if words[0] == "learn" else []
        brief += ["--size", "200"] if "--size" in words else []
        status, output, notes = cli(*words, *brief)
        assert status == 0, notes
        printed = " ".join((output + notes).split())
        assert [line for line in shown if " ".join(line.strip("─.").split()) not in printed] == []


@pytest.mark.parametrize("journey", JOURNEYS, ids=lambda path: path.name)
def test_the_journeys_run(journey, clone):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["sh" if journey.suffix == ".sh" else sys.executable, journey.name]
    subprocess.run(command, cwd=clone / "examples", env=os.environ | {"PATH": path}, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_everything_listed_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    names = [name for entries in catalog.contents().values() for name in entries]
    assert [name for name in names if f"`{name}`" not in manual] == []
    assert [name for name in COMMANDS if f"deepvoting {name}" not in manual] == []
