"""Cluster-robust variances for contrasts of a logistic regression's coefficients."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, eigh, solve_triangular
from scipy.sparse import csc_array, csr_array, eye_array
from scipy.special import expit

from core.stats.codes import Indices, Mask
from core.stats.design import weighted_gram
from core.stats.ratings import Floats

_NOISE = 1e-8


@dataclass(frozen=True)
class Corrected:
    """Each array has one entry per contrast."""

    variances: Floats
    degrees_of_freedom: Floats
    rests_on_one: Mask  # without some one cluster, the contrast could not be estimated


class Sandwich:
    """A fit and its rows. Contrasts are columns; clusters are numbered from 0 without gaps."""

    def __init__(
        self,
        matrix: csr_array,
        coefficients: Floats,
        pattern: Indices,
        outcomes: Mask,
        weights: Floats,
    ) -> None:
        log_odds = matrix @ coefficients
        self._matrix, self._pattern = matrix, pattern
        self._residuals = weights * (outcomes - expit(log_odds)[pattern])
        self._information = weights * (expit(log_odds) * expit(-log_odds))[pattern]
        gram = weighted_gram(matrix, np.asarray(np.bincount(pattern, self._information), float))
        # The inverse of the information matrix is root @ root.T.
        self._root: Floats = solve_triangular(cholesky(gram), np.eye(len(gram)))

    def independent(self, contrasts: Floats) -> Floats:
        """The variances if all rows were independent."""
        return np.asarray(np.sum((self._root.T @ contrasts) ** 2, axis=0))

    def conventional(self, contrasts: Floats, clusters: Indices) -> Floats:
        """Liang and Zeger's (1986) sandwich, scaled as in statsmodels. Needs two clusters."""
        count, rows = int(clusters.max()) + 1, len(clusters)
        errors = self._scores(clusters) @ (self._root @ (self._root.T @ contrasts))
        scale = count / (count - 1) * (rows - 1) / max(1, rows - len(self._root))
        return np.asarray(scale * np.einsum("gc,gc->c", errors, errors))

    def corrected(self, contrasts: Floats, clusters: Indices) -> Corrected:
        """Bell and McCaffrey's (2002) CR2 variances and degrees of freedom.

        In coordinates where the information matrix is the identity, a cluster's part of it has
        the eigenvalues of the cluster's block of the hat matrix. So no matrix is rows x rows.
        """
        root, aims = self._root, self._root.T @ contrasts
        scores = self._scores(clusters) @ root
        information = self._by_cluster(self._information, clusters)
        variances, unseen = np.zeros(aims.shape[1]), np.zeros(aims.shape[1])
        own, shared = [], []
        for cluster, score in enumerate(scores):
            span = slice(*information.indptr[cluster : cluster + 2])
            part = weighted_gram(self._matrix[information.indices[span]], information.data[span])
            leverage, axes = eigh(root.T @ part @ root, driver="evd")
            along = axes.T @ aims
            alone = leverage > 1 - _NOISE
            unseen += np.sum(along[alone] ** 2, axis=0)
            along *= np.where(alone, 0.0, np.maximum(1 - leverage, _NOISE) ** -0.5)[:, None]
            variances += (score @ axes @ along) ** 2
            own.append(leverage @ along**2)
            shared.append(axes @ (leverage[:, None] * along))
        freedom = _satterthwaite(np.array(own), np.array(shared))
        return Corrected(variances, freedom, unseen > _NOISE * np.sum(aims**2, axis=0))

    def _scores(self, clusters: Indices) -> csr_array:
        return self._by_cluster(self._residuals, clusters) @ self._matrix

    def _by_cluster(self, values: Floats, clusters: Indices) -> csr_array:
        """Sums of the rows' values, as clusters x patterns."""
        rows, patterns = len(values), self._matrix.shape[0]
        shape = (int(clusters.max()) + 1, rows)
        spread = csc_array((values, clusters, np.arange(rows + 1)), shape=shape).tocsr()
        summed = csr_array(
            (spread.data, self._pattern[spread.indices], spread.indptr), shape=(shape[0], patterns)
        )
        # A product adds up repeated entries without the sort that sum_duplicates needs.
        return summed @ eye_array(patterns, format="csr")


def _satterthwaite(own: Floats, shared: Floats) -> Floats:
    """Degrees of freedom, where the clusters' errors have covariance diag(own) - shared shared'."""
    freedom = np.ones(own.shape[1])
    for contrast in range(len(freedom)):
        overlap = shared[:, :, contrast]
        covariance = np.diag(own[:, contrast]) - overlap @ overlap.T
        if squares := np.sum(covariance**2):
            freedom[contrast] = max(1.0, np.trace(covariance) ** 2 / squares)
    return freedom
