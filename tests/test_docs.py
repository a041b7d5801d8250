import re
import runpy

import pytest

from manual import ROOT, examples, run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


# The Spark page's examples run with the Spark tests, which have a session.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p) and p.stem != "spark"], ids=lambda page: page.name
)
def test_examples_run(page, shell):
    run_examples(page, shell)


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert runpy.run_path(ROOT / "docs/update_tables.py")["updated"](text) == text


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
