"""The algorithms' steps on the user's own baskets, as a textbook would set them out."""

from typing import Any

from ...analysis.run import Analysis
from ...runtime.jobs import job
from .apriori_steps import apriori_steps
from .document import PAGE_WIDTH, Explanation, Step
from .fpgrowth_steps import fpgrowth_steps
from .lesson import Lesson
from .rule_steps import closing_steps
from .tree_view import Tree

__all__ = ["Explanation", "Step", "Tree", "explain", "steps", "tree"]


@job()
def explain(analysis: Analysis, order: Any = None) -> Explanation:
    """Every step of the analysis's algorithm, and then the arithmetic of its rules."""
    lesson = Lesson(analysis, analysis.algorithm, order)
    return Explanation(lesson.introduction(), _steps(lesson, basket_by_basket=False))


@job()
def steps(analysis: Analysis, order: Any = None, width: float = PAGE_WIDTH) -> list[Step]:
    """The same for stepping through, with a step for each basket. Each is made on first use.

    The pictures are laid out for ``width``, in CSS pixels.
    """
    return _steps(Lesson(analysis, analysis.algorithm, order, width), basket_by_basket=True)


@job()
def tree(analysis: Analysis, order: Any = None) -> Tree:
    """The FP-tree of the analysis's baskets, whichever algorithm mined them."""
    lesson = Lesson(analysis, "fpgrowth", order)
    return Tree(lesson.tree, lesson.notation)


def _steps(lesson: Lesson, basket_by_basket: bool) -> list[Step]:
    if lesson.algorithm == "apriori":
        return [*apriori_steps(lesson), *closing_steps(lesson)]
    return [*fpgrowth_steps(lesson, basket_by_basket), *closing_steps(lesson)]
