"""The export box, with no kernel."""

import ipywidgets as widgets
import pandas as pd
import pytest

from assoc_magic.views.export import sheets

from .panel_parts import asks, is_shown, part, press, send, sliders, text


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def export(panel, name, what="result"):
    part(panel, "export", widgets.Text).value = str(name)
    part(panel, "export", widgets.Dropdown).value = what
    press(panel, "save")
    return text(panel, "export-note")


def test_only_replace_overwrites_a_file(make_panel, folder):
    panel, path = make_panel(), folder / "out.csv"
    path.write_text("mine")
    for _ in range(3):
        assert "out.csv exists" in export(panel, "out.csv")
    assert (path.read_text(), is_shown(panel, "replace")) == ("mine", True)
    press(panel, "replace")
    assert len(pd.read_csv(path)) == panel.result.n_rules
    assert not is_shown(panel, "replace")


@pytest.mark.parametrize("change", ["name", "slider"])
def test_a_change_takes_back_the_offer_to_replace(make_panel, folder, change):
    panel, paths = make_panel(), [folder / "one.csv", folder / "other.csv"]
    for path in paths:
        path.write_text("mine")
    export(panel, "one.csv")
    if change == "name":
        part(panel, "export", widgets.Text).value = "other.csv"
    else:
        sliders(panel)[0].value = 9
    press(panel, "replace")
    assert [path.read_text() for path in paths] == ["mine", "mine"]


def test_a_file_holds_the_settings_at_the_press(make_panel, folder, monkeypatch):
    panel, waiting = make_panel(), []
    n_rules = panel.result.n_rules
    monkeypatch.setattr(panel._exporter, "_start", waiting.append)
    export(panel, "out.csv")
    sliders(panel)[0].value = 12
    waiting.pop()()
    assert len(pd.read_csv("out.csv")) == n_rules != panel.result.n_rules


def test_each_part_can_be_written(make_panel, folder):
    panel = make_panel()
    assert export(panel, folder / "sets.csv", "itemsets only") == "Wrote sets.csv."
    assert len(pd.read_csv("sets.csv")) == panel.result.n_itemsets
    assert "No rule is starred" in export(panel, "stars.csv", "starred rules")
    send(panel, asks(panel, "star")[1], on=True)
    export(panel, "stars.csv", "starred rules")
    assert pd.read_csv("stars.csv").lift.tolist() == pytest.approx([panel.result.rules.lift[1]])
    assert "Cannot export" in export(panel, "out.doc")


@pytest.mark.parametrize("name", ["../out.csv", "{parent}/out.csv", "~/out.csv", "link/out.csv"])
def test_nothing_is_written_outside_the_working_folder(make_panel, folder, monkeypatch, name):
    monkeypatch.setenv("HOME", str(folder.parent))
    (folder / "link").symlink_to(folder.parent)
    assert "outside the working folder" in export(make_panel(), name.format(parent=folder.parent))
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    ("fault", "note"), [(KeyboardInterrupt, "Stopped."), (MemoryError, "MemoryError")]
)
def test_an_export_that_ends_early_says_so(make_panel, folder, monkeypatch, fault, note):
    def fail(*args):
        raise fault

    monkeypatch.setattr(sheets, "checkpoint", fail)
    assert note in export(make_panel(), "out.csv")
    assert list(folder.iterdir()) == []
