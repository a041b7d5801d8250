"""Figures of our own, their colours, and the pictures made from them.

A picture has no background, and its colours are mid-tones that read on white and on black alike.
Nothing here writes to ``rcParams``, even for a moment: another thread may be plotting.
"""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
import png

from ...markup import Html, html, printable, tag
from .probes import Probe

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

INK = "#7a7a7a"  # text: a contrast of 4.3 on white and on JupyterLab's dark theme
LINE = "#80808066"  # axes and connectors
GRID = "#8080802b"
WASH = "#80808017"
MUTED = "#80808059"  # data that a threshold leaves out
ACCENT = "#3987c9"  # data
MARK = "#d17a00"  # thresholds
# Low to high. It runs from blue to amber and gets steadily lighter, so it needs no red or green.
RAMP = ("#3564b8", "#8467bd", "#d06a8c", "#f08a3c", "#f2b01e")
# Few to many, on the threshold map. These get steadily darker.
SHADES = ("#c3e2dd", "#93cbd4", "#63add3", "#3f8bc9", "#3567b5", "#4048a0", "#52318a")
# Kinds of item, and none. Each is dark enough to carry white text.
GROUPS = ("#2f74b0", "#b06400", "#1b8060", "#a8457e", "#6f55b5", "#b8402e", "#6d7a12", "#0f7c8c")
SLATE = "#566270"

FAMILY = "DejaVu Sans"  # it ships with matplotlib
FONT_SIZE = 8.5
PIXELS_PER_INCH = 96  # as in CSS
DENSITY = 2

Key = Sequence[tuple[str, str]]  # each number in a picture, and the name that it stands for


@dataclass(frozen=True)
class Picture:
    """A PNG, its size in CSS pixels, and the key to any numbered labels in it."""

    png: bytes
    width: int
    height: int
    key: Key = ()
    probe: Probe | None = field(default=None, compare=False)

    def html(self, alt: str, least_scale: float = 0) -> Html:
        """An image that shrinks to fit, down to some share of its size, with its key below it."""
        style = f"max-width:100%;min-width:{self.width * least_scale:.0f}px;height:auto"
        return Html(
            f'<img src="data:image/png;base64,{b64encode(self.png).decode()}" alt="{html(alt)}" '
            f'width="{self.width}" height="{self.height}" style="{style}">' + key_html(self.key)
        )

    def display(self) -> None:
        from IPython.display import Image, display

        display(Image(self.png, format="png", width=self.width, height=self.height))
        show_key(self.key)


def key_html(key: Key) -> Html:
    """The key as a paragraph, or nothing. A browser has fonts that matplotlib lacks."""
    if not key:
        return Html()
    entries = (tag("b", number) + "&nbsp;" + tag("bdi", name) for number, name in key)
    return tag("p", Html(" &emsp;".join(entries)), classes="tex2jax_ignore mathjax_ignore")


def show_key(key: Key) -> None:
    """Print the key, which works in a notebook, a terminal and a script."""
    for number, name in key:
        print(f"{number:>4}  {printable(name)}")


def ink_on(colour: Iterable[float]) -> str:
    """Black or white, whichever reads better on an RGBA colour."""
    red, green, blue, _ = (part**2.2 for part in colour)
    return "#111111" if 0.21 * red + 0.72 * green + 0.07 * blue > 0.2 else "#ffffff"


def new_figure(width: float, height: float) -> "Figure":
    """A transparent figure of this many inches, which pyplot knows nothing of."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(
        (width, height),
        dpi=PIXELS_PER_INCH * DENSITY,
        facecolor="none",
        edgecolor="none",
    )
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure


def picture(figure: "Figure", key: Key = ()) -> Picture:
    """Draw a figure from ``new_figure``. Pass ``Lettering.key`` if it has users' text."""
    drop_effects(figure)
    figure.canvas.draw()
    return snapshot(figure, key)


def snapshot(figure: "Figure", key: Key = (), compression: int = 3) -> Picture:
    """What is on a figure's canvas now. ``compression`` is zlib's level."""
    canvas: Any = figure.canvas
    width, height = (round(inches * PIXELS_PER_INCH) for inches in figure.get_size_inches())
    rgba, file = np.asarray(canvas.buffer_rgba()), BytesIO()
    # Pillow would try each of PNG's filters on each row, which triples the time and saves little.
    writer = png.Writer(*rgba.shape[1::-1], greyscale=False, alpha=True, compression=compression)
    writer.write_packed(file, (row.tobytes() for row in rgba))
    return Picture(file.getvalue(), width, height, tuple(key))


def drop_effects(drawing: "Artist") -> None:
    """Undo what the user's ``rcParams`` add to every artist: TeX, outlines and wobbly lines."""
    from matplotlib.text import Text

    for artist in drawing.findobj():
        artist.set_path_effects([])
        artist.set_sketch_params(None)
        if isinstance(artist, Text):
            artist.set_usetex(False)
            if (box := artist.get_bbox_patch()) is not None:
                drop_effects(box)
