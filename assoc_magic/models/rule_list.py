"""A fitted list of class rules, with what it takes to apply, show and store it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..runtime.kernels import Array
from . import file
from .class_rules import Rule
from .conditions import CUT_TESTS, GAP_TESTS, VALUE_TESTS, Condition
from .features import CATEGORY, NUMBER, UNUSED

if TYPE_CHECKING:
    import pyarrow as pa

_TESTS = {NUMBER: CUT_TESTS + GAP_TESTS, CATEGORY: VALUE_TESTS + GAP_TESTS}


@dataclass(frozen=True, eq=False)
class RuleList:
    rules: list[Rule]
    counts: Array  # for each rule and then the default, the fitted rows of each class that it got
    classes: Array
    names: list[str]  # of the table's columns
    kinds: list[str]
    is_named: bool  # False where the names are only positions
    target: str | None

    @cached_property
    def shares(self) -> Array:
        """One average row is added to each rule's own, so that no class is ever ruled out."""
        average = self.counts.sum(axis=0) / self.counts.sum()
        return np.asarray((self.counts + average) / (self.counts.sum(axis=1, keepdims=True) + 1))

    @cached_property
    def predictions(self) -> Array:
        return np.asarray(self.classes[self.shares.argmax(axis=1)])

    @property
    def left_out(self) -> list[str]:
        return [name for name, kind in zip(self.names, self.kinds, strict=True) if kind == UNUSED]

    def frame(self) -> pd.DataFrame:
        """A row for each rule, and a last one for the default."""
        covered = self.counts.sum(axis=1)
        texts = [" and ".join(each.spell(self.names) for each in rule) for rule in self.rules]
        return pd.DataFrame(
            {
                "rule": [*texts, "otherwise"],
                "prediction": self.predictions,
                "count": covered,
                "coverage": covered / covered.sum(),
                "accuracy": self.counts.max(axis=1) / np.where(covered, covered, np.nan),
            }
        )

    def stored(self) -> tuple[file.Header, "pa.Table"]:
        import pyarrow as pa

        fields = {"column": pa.int32(), "test": pa.string(), "cut": pa.float64()}
        condition = pa.struct(fields | {"value": pa.string()})
        schema = pa.schema({"conditions": pa.list_(condition), "counts": pa.list_(pa.int64())})
        conditions = [list(map(_stored, rule)) for rule in [*self.rules, ()]]
        header = {
            "target": self.target,
            "classes": list(map(file.plain, self.classes)),
            "spec": {"columns": self.names, "kinds": self.kinds, "named": self.is_named},
        }
        return header, pa.table([conditions, self.counts.tolist()], schema=schema)

    @classmethod
    def restored(cls, header: file.Header, table: "pa.Table") -> Self:
        spec, classes = header["spec"], header["classes"]
        *rules, default = (tuple(map(_restored, rule)) for rule in table["conditions"].to_pylist())
        counts = np.array(table["counts"].to_pylist(), np.int64)
        file.check(not default and counts.shape[1] == len(classes))
        file.check(all(c.test in _TESTS[spec["kinds"][c.column]] for rule in rules for c in rule))
        classes = np.array(classes, object if isinstance(classes[0], str) else None)
        names, kinds = spec["columns"], spec["kinds"]
        return cls(rules, counts, classes, names, kinds, spec["named"], header["target"])


def _stored(condition: Condition) -> dict[str, Any]:
    column, test, value = condition
    return {"column": column, "test": test, "cut" if test in CUT_TESTS else "value": value}


def _restored(stored: dict[str, Any]) -> Condition:
    test = stored["test"]
    return Condition(stored["column"], test, stored["cut" if test in CUT_TESTS else "value"])
