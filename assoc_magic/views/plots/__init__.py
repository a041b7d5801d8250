"""The plots: on an Axes for ``Result.plot``, and as pictures for the report and the panel."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from ...errors import AssocError, glimpse, nearest
from ...runtime.jobs import job
from .canvas import INK, PIXELS_PER_INCH, Picture, drop_effects, new_figure, picture, show_key
from .chart import Chart, Margin

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ...analysis.run import Analysis
    from ...analysis.threshold_map import ThresholdMap

# Each kind is the function of that name in this module, with its height in inches.
_HOMES = {
    "support": ("histograms", 3.6),
    "confidence": ("histograms", 3.6),
    "lift": ("histograms", 3.6),
    "scatter": ("scatter", 4.6),
    "items": ("items", 4.8),
    "matrix": ("matrices", 5.8),
    "grouped": ("matrices", 5.8),
    "graph": ("graph", 5.4),
    "network": ("network", 5.8),
    "compare": ("comparison", 5.4),
    "thresholds": ("thresholds", 4.6),
}
KINDS = tuple(_HOMES)
_WIDTH = 8.6
_INK_ON_WHITE = "#444444"


def kinds_for(analysis: "Analysis") -> tuple[str, ...]:
    """The kinds that this analysis has the data for."""
    from ...analysis.findings import has_findings

    lacking = {"network": not has_findings(analysis), "compare": not analysis.baskets.groups}
    return tuple(kind for kind in KINDS if not lacking.get(kind))


@job()
def plot(analysis: "Analysis", kind: str, ax: "Axes | None" = None) -> "Axes":
    """Draw on the user's Axes in its own style or, with none, on a new pyplot figure in ours."""
    from matplotlib.axes import Axes

    _check(kind)
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=(_WIDTH, _HOMES[kind][1]), facecolor="white")
        try:
            chart = _draw(_filling(figure, _INK_ON_WHITE), analysis, kind)
        except BaseException:
            pyplot.close(figure)  # or a notebook would show it empty
            raise
        drop_effects(figure)
    elif isinstance(ax, Axes):
        chart = _draw(Chart(ax), analysis, kind)
    else:
        raise AssocError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    show_key(chart.key)
    return chart.ax


@job()
def plot_picture(
    analysis: "Analysis",
    kind: str,
    width: float = 880,
    height: float = 480,
    threshold_map: "ThresholdMap | None" = None,
) -> Picture:
    """One kind of plot, of this size in CSS pixels. Given a map, ``thresholds`` mines nothing."""
    _check(kind)
    figure = new_figure(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
    extras = [threshold_map] if kind == "thresholds" else []
    chart = _draw(_filling(figure, INK, "figure"), analysis, kind, *extras)
    return replace(picture(figure, chart.key), probe=chart.probe)


@job()
def distributions(analysis: "Analysis") -> Picture:
    """The support and confidence histograms, side by side."""
    figure = new_figure(880 / PIXELS_PER_INCH, 2.5)
    for kind, left in (("support", 0.6), ("confidence", 5.2)):
        _draw(Chart.within(figure, (left, 0.45, 3.75, 1.58)), analysis, kind)
    return picture(figure)


def _check(kind: object) -> None:
    if kind not in KINDS:
        raise AssocError(
            f"There is no plot {glimpse(kind)}.{nearest(str(kind), KINDS)} "
            f"The kinds are {', '.join(KINDS)}."
        )


def _filling(figure: "Figure", ink: str, margin: Margin | None = None) -> Chart:
    figure.set_layout_engine("none")
    figure.subplots_adjust(0.125, 0.11, 0.9, 0.88)  # the room that labels are planned for
    figure.set_layout_engine("constrained", w_pad=0.06, h_pad=0.06)
    return Chart(figure.add_subplot(), ink, margin)


def _draw(chart: Chart, analysis: "Analysis", kind: str, *extras: object) -> Chart:
    getattr(import_module(f".{_HOMES[kind][0]}", __name__), kind)(chart, analysis, *extras)
    return chart
