"""The hint for a support that was read as a count of baskets, but may be meant as a percentage."""

from ..options import MiningOptions


def share_hint(options: MiningOptions, n_baskets: int) -> str:
    """A sentence, with a space before it, or nothing.

    >>> share_hint(MiningOptions().updated({"min_support": 5}), 9835)
    ' -s 5 is a count of baskets; -s 5% would be a share of them.'
    """
    support = options.min_support
    if not support or not support.is_count or support.amount > 100:
        return ""
    if support.amount <= n_baskets <= 100:  # a share would be fewer baskets still
        return ""
    return f" -s {support} is a count of baskets; -s {support}% would be a share of them."
