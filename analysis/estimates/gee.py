"""Coefficients and robust errors of a binomial GEE, or NaN where the fit fails."""

import warnings
from contextlib import suppress

import numpy as np
from scipy.special import expit

MAX_STEPS = 50
Solution = tuple[np.ndarray, np.ndarray]


def solve_gee(design: np.ndarray, followed: np.ndarray, clusters: np.ndarray) -> Solution:
    one_row_each = clusters.max() + 1 == len(clusters)
    with warnings.catch_warnings(action="ignore"), suppress(ValueError, np.linalg.LinAlgError):
        if (
            solution := _logit(design, followed)
            if one_row_each
            else _exchangeable(design, followed, clusters)
        ):
            return solution
    return np.array([np.nan]), np.array([np.nan])


def _exchangeable(
    design: np.ndarray, followed: np.ndarray, clusters: np.ndarray
) -> Solution | None:
    from statsmodels.genmod import cov_struct, families
    from statsmodels.genmod.generalized_estimating_equations import GEE

    structure = cov_struct.Exchangeable()
    result = GEE(followed, design, clusters, family=families.Binomial(), cov_struct=structure).fit()
    return (
        (result.params, result.bse) if result.converged and -1 < structure.dep_params < 1 else None
    )


def _logit(design: np.ndarray, followed: np.ndarray) -> Solution | None:
    """With one row a cluster, GEE is a logit with HC0 errors.

    Newton's method here saves importing statsmodels, which was a quarter of a replay's time.
    """
    values = np.zeros(design.shape[1])
    for _ in range(MAX_STEPS):
        fitted = expit(design @ values)
        bread = np.linalg.inv(design.T * (fitted * (1 - fitted)) @ design)
        influence = design * (followed - fitted)[:, None] @ bread
        values += (step := influence.sum(axis=0))
        if np.abs(step).max() < 1e-10:
            return values, np.linalg.norm(influence, axis=0)
    return None
