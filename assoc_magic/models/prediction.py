"""``--predict COLUMN``: read a table, fit a classifier, and try it on rows that it has not seen."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import AssocError, LimitError, counted
from ..options import Affects, MiningOptions, ReadOptions
from ..options.line import Origin, flags
from ..reading.build.checks import whole_weights
from ..reading.infer import load_table
from ..reading.request import Request
from ..reading.table import Column, Table
from ..runtime.jobs import job
from ..runtime.kernels import Array
from .classifier import estimator_class

if TYPE_CHECKING:
    import pandas as pd

    from .estimator import RuleClassifier

_FOLDS = 5
_PLENTY_OF_ROWS = 5_000  # from here, holding out one fold is enough
_MOST_CLASSES = 100
_MOST_WEIGHT = 5_000_000
_LIMITS, _COLUMN_OPTIONS = ("max_rules", "max_lhs"), ("columns", "drop", "weight")


@job()
def fit_column(
    data: Any, column: Any, origin: Origin, mining: MiningOptions, *, typed: bool = False
) -> "RuleClassifier":
    """A classifier for one column of a source. ``typed`` says that ``data`` is a cell's text."""
    estimator = estimator_class()
    from .summary import Trial

    request, given = Request(origin), mining.changed()
    table = load_table(data, request, typed)
    target = table.find(column, "--predict")
    X, y, notes = _features_and_classes(table, target, origin.options)
    limits = {name: given.pop(name) for name in _LIMITS if name in given}
    reading = origin.options.without(Affects.FILE).changed()
    unused = given | {k: v for k, v in reading.items() if k not in (*_COLUMN_OPTIONS, "layout")}
    if unused:
        notes.append(f"--predict makes no use of {flags(unused)}.")
    model = estimator(**limits).fit(X, y)
    model._trial = Trial(*_held_out(model, X, y), [*request.notes, *table.notes, *notes])
    model._files = request.files
    return model


def _features_and_classes(
    table: Table, target: Column, options: ReadOptions
) -> tuple["pd.DataFrame", "pd.Series", list[str]]:
    import pandas as pd

    weight = None if options.weight is None else table.find(options.weight, "--weight")
    others = [target, weight, *(table.find(name, "--drop") for name in options.drop)]
    chosen = [table.find(name, "--columns") for name in options.columns] or table.columns
    columns = [each for each in dict.fromkeys(chosen) if each not in others]
    if not columns:
        raise AssocError(f"--predict needs a table with other columns beside {target.title!r}.")
    X = pd.concat([_series(each) for each in columns], axis=1)
    rows, y = _classes(target)
    notes = [f"Skipped {counted(n, 'row')} with no {target.title}." for n in [len(X) - len(y)] if n]
    repeats = np.repeat(np.arange(len(y)), 1 if weight is None else _weights(table, weight, rows))
    return X.iloc[rows[repeats]], y.iloc[repeats], notes


def _series(column: Column) -> "pd.Series":
    import pandas as pd

    cells = np.fromiter([*column.values, None], object)[column.codes]
    return pd.Series(cells, dtype="category" if column.categorical else object, name=column.title)


def _classes(target: Column) -> tuple[Array, "pd.Series"]:
    """The rows that have a class, and their classes, typed as pandas would read them."""
    import pandas as pd

    from .features import feature_of

    names, codes = feature_of(_series(target), "category")
    numbers = pd.to_numeric(names, errors="coerce")
    is_numeric = not np.isnan(numbers).any()
    if len(names) > _MOST_CLASSES or (is_numeric and (numbers % 1).any() and len(names) > 10):
        raise AssocError(
            f"--predict needs a column of classes, and {target.title!r} has "
            f"{counted(len(names), 'value')}: group them first, as pandas.cut does for numbers."
        )
    if len(names) < 2:
        raise AssocError(f"--predict needs two or more classes in {target.title!r}.")
    if is_numeric and not (numbers % 1).any():
        names = numbers.astype(np.int64)
    elif [name.casefold() for name in names] == ["false", "true"]:
        names = np.array([False, True])
    rows = np.flatnonzero(codes >= 0)
    return rows, pd.Series(names[codes[rows]], name=target.title)


def _weights(table: Table, column: Column, rows: Array) -> Array:
    counts = np.append(whole_weights(table, column), 0)[column.codes[rows]]
    if not 2 <= counts.sum() <= _MOST_WEIGHT:
        raise LimitError(f"--predict takes weights that sum to between 2 and {_MOST_WEIGHT:,}.")
    return np.asarray(counts.astype(np.int64))


def _held_out(model: "RuleClassifier", X: "pd.DataFrame", y: "pd.Series") -> tuple[Array, str]:
    """A confusion matrix, from fits that did not see the rows that they predict, and its method."""
    from sklearn.base import clone

    X = X.drop(columns=model.left_out_) if len(model.left_out_) < X.shape[1] else X
    true = np.searchsorted(model.classes_, y.to_numpy())
    folds = np.empty(len(y), int)
    folds[np.lexsort((np.random.default_rng(0).random(len(y)), true))] = np.arange(len(y)) % _FOLDS
    confusion = np.zeros((len(model.classes_),) * 2, np.int64)
    is_long = len(y) >= _PLENTY_OF_ROWS
    for fold in range(1 if is_long else min(_FOLDS, len(y))):
        hidden = folds == fold
        predicted = clone(model).fit(X[~hidden], true[~hidden]).predict(X[hidden])
        np.add.at(confusion, (true[hidden], predicted), 1)
    which = "A fifth" if is_long else "Each fifth"
    return confusion, f"{which} of the rows was predicted by rules fitted to the other four."
