"""Figures of our own, their colours, and the pictures made from them.

A picture has no background, and its colours are mid-tones that read on white and on black alike.
Nothing here writes to ``rcParams``, even for a moment: another thread may be plotting.
"""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any

from ..markup import Html, html, printable, tag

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

    def html(self, alt: str) -> Html:
        """An image that shrinks to fit, with its key below it."""
        return Html(
            f'<img src="data:image/png;base64,{b64encode(self.png).decode()}" alt="{html(alt)}" '
            f'width="{self.width}" height="{self.height}" style="max-width:100%;height:auto">'
            + key_html(self.key)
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


def ink_on(colour: Sequence[float]) -> str:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = (part**2.2 for part in colour[:3])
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
        layout="none",
    )
    FigureCanvasAgg(figure)
    return figure


def picture(figure: "Figure", key: Key = ()) -> Picture:
    """Draw a figure from ``new_figure``. Pass ``Lettering.key`` if it has users' text."""
    drop_effects(figure)
    figure.canvas.draw()
    return snapshot(figure, key)


def snapshot(figure: "Figure", key: Key = ()) -> Picture:
    """What is on a figure's canvas now."""
    from PIL import Image

    canvas: Any = figure.canvas
    pixels = canvas.buffer_rgba()
    image = Image.frombuffer("RGBA", (pixels.shape[1], pixels.shape[0]), pixels, "raw")
    png = BytesIO()
    image.save(png, "png", compress_level=2)
    width, height = (round(inches * PIXELS_PER_INCH) for inches in figure.get_size_inches())
    return Picture(png.getvalue(), width, height, tuple(key))


def drop_effects(drawing: "Artist") -> None:
    """Undo what the user's ``rcParams`` add to every artist: TeX, outlines and wobbly lines."""
    from matplotlib.text import Text

    for artist in drawing.findobj():
        artist.set_path_effects([])
        artist.set_sketch_params(None)
        if isinstance(artist, Text):
            artist.set_usetex(False)
