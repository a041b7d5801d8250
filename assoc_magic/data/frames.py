"""Arrays as a pandas frame."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def frame(columns: dict[str, Any]) -> "pd.DataFrame":
    """A frame that takes over some arrays, and leaves object columns as objects."""
    import pandas as pd

    return pd.DataFrame(
        {
            name: pd.Series(values, dtype=object, copy=False) if values.dtype == object else values
            for name, values in columns.items()
        },
        copy=False,
    )
