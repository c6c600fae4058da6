"""A general optimiser as the judge of a table fit. It works on the full joint and shares no code with the fit."""

import numpy as np
from scipy.optimize import minimize

from tests.support import oracle


def optimised_bits(fitted, joints):
    """The I-divergence that SLSQP reaches from the fitted tables, or infinity if it leaves the constraints unmet.

    `joints` maps tuples of nodes to the tables that must hold. Added nodes' likelihoods are optimised too.
    """
    source, names = fitted.source, oracle.names(fitted)
    prior = oracle.joint(source).ravel()
    outcomes = dict(zip(names, np.indices(fitted.sizes(names)).reshape(len(names), -1)[:, prior > 0], strict=True))
    prior = prior[prior > 0]

    def members(scope):
        cells = np.ravel_multi_index([outcomes[name] for name in scope], fitted.sizes(scope))
        return 1.0 * (np.arange(np.prod(fitted.sizes(scope)))[:, None] == cells)

    added = [fitted[name] for name in fitted.observed]
    uses = np.vstack([members((*fitted[n].parents, n)) for n in names] + [members(node.parents) for node in added])
    start = np.concatenate([fitted[n].table for n in names] + [node.table[..., 0] for node in added], axis=None)
    widths = [fitted[name].width for name in names for _ in fitted[name].rows]
    row_of = np.repeat(np.arange(len(widths)), widths)
    same_row = np.zeros((len(start), len(start)))
    same_row[: len(row_of), : len(row_of)] = row_of[:, None] == row_of
    is_entry, is_possible = same_row.any(axis=1), uses.any(axis=1) | (start > 0)
    cells = np.vstack([members(scope) for scope in joints])
    wanted = np.concatenate(list(joints.values()), axis=None)

    def joint(logs):
        """The joint, and its derivative by each logarithm."""
        numbers = np.exp(logs) * is_possible
        numbers /= np.where(is_entry, same_row @ numbers, 1)
        q = np.exp(np.log(numbers + 1e-300) @ uses)
        q /= q.sum()
        scores = uses - numbers[:, None] * (same_row @ uses)
        return q, (scores - (scores @ q)[:, None]) * q

    def bits(logs):
        q, derivative = joint(logs)
        ratios = np.log2((q + 1e-300) / prior)
        return q @ ratios, derivative @ ratios

    logs = np.log(np.maximum(start, 1e-12))
    scale = bits(logs)[0] + 1e-9
    # SLSQP needs independent equations, and stated cells are not.
    directions, strengths, _ = np.linalg.svd(cells @ joint(logs)[1].T, full_matrices=False)
    equations = (directions[:, strengths > 1e-6] / strengths[strengths > 1e-6]).T
    found = minimize(
        lambda x: tuple(each / scale for each in bits(x)),
        logs,
        jac=True,
        method="SLSQP",
        bounds=[(-40, 40)] * len(logs),
        constraints={
            "type": "eq",
            "fun": lambda x: equations @ (cells @ joint(x)[0] - wanted),
            "jac": lambda x: equations @ cells @ joint(x)[1].T,
        },
        options={"maxiter": 300, "ftol": 1e-7},
    )
    return bits(found.x)[0] if abs(cells @ joint(found.x)[0] - wanted).max() <= 2e-6 else np.inf
