"""A network as a product of small arrays."""

import math
from collections.abc import Sequence

import numpy as np

from engine.tables.noisy_max import NoisyMax
from engine.tables.table import Floats, Mixture, Table

Factor = tuple[Sequence[int], Floats]
"""An array, after the variable on each of its axes."""

_EXPAND_UP_TO_CELLS = 512


def factorise(parents: Sequence[Sequence[int]], tables: Sequence[Table]) -> tuple[list[int], list[Factor]]:
    """The number of states of each variable, and the factors. Hidden variables are numbered after the real ones."""
    sizes = [table.shape[-1] for table in tables]
    factors: list[Factor] = []
    for child, table in enumerate(tables):
        if math.prod(table.shape) > _EXPAND_UP_TO_CELLS and len(table.shape) > 2:
            parts, weights = (table.tables, table.weights) if isinstance(table, Mixture) else ((table,), np.ones(1))
            noisy = [part for part in parts if isinstance(part, NoisyMax)]
            if len(noisy) == len(parts):
                factors += _chain(noisy, weights, parents[child], child, sizes)
                continue
        factors.append(((*parents[child], child), table.expand()))
    return sizes, factors


def _chain(
    tables: Sequence[NoisyMax], weights: Floats, parents: Sequence[int], child: int, sizes: list[int]
) -> list[Factor]:
    """The highest level so far, taking in one parent at a time, under a hidden choice of whose table it is."""
    levels = sizes[child]
    choice = len(sizes)
    highest = [*range(choice + 1, choice + 1 + len(parents)), child]
    sizes += [len(tables), *[levels] * len(parents)]
    factors: list[Factor] = [((choice, highest[0]), weights[:, np.newaxis] * [table.leak for table in tables])]
    rises, stays = np.triu(np.ones((levels, levels)), 1), np.eye(levels)
    for index, parent in enumerate(parents):
        effects = np.array([table.links[index] for table in tables])[:, :, np.newaxis, :]
        step = rises * effects + stays * np.cumsum(effects, axis=-1)
        factors.append(((choice, parent, highest[index], highest[index + 1]), step))
    return factors
