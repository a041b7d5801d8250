"""pandas, NumPy and SciPy objects, and whatever speaks Arrow, as tables. Sparse stays sparse."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ...errors import AssocError
from ...runtime.kernels import Array
from ..cleaning import clean_distinct
from ..coding import code_integers, renumber, translate
from ..request import EVERY_CELL, Request
from ..table import Cells, Column, Rows, Table, table_of_rows
from .objects import column_of_values, object_table


def array_table(array: Array, request: Request) -> Table:
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), np.array(None), array.data.astype(object))
    array = np.asarray(array)
    if array.dtype.names:
        return Table([_numpy_column(name, array[name]) for name in array.dtype.names], len(array))
    if array.ndim == 1:
        return object_table(array.tolist(), request)
    if array.ndim != 2:
        raise AssocError(
            f"An array of {array.ndim} dimensions cannot be read: give one row a basket."
        )
    columns = [_numpy_column(position, column) for position, column in enumerate(array.T)]
    return Table(columns, len(array), named=False)


def _numpy_column(name: Any, array: Array) -> Column:
    if array.dtype == object:
        return column_of_values(name, array)
    return Column(name, len(array), partial(_numpy_cells, name, array))


def _numpy_cells(name: Any, array: Array, rows: Array | None = None) -> Cells:
    if array.dtype == bool:
        return Cells([False, True], array.astype(bool).view(np.int8), rows)
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.kind in "iu" and len(array) < 5000:
        distinct, codes = code_integers(array)
    else:
        distinct, codes, _ = _through_arrow(name, array)
    return Cells(distinct, codes.astype(np.int8) if len(distinct) < 127 else codes, rows)


def _through_arrow(name: Any, values: Any) -> Cells:
    import pyarrow as pa

    from .arrow import arrow_cells

    with suppress(pa.ArrowException, TypeError, UnicodeError):  # such as mixed or complex values
        return arrow_cells(name, pa.array(values, from_pandas=True))
    return column_of_values(name, list(values)).cells


def sparse_table(matrix: Any, request: Request) -> Table:
    if matrix.ndim != 2 or request.options.layout not in (None, "onehot"):
        raise AssocError(
            "A sparse matrix is read as one-hot: one row a basket, one column an item."
        )
    matrix = matrix.tocsc(copy=True) if request.named() else matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    size, width = matrix.shape
    if matrix.format == "csr":
        used, codes = renumber(np.where(matrix.data > 0, matrix.indices, -1), width)
        rows = Rows(matrix.indptr.astype(np.int64), codes, used.tolist())
        return table_of_rows(rows, options=EVERY_CELL, format="a sparse matrix")
    spans = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
    columns = [
        Column(k, size, partial(_numpy_cells, k, matrix.data[span], matrix.indices[span]))
        for k, span in enumerate(spans)
    ]
    return Table(columns, size, named=False, options={"layout": "onehot"})


def pandas_table(data: Any, request: Request) -> Table:
    import pandas as pd

    if isinstance(data, pd.Index):
        data = pd.Series(data.tolist())
    if not isinstance(data, pd.DataFrame | pd.Series):
        return object_table(data, request)
    frame = data.to_frame() if isinstance(data, pd.Series) else data
    names, index = frame.columns, frame.index
    while names.nlevels > 1 and names.get_level_values(0).nunique() == 1:
        names = names.droplevel(0)  # what unstack leaves over a pivot
    series = (each for _, each in frame.items())
    dense = request.options.layout == "table"
    columns = [_pandas_column(*named, dense) for named in zip(names.tolist(), series, strict=True)]
    unnamed = "index" if index.nlevels == 1 else "level_{}"  # as reset_index would name them
    titles = [unnamed.format(k) if name is None else name for k, name in enumerate(index.names)]
    levels = [
        Column(title, len(index), partial(_level_cells, index, level))
        for level, title in enumerate(titles)
        if title not in names.tolist()
    ]
    named = names.tolist() != list(range(len(names)))
    if _is_data(index, len(columns)):
        return Table(levels + columns, len(frame))
    return Table(columns, len(frame), named=named, ids=index, spare=levels)


def _is_data(index: Any, n_columns: int) -> bool:
    """Whether an index repeats or has several levels, as after set_index, explode or groupby."""
    is_meant = None not in index.names or (n_columns == 1 and index.is_monotonic_increasing)
    return bool(is_meant and ((index.nlevels > 1 and n_columns == 1) or not index.is_unique))


def _level_cells(index: Any, level: int) -> Cells:
    return _pandas_column(level, index.get_level_values(level), True).cells


def _pandas_column(name: Any, series: Any, dense: bool) -> Column:
    import pandas as pd

    dtype, size, array = series.dtype, len(series), series.array
    if isinstance(dtype, pd.ArrowDtype):
        from .arrow import lazy_column

        return lazy_column(name, dtype.pyarrow_dtype, size, array.__arrow_array__)
    if isinstance(dtype, pd.SparseDtype):
        if dense or not (pd.isna(dtype.fill_value) or dtype.fill_value == 0):
            return Column(name, size, lambda: _numpy_cells(name, np.asarray(array)))
        return Column(
            name, size, partial(_numpy_cells, name, array.sp_values, array.sp_index.indices)
        )
    if isinstance(dtype, pd.CategoricalDtype):
        return Column(name, size, partial(_category_cells, array), categorical=True)
    if isinstance(dtype, np.dtype):
        return _numpy_column(name, series.to_numpy())
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return column_of_values(name, series.to_numpy(object))
    return Column(name, size, partial(_through_arrow, name, array))


def _category_cells(array: Any) -> Cells:
    used, codes = renumber(array.codes, len(array.categories))
    values, new_codes = clean_distinct(array.categories[used].tolist())
    return Cells(values, translate(codes, new_codes))


def stream_table(data: Any) -> Table:
    """Arrow's and Polars' objects, a DuckDB relation, or anything else with an Arrow stream."""
    import pyarrow as pa

    from .arrow import arrow_table

    if type(data).__module__.startswith("polars"):
        data = (data.collect() if hasattr(data, "collect") else data).to_arrow()
    elif type(data).__module__.startswith("pyarrow") and hasattr(data, "to_table"):
        data = data.to_table()
    if not isinstance(data, pa.Table | pa.RecordBatch):
        data = pa.chunked_array([data] if isinstance(data, pa.Array) else data)
        is_records = pa.types.is_struct(data.type)
        data = (
            pa.table(data.flatten(), [f.name for f in data.type])
            if is_records
            else pa.table({"0": data})
        )
    return arrow_table(data)


def cursor_table(cursor: Any, request: Request) -> Table:
    """The rest of the rows of a database cursor, under its column names."""
    if not cursor.description:
        raise AssocError("The cursor holds no result: run a SELECT on it first.")
    if not (rows := cursor.fetchall()):
        raise AssocError("The cursor has no rows left: run its query again.")
    if isinstance(rows[0], dict):
        return object_table(rows, request)
    named = zip(cursor.description, zip(*rows, strict=True), strict=True)
    return Table([column_of_values(about[0], values) for about, values in named], len(rows))
