"""The two passes of the tokenizer: find where cells end, then look each one up in a hash table.

The first pass has no branch to mispredict. The second knows each cell's length, so it reads
seven bytes at a time: as many as stay positive in an int64, compiled or not.
"""

from ..runtime.kernels import Array, Kernel, helper

# What a byte means. Odd kinds end a cell.
PLAIN, CELL_END, ROW_END, SPACE, QUOTE = 0, 1, 3, 2, 4
LABEL_END = 0xFF  # follows each stored label, and occurs in no UTF-8 text
FULL, UNCLOSED = -1, -2

_INDEX = (1 << 48) - 1  # a masked index is known not to be negative, so its check is compiled out
_POSITIVE = (1 << 62) - 1
_WORD = 7
_MIX = 0x2545F4914F6CDD1D


@Kernel
def find_ends(data: Array, start: int, stop: int, kinds: Array, ends: Array) -> int:
    """List the separators in a block, as distances from its start. The data's end is one too."""
    count = 0
    for distance in range(stop - start):
        ends[count & _INDEX] = distance
        count += kinds[data[(start + distance) & _INDEX]] & 1
    if stop == len(data):
        ends[count] = stop - start
        count += 1
    return count


@helper
def _word(data: Array, at: int, length: int) -> int:
    """Up to seven bytes as a number. The eight loads compile to one."""
    first = min(at, len(data) - 8) & _INDEX
    word: int = 0
    for byte in range(8):
        word |= (data[first + byte] + 0) << (8 * byte)
    return (word >> (8 * (at - first) & 63)) & ((1 << (8 * min(length, _WORD))) - 1)


@helper
def _hash(data: Array, start: int, length: int, head: int, tail: int) -> int:
    mixed = head * _MIX + tail
    for done in range(_WORD, length - _WORD, _WORD):
        mixed = ((mixed ^ (mixed >> 29)) & _POSITIVE) * _MIX + _word(data, start + done, _WORD)
    return (mixed ^ (mixed >> 31)) * _MIX >> 33


@helper
def _same(data: Array, start: int, length: int, text: Array, at: int, stop: int) -> bool:
    difference = (stop - at) ^ length
    for done in range(0, length if difference == 0 else 0, _WORD):
        left = length - done
        difference |= _word(data, start + done, left) ^ _word(text, at + done, left)
    return difference == 0


@helper
def _quoted_end(data: Array, start: int, kinds: Array) -> int:
    """Where a cell that opens with a quote ends: at its start if the quote is only text."""
    mark = data[start]
    at = start + 1
    one_line = True
    while at < len(data):
        if data[at] == mark:
            after = at + 1
            if after < len(data) and data[after] == mark:
                at += 2
                continue
            while after < len(data) and kinds[data[after]] == SPACE:
                after += 1
            if after == len(data) or kinds[data[after]] & 1:
                return after
            if data[at - 1] != 92:  # a backslash escapes the quote
                return start if one_line else UNCLOSED
        one_line = one_line and kinds[data[at]] != ROW_END
        at += 1
    return UNCLOSED


@Kernel
def code_cells(
    data: Array,
    block: int,
    ends: Array,
    kinds: Array,
    keep_empty: bool,
    slots: Array,
    keys: Array,
    label_starts: Array,
    text: Array,
    label_count: Array,
    codes: Array,
    row_ends: Array,
) -> tuple[int, int, int]:
    """Code a block's cells, adding new labels to the table. Blank lines make no row.

    Returns the cells (or FULL or UNCLOSED), the rows, and the position reached.
    """
    cells = rows = row_start = 0
    start = block
    mask = len(slots) - 1
    for distance in ends:
        end = block + distance
        if end < start:  # inside a quoted cell
            continue
        if start < end and kinds[data[start & _INDEX]] != PLAIN:
            while start < end and kinds[data[start]] == SPACE:
                start += 1
            if start < end and kinds[data[start]] == QUOTE:
                closed = _quoted_end(data, start, kinds)
                if closed == UNCLOSED:
                    return UNCLOSED, rows, start
                end = max(end, closed)
                if end > block + ends[len(ends) - 1]:  # it runs past the block
                    return 0, -1, end
        length = end - start
        last = end == len(data) or kinds[data[end & _INDEX]] == ROW_END
        if length > 0 or (keep_empty and not (last and cells == row_start)):
            # These two words identify any label of up to fourteen bytes.
            head = _word(data, start, length) | (min(length, 127) << 56)
            tail = _word(data, end - _WORD, _WORD) if length > _WORD else 0
            slot = _hash(data, start, length, head, tail) & mask
            while True:
                code = slots[slot & _INDEX] - 1
                if code < 0:
                    code = label_count[0]
                    at = label_starts[code]
                    if 2 * code == len(keys) or at + length >= len(text):
                        return FULL, rows, start
                    for byte in range(length):
                        text[at + byte] = data[start + byte]
                    text[at + length] = LABEL_END
                    label_starts[code + 1] = at + length + 1
                    keys[2 * code], keys[2 * code + 1] = head, tail
                    label_count[0] = slots[slot] = code + 1
                    break
                if (keys[2 * code] ^ head) | (keys[2 * code + 1] ^ tail) == 0 and (
                    length <= 2 * _WORD
                    or _same(
                        data, start, length, text, label_starts[code], label_starts[code + 1] - 1
                    )
                ):
                    break
                slot = (slot + 1) & mask
            codes[cells & _INDEX] = code
            cells += 1
        if last and cells > row_start:
            row_ends[rows & _INDEX] = row_start = cells
            rows += 1
        start = end + 1
    return cells, rows, start
