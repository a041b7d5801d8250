"""An explanation's parts. Each is written once, and shows as HTML or as text."""

import textwrap
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...markup import Html, can_display, html, html_table, page, printable, tag, text_table
from ...runtime.jobs import job
from ..plots.canvas import Picture

if TYPE_CHECKING:
    from .sheet import Sheet

_STYLE = """
.am.am .am-step{font-size:14px;font-weight:600;margin:1.3em 0 .3em;padding-top:.5em;
 border-top:2px solid var(--am-line)}
.am.am .am-steps .am-title{font-size:16px}
.am .am-steps p:not(.am-step){max-width:60em}
.am .am-drawing{overflow-x:auto;margin:.4em 0}
.am.am .am-steps table{margin:.4em 0 .7em}
.am.am .am-steps td{overflow-wrap:break-word}
.am .am-kept{color:var(--am-accent);font-weight:600}
.am .am-out{opacity:.66}
.am .am-unbroken{white-space:nowrap}
""".replace("\n", "")
_TERMINAL_WIDTH = 100
PAGE_WIDTH = 880  # in CSS pixels
_LEAST_SCALE = 0.85  # a drawing scrolls sideways rather than shrink further


class Kept(str):
    """A table cell that stands out."""

    classes = "am-kept"


class Out(str):
    """A table cell that fades."""

    classes = "am-out"


@dataclass(frozen=True)
class Text:
    words: str
    classes: str = ""

    def html(self) -> Html:
        return tag("p", self.words, classes=self.classes)

    def text(self) -> str:
        return textwrap.fill(
            printable(self.words), _TERMINAL_WIDTH, break_long_words=False, break_on_hyphens=False
        )


@dataclass(frozen=True)
class Heading:
    words: str
    classes: str = "am-step"

    def html(self) -> Html:
        return tag("p", tag("b", self.words), classes=self.classes)

    def text(self) -> str:
        return f"\n== {printable(self.words)} =="


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_text: int = 99  # the columns after these hold numbers
    unbroken: Sequence[str] = ("count", "lift")  # the columns that never wrap

    def html(self) -> Html:
        rows = [list(map(self._styled, self.header, row)) for row in self.rows]
        return html_table(self.header, rows, self.n_text)

    def _styled(self, column: str, cell: str) -> Html:
        classes = [cell.classes] if isinstance(cell, Kept | Out) else []
        classes += ["am-unbroken"] if column in self.unbroken else []
        return tag("span", cell, classes=" ".join(classes)) if classes else html(cell)

    def text(self) -> str:
        return "\n" + textwrap.indent(text_table(self.header, self.rows, self.n_text), "  ") + "\n"


@dataclass(frozen=True)
class Drawing:
    draw: Callable[[], "Sheet"]
    alt: str
    outline: str  # what a terminal shows in its place
    omission: str = ""  # what the picture leaves out
    outline_omission: str = ""

    @cached_property
    def picture(self) -> Picture:
        return self.draw().picture()

    def display(self) -> list["Block"]:
        """Show the picture as an image output, and return what is to be said below it."""
        from IPython.display import display

        picture = self.picture
        size = {"width": picture.width, "height": picture.height}
        display(
            {"image/png": b64encode(picture.png).decode(), "text/plain": self.outline},
            metadata={"image/png": size | {"unconfined": picture.width > PAGE_WIDTH}},
            raw=True,
        )
        key = ", ".join(f"{number} is {name}" for number, name in picture.key)
        return [left_out(words) for words in (key, self.omission) if words]

    def html(self) -> Html:
        remark = [left_out(self.omission).html()] if self.omission else []
        image = self.picture.html(self.alt, _LEAST_SCALE)
        return tag("div", tag("div", image, classes="am-drawing"), *remark)

    def text(self) -> str:
        return f"\n{textwrap.indent(self.outline, '  ')}\n{Text(self.outline_omission).text()}"


Block = Text | Heading | Table | Drawing


def left_out(words: str) -> Text:
    """A remark on what is not shown."""
    return Text(words, "am-note")


class Step:
    """One stage of an algorithm. Its title suits any thresholds. It is written on first use."""

    def __init__(self, title: str, write: Callable[[], Iterable[Block]]) -> None:
        self.title, self._write = title, write

    @cached_property
    @job()
    def blocks(self) -> list[Block]:
        return list(self._write())

    def html(self) -> Html:
        """The step without its title, with its pictures inline."""
        return as_html(self.blocks)

    def __repr__(self) -> str:
        return as_text([Heading(self.title), *self.blocks])


class Document:
    """Something that shows as HTML and pictures in a notebook, and as text elsewhere."""

    def _blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _ipython_display_(self) -> None:
        """Pictures go out as images of their own, since some viewers drop those inside HTML."""
        from IPython.display import display

        if not can_display("text/html"):
            display({"text/plain": repr(self)}, raw=True)
            return
        waiting: list[Block] = []

        def flush() -> None:
            if waiting:
                display({"text/html": as_html(waiting), "text/plain": as_text(waiting)}, raw=True)
                waiting.clear()

        for block in self._blocks():
            if isinstance(block, Drawing):
                flush()
                waiting += block.display()
            else:
                waiting.append(block)
        flush()


class Explanation(Document):
    """An algorithm's steps. It displays as tables and pictures, and prints as text."""

    def __init__(self, introduction: Sequence[Block], steps: Sequence[Step]) -> None:
        self._content = list(introduction)
        for number, step in enumerate(steps, 1):
            self._content += [Heading(f"{number}. {step.title}"), *step.blocks]

    def _blocks(self) -> list[Block]:
        return self._content


def as_html(blocks: Iterable[Block]) -> Html:
    return page(tag("div", *(block.html() for block in blocks), classes="am-steps"), style=_STYLE)


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(block.text() for block in blocks).replace("\n\n\n", "\n\n").strip("\n")
