"""Places for the nodes of a network: a cell each, so that no two labels can overlap."""

import numpy as np

from ...runtime.kernels import Array

_SWEEPS, _CAREFUL_SWEEPS = 40, 3
_HOTTEST, _COLDEST = 2.0, 0.05
_CROWDING = 0.35  # the cost of lying next to a node that is not linked, even indirectly
_HIDDEN = 6.0  # and of a link that passes behind a node


def brick_cells(n_columns: int, n_rows: int) -> Array:
    """The centres of cells of size 1, laid as bricks are, so that few lie in a line.

    >>> brick_cells(2, 2).tolist()
    [[0.5, 0.5], [1.5, 0.5], [1.0, 1.5]]
    """
    shifts = [row % 2 * (n_columns > 1) for row in range(n_rows)]
    return np.array(
        [
            (column + 0.5 + shift / 2, row + 0.5)
            for row, shift in enumerate(shifts)
            for column in range(n_columns - shift)
        ]
    )


def place(links: Array, cells: Array, box: Array) -> Array:
    """A cell for each node, with short links that pass behind few boxes of this size.

    Each node in turn swaps with the cell that costs least, at first with much seeded noise.
    """
    n_nodes, n_cells = int(links.max()) + 1, len(cells)
    gaps = np.linalg.norm((cells[:, None] - cells) * (1, 0.7), axis=2)
    length, near = gaps**2, np.maximum(1.6 - gaps, 0) * (gaps > 0)
    # Empty cells hold nodes with no links, so that every move is a swap.
    linked = np.zeros((n_cells, n_cells))
    linked[tuple(links.T)] = linked[tuple(links.T[::-1])] = 1
    strangers = np.zeros_like(linked)
    strangers[:n_nodes, :n_nodes] = _CROWDING * ~_connected(linked[:n_nodes, :n_nodes])
    behind = _behind(cells, box)
    random = np.random.default_rng(0)
    at = random.permutation(n_cells)
    for heat in [*np.geomspace(_HOTTEST, _COLDEST, _SWEEPS), *[0] * _CAREFUL_SWEEPS]:
        for node in range(n_nodes):
            costs = _swap_costs(linked, length[at].take(at, 1), node)
            costs += _swap_costs(strangers, near[at].take(at, 1), node)
            if heat:
                costs -= heat * random.gumbel(size=n_cells)
            else:
                costs += _HIDDEN * _hidden_after_swaps(links, at, node, behind)
            other = int(costs.argmin())
            at[[node, other]] = at[[other, node]]
    return np.asarray(cells[at[:n_nodes]])


def _connected(linked: Array) -> Array:
    reach = np.eye(len(linked)) + linked > 0
    return np.linalg.matrix_power(reach, len(linked))


def _swap_costs(weights: Array, costs: Array, node: int) -> Array:
    """How the weighted sum of the costs between nodes changes if one swaps with each other."""
    changes = ((weights[node] - weights) * (costs - costs[node])).sum(axis=1)
    return np.asarray(changes + 2 * weights[node] * costs[node])


def _hidden_after_swaps(links: Array, at: Array, node: int, behind: Array) -> Array:
    """How often a link passes behind a node, if one swaps with each other."""
    others = np.arange(len(at))
    after = np.tile(at, (len(at), 1))
    after[:, node], after[others, others] = at, at[node]
    filled = np.zeros(after.shape, np.float32)
    filled[others[:, None], after[:, : links.max() + 1]] = 1
    passed = behind[after[:, links[:, 0]], after[:, links[:, 1]]]
    return np.asarray((passed @ filled[:, :, None]).sum(axis=(1, 2)))


def _behind(cells: Array, box: Array) -> Array:
    """For the line between each two cells, which other cells' boxes it touches."""
    start, end, centre = cells[:, None, None] / box, cells[:, None] / box, cells / box
    step = np.where(start == end, 1e-9, end - start)
    # The line is in a box for the stretch where it is within both its columns and its rows.
    bounds = np.array([(centre - start + side) / step for side in (-0.52, 0.52)])
    enters, leaves = bounds.min(axis=0).max(axis=-1), bounds.max(axis=0).min(axis=-1)
    return np.asarray((enters > 0) & (enters < leaves) & (leaves < 1), np.float32)
