import re
from pathlib import Path

import pytest

from deepvoting import catalog

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(examples(page)), str(page), "exec"), {})


def test_everything_listed_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    names = [name for entries in catalog.contents().values() for name in entries]
    assert [name for name in names if f"`{name}`" not in manual] == []
