"""The whole list that Tab shows in JupyterLab, which adds to and filters the kernel's."""

import IPython
import pytest

from assoc_magic.options import OPTIONS, TARGETS
from waiting import assert_soon

pytestmark = pytest.mark.skipif(IPython.version_info < (8, 6), reason="no matchers before 8.6")

SHOP = """
import pandas as pd
lines = pd.DataFrame({"order id": [1, 1, 2, 2], "item": ["GREEN TEA", "JAM", "JAM", "TEA CUP"]})
"""


@pytest.fixture(scope="module")
def tab(notebook):
    notebook.run(SHOP)
    cell = notebook.run("")
    page, editor = notebook.page, cell.locator(".cm-content")

    def press(typed):
        page.keyboard.press("Escape")
        editor.click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(typed)
        page.keyboard.press("Tab")
        return editor

    return press


def listed(notebook):
    return notebook.page.locator(".jp-Completer:visible .jp-Completer-match").all_text_contents()


def test_two_dashes_list_every_flag_and_nothing_else(notebook, tab):
    tab("%%fpgrowth --")
    wanted = {name.replace("_", "-") for name in OPTIONS}
    assert_soon(lambda: {f[2:].removeprefix("no-") for f in listed(notebook)} == wanted)
    assert all(entry.startswith("--") for entry in listed(notebook))


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("%%fpgrowth --target ", list(TARGETS)),
        ("%fpgrowth lines --basket ", ['"order id"', "item"]),
        ("%fpgrowth lines --rhs ", ["JAM", '"GREEN TEA"', '"TEA CUP"']),
        ("%fpgrowth lines --rhs tea", ['"GREEN TEA"', '"TEA CUP"']),
    ],
)
def test_a_flag_lists_only_its_values(notebook, tab, typed, wanted):
    tab(typed)
    assert_soon(lambda: listed(notebook)[: len(wanted)] == wanted)
    # After the kernel's entries, JupyterLab lists the words of the cell itself.
    assert all(word in typed for word in listed(notebook)[len(wanted) :])


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("%fpgrowth lines --min-s", "%fpgrowth lines --min-support"),
        ("%fpgrowth lines --lhs green", '%fpgrowth lines --lhs "GREEN TEA"'),
    ],
)
def test_a_choice_replaces_what_was_typed(notebook, tab, typed, completed):
    editor = tab(typed)
    assert_soon(lambda: len(listed(notebook)) == 1)
    notebook.page.keyboard.press("Enter")
    assert_soon(lambda: editor.inner_text() == completed)
