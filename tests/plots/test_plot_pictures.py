import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from matplotlib import patheffects, pyplot, style
from matplotlib.colors import to_rgb
from PIL import Image

from assoc_magic.analysis.threshold_map import ThresholdMap
from assoc_magic.views.plots import canvas, distributions, kinds_for, plot_picture
from assoc_magic.views.plots.live import LiveFigure

LOUD = {
    "text.usetex": True,
    "font.size": 22,
    "font.family": "serif",
    "font.weight": "bold",
    "axes.grid": True,
    "axes.titlelocation": "right",
    "xtick.minor.visible": True,
    "ytick.labelright": True,
    "figure.autolayout": True,
    "figure.dpi": 50,
    "lines.marker": "x",
    "path.sketch": (1, 100, 2),
    "path.effects": [patheffects.withStroke(linewidth=4, foreground="w")],
}


def pixels(picture):
    return np.asarray(Image.open(BytesIO(picture.png)))


def luminance(colour):
    return np.power(to_rgb(colour), 2.2) @ (0.2126, 0.7152, 0.0722)


def test_a_picture_holds_the_pixels_of_its_figure():
    figure = canvas.new_figure(2, 1)
    figure.text(0.2, 0.4, "hello", color=canvas.ACCENT)
    picture = canvas.picture(figure)
    assert (picture.width, picture.height) == (192, 96)
    assert np.array_equal(pixels(picture), np.asarray(figure.canvas.buffer_rgba()))
    assert pixels(picture)[0, 0, 3] == 0 < pixels(picture)[..., 3].max()


def test_the_alt_text_and_the_key_stay_text():
    page = canvas.Picture(b"", 1, 1, [("#1", "<script>")]).html('"><b>')
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert 'alt="&quot;&gt;&lt;b&gt;"' in page


def test_the_colours_read_on_both_themes_and_the_ramps_need_no_hue():
    for colour, least in ((canvas.INK, 4), (canvas.ACCENT, 3), (canvas.MARK, 3)):
        for page in ("#ffffff", "#111111"):
            dark, light = sorted([luminance(colour), luminance(page)])
            assert (light + 0.05) / (dark + 0.05) > least
    assert (np.diff([luminance(colour) for colour in canvas.RAMP]) > 0).all()
    assert (np.diff([luminance(colour) for colour in canvas.SHADES]) < 0).all()


def test_pictures_ignore_the_users_settings_and_pyplot(typed):
    def everything():
        analysis = typed.analysis
        strip = LiveFigure().draw(analysis, ThresholdMap(analysis))
        return [
            strip,
            distributions(analysis),
            *(plot_picture(analysis, k) for k in kinds_for(analysis)),
        ]

    plain = everything()
    with style.context(["fivethirtyeight", "dark_background", LOUD]):
        assert [a == b for a, b in zip(everything(), plain, strict=True)] == [True] * len(plain)
    assert not pyplot.get_fignums()


def test_the_support_histogram_outlives_too_many_rules(typed):
    whole, limited = (pixels(distributions(r.analysis)) for r in (typed, typed.refine(max_rules=3)))
    half = whole.shape[1] // 2 - 40
    assert np.array_equal(whole[:, :half], limited[:, :half])
    assert not np.array_equal(whole, limited)


def test_the_distributions_import_nothing_heavy():
    program = (
        "import sys, assoc_magic as am; from assoc_magic.views.plots import distributions;"
        "distributions(am.fpgrowth([['a', 'b']] * 2).analysis);"
        "print(*{'pandas', 'scipy', 'numba', 'matplotlib.pyplot'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


@pytest.mark.parametrize(
    "move",
    [
        {"min_support": 40},
        {"min_support": 3},
        {"min_support": 5000},
        {"min_confidence": 2 / 3},
        {"min_confidence": 0},
        {"min_confidence": 1.0},
    ],
    ids=str,
)
def test_a_live_frame_is_what_a_new_figure_would_draw(shop, move):
    start, moved = shop.analysis, shop.analysis.refined(**move)
    known, figure = ThresholdMap(start), LiveFigure()
    before = figure.draw(start, known)
    after = figure.draw(moved, known)
    assert (after.width, after.height) == (880, 230)
    assert after != before
    assert after == LiveFigure().draw(moved, known)
    if moved.min_count < 5000:  # inside the map's range, the axes' labels stay where they were
        for margin in (np.s_[-60:], np.s_[:, :70]):
            assert np.array_equal(pixels(before)[margin], pixels(after)[margin])


@pytest.mark.parametrize("least", [0.1, 0.333, 0.5, 0.999, 1.0])
def test_the_live_bars_count_what_the_thresholds_keep_and_drop(shop, least):
    known, figure = ThresholdMap(shop.analysis), LiveFigure()
    tighter = shop.refine(min_support=6, min_confidence=least)
    figure.draw(tighter.analysis, known)
    itemsets, rules = (
        [sum(path.vertices[1, 1] for path in bars.get_paths()) for bars in ax.collections]
        for ax in figure._figure.axes[:2]
    )
    assert itemsets == [shop.n_itemsets - tighter.n_itemsets, tighter.n_itemsets]
    assert rules == [shop.refine(min_support=6).n_rules - tighter.n_rules, tighter.n_rules]


@pytest.mark.parametrize("options", [{"max_rules": 3}, {"target": "maximal"}, {"exclude": "*"}])
def test_the_live_figure_draws_odd_results_and_frees_its_artists(typed, options):
    analysis, figure = typed.analysis.refined(**options), LiveFigure()
    known = ThresholdMap(analysis)
    known.explore(analysis)
    assert pixels(figure.draw(analysis, known))[..., 3].any()
    figure.close()
    assert not figure._figure.axes
