from dataclasses import replace

import pytest
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

import assoc_magic as am
from assoc_magic.views.plots import lettering, plot_picture
from assoc_magic.views.plots.lettering import Lettering

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a missing glyph

NAMED_KINDS = ("items", "matrix", "grouped", "graph")


def mined(*names):
    return am.fpgrowth([list(names)] * 2)


def drawn(ax):
    ax.figure.canvas.draw()
    return {text.get_text(): text for text in ax.figure.findobj(Text)}


@pytest.fixture
def fresh_font_search():
    lettering._cover.cache_clear()
    lettering._register_new_fonts.cache_clear()
    yield
    lettering._cover.cache_clear()


@pytest.fixture
def no_other_fonts(monkeypatch, fresh_font_search):
    only_ours = [next(lettering._installed_fonts())]
    monkeypatch.setattr(lettering, "_installed_fonts", lambda: only_ours)


@pytest.fixture
def chinese_font(unavailable):
    if Lettering(["全脂牛奶"]).key:
        unavailable("no Chinese font is installed")


@pytest.mark.parametrize("kind", NAMED_KINDS)
def test_names_appear_as_typed(kind):
    texts = drawn(mined("$5_off_$20", "<script>").plot(kind))
    assert not texts["$5_off_$20"].get_parse_math()
    assert "<script>" in texts


@pytest.mark.parametrize("kind", NAMED_KINDS)
def test_chinese_uses_an_installed_font(chinese_font, kind):
    assert {"全脂牛奶", "酸奶"} <= set(drawn(mined("全脂牛奶", "酸奶").plot(kind)))


def test_a_font_that_matplotlib_has_not_listed_is_found(
    chinese_font, fresh_font_search, monkeypatch
):
    bundled = [font for font in fontManager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    assert Lettering(["酸奶"]).key == []


def test_passing_over_a_light_font_prints_nothing(fresh_font_search, monkeypatch, caplog):
    light = replace(fontManager.ttflist[0], name="Only Light", style="normal", weight=300)
    monkeypatch.setattr(fontManager, "ttflist", [*fontManager.ttflist, light])
    assert "Only Light" in dict(lettering._installed_fonts())
    assert caplog.messages == []


@pytest.mark.parametrize("kind", NAMED_KINDS)
def test_with_no_font_names_are_numbered_and_the_key_is_shown(no_other_fonts, kind, capsys):
    result = mined("酸奶", "tea")
    assert {"#1", "tea"} <= set(drawn(result.plot(kind)))
    assert capsys.readouterr().out.split() == ["#1", "酸奶"]
    assert "酸奶" in plot_picture(result.analysis, kind).html("")


def test_a_number_is_never_another_items_name(no_other_fonts):
    assert Lettering(["#1", "茶"]).key == [("#2", "茶")]


def test_names_that_shorten_alike_stay_distinct():
    names = [f"a long name with a {k} in the middle of it" for k in (1, 2)]
    short = Lettering(names, width=12)
    assert [short.label(name) for name in names] == ["a long…f it #1", "a long…f it #2"]
    assert [name for _, name in short.key] == names


def test_control_characters_are_spelt_out():
    assert Lettering(["a\tb"]).label("a\tb") == r"a\tb"
