"""What each column of a frame is for."""

from dataclasses import dataclass, field

from ..errors import AssocError
from .columns import Column, Frame
from .request import Request


@dataclass
class Plan:
    layout: str | None
    columns: list[Column]  # those that hold the items
    keys: list[Column] = field(default_factory=list)  # rows with equal keys make one basket
    id_column: Column | None = None  # names each row's basket
    quantity: Column | None = None
    weight: Column | None = None
    chosen: bool = False  # the user named the columns, so none is set aside


def plan_from_options(frame: Frame, request: Request) -> Plan:
    """As much of a plan as the options give."""
    options = request.options
    keys = [frame.find(name, "--basket") for name in options.basket]
    item, quantity, weight = (
        None if (name := getattr(options, option)) is None else frame.find(name, f"--{option}")
        for option in ("item", "quantity", "weight")
    )
    weight = weight or frame.default_weight
    taken = {*keys, quantity, weight, *(frame.find(name, "--drop") for name in options.drop)}
    columns = [frame.find(name, "--columns") for name in options.columns] or frame.columns
    if item is not None:
        if item in taken:
            raise AssocError(f"--item {item.name} is also named by another flag: choose one.")
        if options.layout in ("onehot", "table"):
            raise AssocError(f"--layout {options.layout} takes no --item: choose with --columns.")
        columns = [item]
    columns = [column for column in dict.fromkeys(columns) if column not in taken]
    if not columns:
        raise AssocError("No column is left to hold the items: check --drop, --columns and --sep.")
    chosen = item is not None or bool(options.columns)
    return Plan(
        options.layout or frame.default_layout, columns, keys, None, quantity, weight, chosen
    )
