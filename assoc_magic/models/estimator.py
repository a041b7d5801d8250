"""``RuleClassifier``: an ordered list of class rules, as a scikit-learn estimator."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from ..errors import AssocError, counted, glimpse
from ..runtime.files import PathName
from ..runtime.jobs import job
from ..runtime.kernels import Array
from . import file
from .class_rules import Rows
from .conditions import Features, all_hold
from .covering import class_counts, first_match, learn
from .features import UNUSED, feature_of, kind_of
from .rule_list import RuleList
from .summary import Trial, summary_html, summary_text

if TYPE_CHECKING:
    import pyarrow as pa


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A short list of mined rules. The first that applies to a row gives its class.

    It takes text, numbers and missing values as they are. ``max_rules`` is the most rules in the
    list, and ``max_lhs`` the most conditions in a rule. After ``fit``, ``rules_`` holds the list,
    ``default_`` the class of a row that no rule applies to, and ``left_out_`` the columns that
    were taken for ids, names or dates.

    >>> people = pd.DataFrame({"age": [3, 5, 8, 30, 41, 57]})
    >>> model = RuleClassifier().fit(people, ["child"] * 3 + ["adult"] * 3)
    >>> model.rules_[["rule", "prediction"]].values.tolist(), model.default_
    ([['age > 20', 'adult']], 'child')
    """

    def __init__(self, max_rules: int = 10, max_lhs: int = 3) -> None:
        self.max_rules = max_rules
        self.max_lhs = max_lhs

    def fit(self, X: Any, y: Any) -> Self:
        """Mine the rules that predict ``y`` from a frame or an array."""
        for name, value in self.get_params().items():
            if not isinstance(value, int | np.integer) or value < 1:
                raise AssocError(
                    f"{name} cannot be {glimpse(value)}: give a whole number from 1 up."
                )
        table, target = self._table(X, reset=True), getattr(y, "name", None)
        classes, numbers = _classes_of(y)
        check_consistent_length(table, numbers)
        is_named = hasattr(self, "feature_names_in_")
        names = (
            list(self.feature_names_in_) if is_named else [f"x{k}" for k in range(table.shape[1])]
        )
        kinds = [kind_of(column, is_named and len(names) > 1) for _, column in table.items()]
        used = [k for k, kind in enumerate(kinds) if kind != UNUSED]
        rows = Rows({k: feature_of(table.iloc[:, k], kinds[k]) for k in used}, numbers)
        with job():
            rules = learn(rows, int(self.max_rules), int(self.max_lhs))
        counts = class_counts(list(map(rows.passing, rules)), numbers, len(classes))
        target = None if target is None else str(target)
        return self._holding(RuleList(rules, counts, classes, names, kinds, is_named, target))

    def predict(self, X: Any) -> Array:
        """Each row's class."""
        numbers = self.apply(X)
        return self._list.predictions.take(numbers)

    def predict_proba(self, X: Any) -> Array:
        """For each row, the classes' shares among the fitted rows that got the same rule."""
        numbers = self.apply(X)
        return self._list.shares.take(numbers, axis=0)

    def apply(self, X: Any) -> Array:
        """The row of ``rules_`` behind each prediction, or ``len(rules_)`` for the default."""
        check_is_fitted(self)
        listed = self._list
        used = {condition.column for rule in listed.rules for condition in rule}
        if listed.is_named and _is_named(frame := _as_frame(X)):
            features = self._features_by_name(frame, used)
        else:
            frame = self._table(X, reset=False)
            features = {k: feature_of(frame.iloc[:, k], listed.kinds[k]) for k in used}
        return first_match([all_hold(r, features, len(frame)) for r in listed.rules], len(frame))

    def save(self, path: PathName) -> None:
        """Write one Parquet file for ``am.load``. It holds no row of the table."""
        check_is_fitted(self)
        header, table = self._list.stored()
        limits = {name: int(value) for name, value in self.get_params().items()}
        file.write(path, {"kind": "RuleClassifier"} | limits | header, table, self._files)

    @classmethod
    def _restored(cls, header: file.Header, table: "pa.Table") -> Self:
        listed = RuleList.restored(header, table)
        self = cls(header["max_rules"], header["max_lhs"])
        self.n_features_in_ = len(listed.names)
        if listed.is_named:
            self.feature_names_in_ = np.array(listed.names, object)
        return self._holding(listed)

    def _holding(self, listed: RuleList) -> Self:
        self._list, self.classes_ = listed, listed.classes
        self.rules_, self.default_ = listed.frame()[:-1], listed.predictions.tolist()[-1]
        self.left_out_ = listed.left_out
        self._trial: Trial | None = None
        self._files: Sequence[PathName] = ()
        return self

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        frame = _as_frame(X)
        if isinstance(frame, pd.DataFrame) and frame.size:
            return validate_data(self, frame, reset=reset, skip_check_array=True)
        cells = validate_data(self, frame, reset=reset, dtype=None, ensure_all_finite=False)
        return pd.DataFrame(cells)

    def _features_by_name(self, frame: pd.DataFrame, used: Collection[int]) -> Features:
        """Only the columns that the rules test are needed, and their order is free."""
        titles, features = [name.strip() for name in frame.columns], {}
        for k in sorted(used):
            if (n := titles.count(name := self._list.names[k].strip())) != 1:
                raise AssocError(
                    f"The rules test the column {name!r}, and this table has "
                    f"{counted(n, 'column')} of that name: give it one."
                )
            features[k] = feature_of(frame.iloc[:, titles.index(name)], self._list.kinds[k])
        return features

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __str__(self) -> str:
        return summary_text(self._list, self._trial) if hasattr(self, "_list") else repr(self)

    def _repr_html_(self) -> str | None:
        return summary_html(self._list, self._trial) if hasattr(self, "_list") else None

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        page = self._repr_html_()
        return {"text/plain": str(self)} | ({"text/html": page} if page else {})


def _as_frame(X: Any) -> Any:
    """Polars' and Arrow's tables as pandas frames, and anything else as it is."""
    return X.to_pandas() if hasattr(X, "to_pandas") else X


def _is_named(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)


def _classes_of(y: Any) -> tuple[Array, Array]:
    """The distinct classes, and each row's number among them."""
    if y is None:
        raise AssocError("RuleClassifier requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    if n_missing := int(pd.isna(y).sum()):
        raise AssocError(f"y is missing (NaN) in {counted(n_missing, 'row')}: leave those out.")
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)
