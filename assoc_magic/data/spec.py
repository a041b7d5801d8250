"""How a source was read, in enough detail to read another the same way with no guessing."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self


@dataclass(frozen=True)
class Ranges:
    """How a table's numeric column was cut."""

    names: tuple[str, ...]
    limits: tuple[float, ...]  # the highest number that falls in each range but the last


@dataclass(frozen=True)
class ReadSpec:
    """A reading of a source. Columns are named by their printed names.

    >>> spec = ReadSpec("table", items=("age",), cuts={"age": Ranges(("1", "2 to 9"), (1.5,))})
    >>> ReadSpec.from_plain(spec.to_plain()) == spec
    True
    """

    layout: str = "baskets"  # or long, onehot or table
    # How lines of text become cells.
    skip: int = 0
    sep: str | None = None
    header: bool = False
    subheader: int = 0  # rows of units or types under the header
    prefix: str | None = None  # the kind of id or bullet that starts each line
    has_sums: bool = False  # the last row holds the sums of the others
    # What each column is for.
    key: tuple[str, ...] = ()  # rows that agree in these columns make one basket
    carry_key: bool = False  # a blank key repeats the one above it
    id: str | None = None  # names the basket of each row, where there is no key
    items: tuple[str, ...] = ()  # empty where every other cell of a row is an item
    drop: tuple[str, ...] = ()  # but for the cells of these
    extras: tuple[str, ...] = ()  # each adds column=value items
    quantity: str | None = None
    weight: str | None = None
    # How cells become items.
    item_sep: str | None = None  # what separates the items inside one cell
    verbatim: bool = False  # no cell is taken for padding, and none loses a mark
    cuts: Mapping[str, Ranges] = field(default_factory=dict)
    ignore_case: bool | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that this reading uses."""
        named = (*self.key, self.id, *self.items, *self.extras, self.quantity, self.weight)
        return tuple(name for name in named if name is not None)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The columns that give column=value items."""
        return self.items if self.layout == "table" else self.extras

    def to_plain(self) -> dict[str, Any]:
        """The spec as data that JSON can hold."""
        return asdict(self)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        known = {each.name: plain[each.name] for each in fields(cls) if each.name in plain}
        known |= {name: tuple(value) for name, value in known.items() if isinstance(value, list)}
        known["cuts"] = {
            name: Ranges(tuple(ranges["names"]), tuple(ranges["limits"]))
            for name, ranges in known.get("cuts", {}).items()
        }
        return cls(**known)
