import hashlib
import shutil
from pathlib import Path

import pytest
from conftest import needs
from playwright.sync_api import sync_playwright

import deepvoting as dv

HOSTILE = ["<b>A&B</b>", "=1+1", '"><script>document.title="x"</script>']
LONG = [f"Candidate {k} Wolfeschlegelsteinhausenbergerdorff of the Long Party" for k in range(22)]


@pytest.fixture(scope="module")
def browser():
    chromium = needs(Path(shutil.which("chromium") or "chromium"), "Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    ranks = dv.sample("mallows:phi=0.9,short=0.5", candidates=25, voters=3_000).ranks
    dv.write_ballots(dv.Profile(ranks, None, HOSTILE + LONG), folder / "poll.csv")
    dv.tally(dv.read_election(folder / "poll.csv"), ["irv", "schulze"]).save_html(
        folder / "page.html"
    )
    return folder


@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (1200, "screen"), (700, "print")])
def test_25_long_names_fit_and_stay_text(browser, crowded, width, media):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(media=media)
    page.goto((crowded / "page.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len(requests) == 1
    assert page.locator("b, script").count() == 0
    assert all(name in page.inner_text("body") for name in HOSTILE)
    assert page.locator(".bar").count() > 5
    assert page.locator("svg circle").count() == 7


def test_the_page_leads_with_the_official_winner_and_allows_a_recount(cli, lunch, tmp_path):
    cli("tally", lunch, "-r", "irv", "--tie-break", "lot:7", "--html", tmp_path / "one.html")
    cli("tally", lunch, "-r", "irv", "--compare", "--html", tmp_path / "all.html")
    one, compared = ((tmp_path / name).read_text() for name in ("one.html", "all.html"))
    for text in ("<h1>Curry wins</h1>", "lot:7", hashlib.sha256(lunch.read_bytes()).hexdigest()):
        assert text in one
    assert "Under other rules" not in one
    assert "Under other rules" in compared
    assert "Pizza beats every rival, yet Curry wins" in compared


def test_a_page_needs_its_official_rule(refused, lunch, tmp_path):
    assert "--rule" in refused("tally", lunch, "--html", tmp_path / "page.html")


def test_notebook_tables():
    profile = dv.Profile([[0, 1, 2]], [1_200], HOSTILE)
    for html in (profile._repr_html_(), dv.tally(profile)._repr_html_()):
        assert "<table>" in html
        assert "&lt;b&gt;A&amp;B&lt;/b&gt;" in html
        assert "1,200" in html
    assert "batch" in profile.flat()._repr_html_()
