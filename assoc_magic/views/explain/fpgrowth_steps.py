"""FP-growth's steps: two scans, the tree, and then each item's conditional tree."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ...data.itemsets import Itemsets
from ...errors import counted
from ...mining.tree_trace import FpTree, Growth, growths
from .document import Block, Drawing, Kept, Out, Step, Table, Text, left_out
from .lesson import FEW_ITEMSETS, SAMPLE_PARTS, SAMPLE_ROWS, Lesson
from .notation import listed
from .outline import Outline
from .tree_view import tree_drawing

if TYPE_CHECKING:
    from .sheet import Sheet

_WIDEST_SAMPLE = 50  # in a sample of the working, a longer cell gives just its size


def fpgrowth_steps(lesson: Lesson, basket_by_basket: bool) -> Iterator[Step]:
    yield Step("First scan: count the items", partial(_first_scan, lesson))
    if not len(lesson.order):
        return
    yield Step("Second scan: filter and reorder each basket", partial(_second_scan, lesson))
    if basket_by_basket:
        n_rows = len(lesson.local.weights)
        for row in range(lesson.basket_room(n_rows)):
            yield Step(f"Insert basket {row + 1} of {n_rows:,}", partial(_insertion, lesson, row))
    worked = _items_to_work_through(lesson)
    yield Step("The FP-tree", partial(_whole_tree, lesson, len(worked)))
    for code in worked:
        title = f"Mine the itemsets that end in {lesson.notation.name(code)}"
        yield Step(title, partial(_mine_item, lesson, code))


def _first_scan(lesson: Lesson) -> Iterator[Block]:
    yield from lesson.first_scan()
    if len(lesson.order) < 2:
        return
    falls = -np.diff(lesson.baskets.item_counts[lesson.order])
    why = ""
    if (falls < 0).any():
        why = "That is not by falling count, so the tree may be larger. The itemsets are the same."
    elif not lesson.named and (falls == 0).any():
        why = "Ties are alphabetical, and 2 comes before 10. To match a book, give --order."
    sources = ["from --order"] * bool(lesson.named)
    sources += ["by falling count"] * (len(lesson.named) < len(lesson.order) - 1 or not sources)
    source = " and then ".join(sources)
    order = lesson.notation.names(lesson.order.tolist(), lesson.set_room(len(lesson.order)))
    yield Text(f"The order of the items, {source}: {order}. {why}".rstrip())


def _second_scan(lesson: Lesson) -> Iterator[Block]:
    yield Text("Remove the dropped items from each basket, and put the rest in that order.")
    yield from lesson.basket_table(reordered=True)


def _insertion(lesson: Lesson, row: int) -> Iterator[Block]:
    notation, baskets = lesson.notation, lesson.local
    path = tuple(lesson.in_order(lesson.basket(row)))
    weight = int(baskets.weights[row])
    tree = FpTree.of_baskets(baskets, lesson.order, 1, row + 1)
    outline = Outline(tree)
    yield Text(f"Basket {lesson.basket_ids[row]} holds: {notation.names(lesson.basket(row))}.")
    if path:
        n_shared = sum(count > weight for count in tree.counts_along(path))
        shared, new = notation.set(path[:n_shared]), notation.set(path[n_shared:])
        words = [f"Filtered and reordered, it is {notation.set(path)}."]
        if n_shared:
            words.append(f"The path {shared} is there already, so add {weight:,} along it.")
        if path[n_shared:]:
            where = notation.name(path[n_shared - 1]) if n_shared else "the root"
            words.append(f"Under {where}, start the new branch {new}, with a count of {weight:,}.")
        yield Text(" ".join(words))
    else:
        yield Text("It holds no frequent item, so the tree stays as it is.")

    def draw() -> "Sheet":
        from .tree_picture import draw_tree

        # Laid out as the finished tree, if that can be drawn, so that no node moves between steps.
        finished = Outline(lesson.tree)
        frame = finished if finished.whole else None
        return draw_tree(outline, lesson.labels, lesson.width, path, frame)

    alt = f"FP-tree so far: {outline.bracketed(notation)}"
    yield Drawing(draw, alt, outline.indented(notation), outline.omission(), outline.omission())
    n_rows = len(baskets.weights)
    if row + 1 == lesson.basket_room(n_rows) < n_rows:
        yield left_out(
            f"Left out: the other {counted(n_rows - row - 1, 'basket')}, which go in the same way. "
            "The next step shows the finished tree."
        )


def _whole_tree(lesson: Lesson, n_worked: int) -> Iterator[Block]:
    yield Text(
        "Insert each basket as a path from the root. Baskets that start alike share nodes, and a "
        "node counts the baskets that pass through it. Node links (dashed) join each item of the "
        f"header table to all its nodes. With all "
        f"{counted(lesson.analysis.n_baskets, 'basket')} in it, the tree has "
        f"{counted(lesson.tree.n_nodes, 'node')}."
    )
    yield tree_drawing(lesson.tree, lesson.notation, width=lesson.width)
    yield Text("Now mine it, an item at a time, from the bottom of the header table up.")
    if n_worked < len(lesson.order):
        which = " that yield more than themselves" if lesson.frequent is not None else ""
        yield left_out(
            f"Left out: {len(lesson.order) - n_worked:,} of the {len(lesson.order):,} items. Only "
            f"the lowest{which} are worked through. For any other, use "
            ".tree().pattern_base(item) and .tree().conditional(item) on the result."
        )


def _items_to_work_through(lesson: Lesson) -> list[int]:
    bottom_up = lesson.order[::-1]
    if not lesson.complete and lesson.yields is not None and lesson.yields.max() > 1:
        bottom_up = bottom_up[lesson.yields[::-1] > 1]
    codes: list[int] = bottom_up[: None if lesson.complete else SAMPLE_PARTS].tolist()
    return codes


def _mine_item(lesson: Lesson, code: int) -> Iterator[Block]:
    notation = lesson.notation
    most = FEW_ITEMSETS if lesson.complete else SAMPLE_ROWS
    found = list(islice(growths(lesson.tree, (code,), lesson.options.max_len), most + 1))
    first, name = found[0], notation.name(code)
    if not first.grows:
        yield Text(f"--max-len 1 allows no item to join {name}.")
    elif not first.base.lengths.any():
        yield Text(f"Nothing lies above {name} in the tree, so its pattern base is empty.")
    else:
        yield from _pattern_base(lesson, first)
        yield from _conditional_tree(lesson, found[:most], cut=len(found) > most)
    total = None if lesson.yields is None else int(lesson.yields[lesson.rank[code]])
    itemsets = _itemsets(lesson, found[:most], total if len(found) > most else None)
    unknown = " and more" if len(found) > most and total is None else ""
    yield Text(f"{name} yields {itemsets}{unknown}", "am-kept")


def _pattern_base(lesson: Lesson, growth: Growth) -> Iterator[Block]:
    notation, base, tree = lesson.notation, growth.base, growth.tree
    name = notation.name(growth.suffix[0])
    yield Text(
        f"Follow the node links of {name}. The paths above its nodes, each with its node's count, "
        "are its conditional pattern base."
    )
    shown = _paths_shown(lesson, base)
    rows = []
    for k in shown:
        kept = [code for code in base[k] if code in tree.header]
        path = notation.set(base[k]) if base[k] else Out("none: the node is under the root")
        rows.append([path, f"{base.counts[k]:,}", notation.set(kept) if kept else Out("none")])
    yield Table(["prefix path", "count", "its frequent items"], rows)
    if len(shown) < len(base):
        yield left_out(f"Left out: {len(base) - len(shown):,} of the {len(base):,} paths.")
    most = 40 if lesson.complete else SAMPLE_ROWS
    rare = {code: n for code, n in tree.tallies.items() if code not in tree.header}
    words = [
        f"Add up each item's count over the paths. Frequent: {notation.tallies(tree.header, most)}."
    ]
    if rare:
        words.append(f"Dropped, below {lesson.min_count:,}: {notation.tallies(rare, most)}.")
    yield Text(" ".join(words))


def _paths_shown(lesson: Lesson, base: Itemsets) -> list[int]:
    """All the paths in the order of their making or, of many, the heaviest."""
    if lesson.basket_room(len(base)) == len(base):
        return list(range(len(base)))
    heaviest: list[int] = np.argsort(-base.counts, kind="stable")[:SAMPLE_ROWS].tolist()
    return heaviest


def _conditional_tree(lesson: Lesson, found: list[Growth], cut: bool) -> Iterator[Block]:
    notation, first = lesson.notation, found[0]
    name, tree = notation.name(first.suffix[0]), first.tree
    if not tree.header:
        yield Text(f"So the conditional tree of {name} is empty.")
        return
    yield Text(f"Inserting the paths' frequent items gives the conditional tree of {name}.")
    yield tree_drawing(tree, notation, first.suffix, not lesson.complete, lesson.width)
    max_len = lesson.options.max_len
    if max_len == 2:
        yield Text(f"Each of its items joins {name}, and --max-len 2 allows no more.")
    elif tree.is_single_path:
        cap = f", up to --max-len {max_len}" if max_len and max_len <= tree.n_nodes else ""
        yield Text(
            f"It is a single path, so every combination of its nodes joins {name}{cap}. "
            "Each takes the count of its lowest node."
        )
    else:
        yield Text(
            "It branches, so mine it in the same way, from the bottom up. Brackets hold a node's "
            "children. A tree that is a single path yields every combination of its nodes."
        )
        header = ["suffix", "conditional pattern base", "conditional tree", "yields"]
        yield Table(header, [_recursion_row(lesson, group) for group in _by_tree(found[1:])])
        if cut:
            yield left_out("Left out: the rest of this recursion.")


def _by_tree(found: list[Growth]) -> list[list[Growth]]:
    """Each growth alone, except that a single path's combinations stay with it."""
    groups: list[list[Growth]] = []
    for growth in found:
        head = groups[-1][0] if groups else None
        if head and len(growth.suffix) > len(head.suffix) and head.tree.is_single_path:
            groups[-1].append(growth)
        else:
            groups.append([growth])
    return groups


def _recursion_row(lesson: Lesson, group: list[Growth]) -> list[str]:
    notation, growth = lesson.notation, group[0]
    base: str = Out(f"not needed: --max-len {lesson.options.max_len}")
    tree: str = ""
    if growth.grows:
        paths = growth.base.where(growth.base.lengths > 0)
        shown = _paths_shown(lesson, paths)
        spelt = [notation.counted_set(paths[k], paths.counts[k]) for k in shown]
        base = listed(spelt, len(paths)) if spelt else Out("empty")
        tree = Outline(growth.tree).bracketed(notation) if growth.tree.header else Out("empty")
        if not lesson.complete:
            base = counted(len(paths), "path") if len(base) > _WIDEST_SAMPLE else base
            tree = counted(growth.tree.n_nodes, "node") if len(tree) > _WIDEST_SAMPLE else tree
    return [notation.set(growth.suffix), base, tree, Kept(_itemsets(lesson, group))]


def _itemsets(lesson: Lesson, found: list[Growth], total: int | None = None) -> str:
    shortest_first = sorted(found, key=lambda growth: len(growth.suffix))
    return listed([lesson.notation.counted_set(g.suffix, g.count) for g in shortest_first], total)
