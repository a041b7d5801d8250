import re
import runpy
from pathlib import Path

import pytest
from IPython.utils.capture import capture_output

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


# The Spark page's examples run with the Spark tests, which have a session.
@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p) and p.stem != "spark"], ids=lambda page: page.name
)
def test_examples_run(page, shell):
    shell.run_cell("import assoc_magic as am")
    for example in examples(page):
        with capture_output() as output:
            outcome = shell.run_cell(example)
        assert outcome.success, example + output.stdout + output.stderr
        assert "Traceback" not in output.stdout + output.stderr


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
