"""pandas, Polars, Arrow, NumPy and SciPy objects as frames. Nothing sparse is made dense."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..data.baskets import LocalBaskets
from ..errors import AssocError
from ..runtime.kernels import Array
from .cleaning import clean_labels
from .columns import Cells, Column, Frame, compact, refuse_nested
from .grid import read_grid
from .layouts import read_frame
from .lists import holds_separators
from .numerals import numbers
from .objects import cells_of_values, column_of_values, read_collection
from .python_values import code_integers
from .request import Request
from .rows import Rows, offsets_of, renumber, translate
from .separators import ANY_SEPARATOR
from .text import read_text
from .words import role


def read_array(array: Array, request: Request) -> LocalBaskets:
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), np.array(None), array.data.astype(object))
    array = np.asarray(array)
    if array.dtype.names:
        columns = [_numpy_column(name, array[name]) for name in array.dtype.names]
        return _read(Frame(columns, len(array)), request)
    if array.ndim == 1:
        return read_collection(array.tolist(), request)
    if array.ndim != 2:
        raise AssocError(
            f"An array of {array.ndim} dimensions cannot be read: give one row a basket."
        )
    columns = [_numpy_column(position, column) for position, column in enumerate(array.T)]
    return _read(Frame(columns, len(array), named=False), request)


def _numpy_column(name: Any, array: Array) -> Column:
    if array.dtype == object:
        return column_of_values(name, array)
    return Column(name, len(array), partial(_numpy_cells, array))


def _numpy_cells(array: Array, rows: Array | None = None) -> Cells:
    if array.dtype == bool:
        return Cells([False, True], array.view(np.int8), rows)
    if array.dtype.kind in "iu":
        return compact(*code_integers(array), rows)
    return _factorized(array)._replace(rows=rows)


def _factorized(values: Any) -> Cells:
    import pandas as pd

    if values.dtype == np.float16:
        values = values.astype(np.float32)
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:  # something unhashable, which the slower way names
        return cells_of_values(values)
    if values.dtype.kind == "M":
        return Cells(pd.DatetimeIndex(distinct).to_pydatetime().tolist(), codes)
    if values.dtype == np.float32:
        distinct = np.asarray(distinct).astype(str).astype(float)
    found = distinct.tolist()
    if values.dtype == object and any(type(v) is not str and v in (0, 1) for v in found):
        return cells_of_values(values)  # pandas takes True for 1
    return _cleaned(found, codes)


def _cleaned(distinct: list[Any], codes: Array) -> Cells:
    values, new_codes = clean_labels(distinct)
    return compact(values, codes if len(values) == len(distinct) else translate(codes, new_codes))


def read_sparse(matrix: Any, request: Request) -> LocalBaskets:
    if matrix.ndim != 2 or request.options.layout not in (None, "onehot"):
        raise AssocError(
            "A sparse matrix is read as one-hot: one row a basket, one column an item."
        )
    by_column = bool(request.named_columns)
    matrix = matrix.tocsc(copy=True) if by_column else matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    size, width = matrix.shape
    if not by_column:
        values, codes = code_integers(matrix.indices)
        codes[~(matrix.data > 0)] = -1
        rows = Rows(values, matrix.indptr.astype(np.int64), codes)
        return request.finish(rows, "one-hot columns")
    spans = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
    loads = (partial(_numpy_cells, matrix.data[span], matrix.indices[span]) for span in spans)
    columns = list(map(Column, range(width), [size] * width, loads))
    return read_frame(Frame(columns, size, named=False, default_layout="onehot"), request)


def read_pandas(data: Any, request: Request) -> LocalBaskets:
    import pandas as pd

    if isinstance(data, pd.Index):
        data = pd.Series(data.tolist())
    if isinstance(data, pd.Series):
        data = data.to_frame()
    elif not isinstance(data, pd.DataFrame):
        return read_collection(data, request)
    names, index = data.columns, data.index
    while names.nlevels > 1 and names.get_level_values(0).nunique() == 1:
        names = names.droplevel(0)  # what unstack leaves over a pivot
    dense = request.options.layout == "table"
    series = (each for _, each in data.items())
    columns = [_pandas_column(*named, dense) for named in zip(names.tolist(), series, strict=True)]
    frame = Frame(columns, len(data), ids=index, item_sep=request.options.sep)
    frame.named = names.tolist() != list(range(len(names)))
    levels = [
        _pandas_column(name, index.get_level_values(level), True)
        for level, name in enumerate(_index_names(index))
        if name not in names.tolist()
    ]
    amounts = len(columns) == 1 and data.dtypes.iloc[0].kind in "biuf"
    if amounts and len(levels) == 2 and not request.named_columns:  # from groupby or stack
        key, item = (level.name for level in levels)
        way = {"basket": key, "item": item, "quantity": columns[0].name}
        raise request.ambiguous("The data is one column of numbers.", ("order lines", way))
    exploded = len(columns) == 1 and index.is_monotonic_increasing
    if len(levels) == 1 and not index.is_unique and (index.name is not None or exploded):
        frame.columns = levels + columns  # a repeated index is a key
        frame.named = True
    else:
        frame.spare = levels
    return _read(frame, request)


def _index_names(index: Any) -> list[Any]:
    """The names that reset_index would give."""
    unnamed = "index" if index.nlevels == 1 else "level_{}"
    return [unnamed.format(k) if name is None else name for k, name in enumerate(index.names)]


def _pandas_column(name: Any, series: Any, dense: bool) -> Column:
    import pandas as pd

    dtype, size, array = series.dtype, len(series), series.array
    if isinstance(dtype, pd.ArrowDtype):
        return arrow_column(name, dtype.pyarrow_dtype, size, array.__arrow_array__)
    if isinstance(dtype, pd.SparseDtype):
        if dense or not (pd.isna(dtype.fill_value) or dtype.fill_value == 0):
            return Column(name, size, lambda: _numpy_cells(np.asarray(array)))
        return Column(name, size, partial(_numpy_cells, array.sp_values, array.sp_index.indices))
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return _numpy_column(name, series.to_numpy())
    if dtype == np.dtype(object):
        column = column_of_values(name, series.to_numpy())
        if column.load_lists is not None:
            return column
    categorical = isinstance(dtype, pd.CategoricalDtype)
    return Column(name, size, partial(_factorized, series), categorical=categorical)


def read_arrow(data: Any, request: Request) -> LocalBaskets:
    import pyarrow as pa

    if type(data).__module__.startswith("polars"):
        data = (data.collect() if hasattr(data, "collect") else data).to_arrow()
    if isinstance(data, pa.Array | pa.ChunkedArray):
        table = pa.table({"0": data})
    else:
        table = data.to_table() if hasattr(data, "to_table") else pa.table(data)
    return read_arrow_columns(table.schema, len(table), table.column, request)


def read_arrow_columns(
    schema: Any, size: int, fetch: Callable[[int], Any], request: Request
) -> LocalBaskets:
    columns = [
        arrow_column(field.name, field.type, size, partial(fetch, position))
        for position, field in enumerate(schema)
    ]
    saved = (schema.pandas_metadata or {}).get("index_columns", [])
    index = [column for column in columns if column.name in saved]
    rest = [column for column in columns if column not in index]
    frame = Frame(index + rest, size, item_sep=request.options.sep)
    if len(index) == 1 and rest and index[0].is_unique:  # as in the pandas frame that was saved
        frame.columns, frame.spare, frame.ids = rest, index, np.array(index[0].each_value(), object)
    frame.named = [column.name for column in frame.columns] != list(map(str, range(len(rest))))
    return _read(frame, request)


def arrow_column(name: Any, kind: Any, size: int, fetch: Callable[[], Any]) -> Column:
    import pyarrow as pa

    if pa.types.is_nested(kind) and hasattr(kind, "value_type"):
        return Column(name, size, load_lists=lambda: _arrow_lists(name, fetch()))
    categorical = pa.types.is_dictionary(kind)
    return Column(name, size, lambda: _arrow_cells(name, fetch()), categorical=categorical)


def _arrow_cells(name: Any, chunks: Any) -> Cells:
    import pyarrow as pa

    if pa.types.is_nested(chunks.type):
        refuse_nested(name)
    if pa.types.is_null(chunks.type) or not len(chunks):
        return Cells([], np.full(len(chunks), -1, np.int8))
    coded = chunks.dictionary_encode().unify_dictionaries().combine_chunks()
    positions = coded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    used, codes = renumber(positions, len(coded.dictionary))
    distinct = coded.dictionary.to_numpy(zero_copy_only=False)[used]
    if coded.dictionary.null_count:
        distinct = np.array(coded.dictionary.to_pylist(), object)[used]
    exact = distinct.dtype.kind != "M" and distinct.dtype != np.float32
    return _cleaned(distinct.tolist() if exact else list(distinct), codes)


def _arrow_lists(name: Any, chunks: Any) -> tuple[Rows, Array]:
    import pyarrow.compute as pc

    values, codes, _ = _arrow_cells(name, pc.list_flatten(chunks))
    widths = pc.list_value_length(chunks).fill_null(0).to_numpy()
    return Rows(values, offsets_of(widths), codes.astype(np.int32)), chunks.is_valid().to_numpy()


def _is_named_by_a_line(column: Column, request: Request) -> bool:
    """Whether read_csv left whole lines unsplit, and took the first for the column's name."""
    name = column.name
    if request.options.header or not isinstance(name, str) or not ANY_SEPARATOR.search(name):
        return False
    if name in request.named_columns or not holds_separators(column):
        return False
    pieces = [piece.strip() for piece in ANY_SEPARATOR.split(name)]
    below = {p.strip() for cell in column.values[:5000] for p in ANY_SEPARATOR.split(str(cell))}
    return sum(piece in below or bool(role(piece)) for piece in pieces) >= len(pieces) / 2


def _read(frame: Frame, request: Request) -> LocalBaskets:
    """Unnamed columns of text may hide a header or ids, as the lines of a file may."""
    columns = frame.columns
    if frame.named and len(columns) == 1 and _is_named_by_a_line(columns[0], request):
        request.note(f"Read the column's name, {columns[0].name[:60]!r}, as the first line.")
        lines = [columns[0].name, *(cell for cell in columns[0].each_value() if cell is not None)]
        return read_text("\n".join(map(str, lines)).encode(), request)
    if frame.named and request.options.header is False and len(columns) > 1:
        return read_grid(frame.side_by_side(columns, with_names=True), request, first=0)
    if frame.named or len(columns) < 2 or any(column.load_lists for column in columns):
        return read_frame(frame, request)
    if request.options.header or any(numbers(column.values[:5]) is None for column in columns):
        rows = frame.side_by_side(columns)
        baskets = read_grid(rows, request, first=0, item_sep=frame.item_sep)
        if (
            baskets.ids is None
            and frame.ids is not None
            and len(baskets.weights) == rows.sizes.astype(bool).sum()
        ):
            baskets.ids = frame.ids[rows.sizes > 0]
        return baskets
    return read_frame(frame, request)
