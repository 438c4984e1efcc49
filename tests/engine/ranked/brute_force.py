"""The Ranked Nodes Method straight from its definition, sharing no code with the engine."""

import numpy as np
from scipy.special import ndtr


def brute_force_mode(function, weights, z):
    """`z` has one row for each parent."""
    weights = np.array(weights, dtype=float)
    if function == "wmean":
        return weights @ z / weights.sum()
    if function == "mixminmax":
        return (weights[0] * z.min(axis=0) + weights[1] * z.max(axis=0)) / weights.sum()
    terms = (weights[:, None] * z + z.sum(axis=0) - z) / (weights[:, None] + len(z) - 1)
    return terms.min(axis=0) if function == "wmin" else terms.max(axis=0)


def brute_force_row(table, states=None, points=None, edges=None):
    if points is None:
        steps = np.linspace(0, 1, table.sample_size) if table.sample_size > 1 else np.array([0.5])
        points = [(state + steps) / size for state, size in zip(states, table.shape, strict=False)]
        points = [1 - z if parent in table.reversed_parents else z for parent, z in enumerate(points)]
    edges = np.linspace(0, 1, table.shape[-1] + 1) if edges is None else np.array(edges)
    modes = brute_force_mode(table.function, table.weights, np.reshape(np.meshgrid(*points), (len(points), -1)))
    below = ndtr((edges[:, None] - modes) / np.sqrt(table.variance))
    return (np.diff(below, axis=0) / (below[-1] - below[0])).mean(axis=1)
