"""``RuleClassifier`` or, while scikit-learn is missing, a stand-in that says how to get it."""

from typing import TYPE_CHECKING, Any

from ..errors import AssocError

if TYPE_CHECKING:
    from . import estimator


def estimator_class() -> "type[estimator.RuleClassifier]":
    try:
        from sklearn.utils.validation import validate_data  # noqa: F401
    except ImportError:
        raise AssocError(
            "The rule classifier needs scikit-learn 1.6 or later: run %pip install scikit-learn"
        ) from None
    from .estimator import RuleClassifier

    return RuleClassifier


try:
    RuleClassifier: Any = estimator_class()
except AssocError:

    def RuleClassifier(*args: Any, **kwargs: Any) -> Any:
        """A list of class rules. It needs scikit-learn: run ``%pip install scikit-learn``."""
        return estimator_class()(*args, **kwargs)
