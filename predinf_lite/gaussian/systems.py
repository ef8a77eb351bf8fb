"""A linear system driven by Gaussian noise: the exact source of chapters 10 and 11."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from predinf_lite.arrays import Floats, Integers, Seed, check_size, whole_number
from predinf_lite.gaussian.matrices import matrix, require_covariance, square, whitening


@dataclass(frozen=True, eq=False, init=False, repr=False)
class LinearSystem:
    """A hidden state z that moves as z′ = A z + w, and is seen as x = C z + v.

    The noises w and v are Gaussian and fresh at every step. They have covariances `Q`
    and `R`, and Cov(w, v) is `S`. One number for `Q` or `R` is the variance of every
    component. Left out, `C` is the identity and `S` is zero. `A` must be stable, and `P`
    is the stationary covariance of z, which solves P = A P Aᵀ + Q (chapter 11).

    >>> LinearSystem(0.5, Q=3).lag_covariance(1).tolist()
    [[2.0]]
    """

    A: Floats
    Q: Floats
    C: Floats
    R: Floats
    S: Floats
    P: Floats

    def __init__(
        self,
        A: ArrayLike,
        Q: ArrayLike = 1,
        C: ArrayLike | None = None,
        R: ArrayLike = 0,
        S: ArrayLike | None = None,
    ) -> None:
        A = square(A, "A")
        C = matrix(np.eye(len(A)) if C is None else C, "C", columns=len(A))
        Q, R = noise_matrix(Q, "Q", len(A)), noise_matrix(R, "R", len(C))
        S = matrix(np.zeros(C.T.shape) if S is None else S, "S", len(A), len(C))
        vars(self).update(A=A, Q=Q, C=C, R=R, S=S)  # the class is frozen
        require_covariance(self._noise, "The noise's [[Q, S], [Sᵀ, R]]")
        vars(self).update(P=stationary_covariance(A, Q))

    def __repr__(self) -> str:
        return f"LinearSystem(order={len(self.A)}, channels={len(self.C)})"

    @property
    def _noise(self) -> Floats:
        return np.block([[self.Q, self.S], [self.S.T, self.R]])

    @property
    def poles(self) -> Floats:
        """The eigenvalues of `A`, sorted."""
        return np.sort_complex(np.linalg.eigvals(self.A))

    def lag_covariance(self, lag: int) -> Floats:
        """The covariance of x, `lag` steps later, with x now."""
        if whole_number(lag, "lag", least=0) == 0:
            return self.C @ self.P @ self.C.T + self.R
        ahead = self.A @ self.P @ self.C.T + self.S  # Cov(z one step later, x now)
        return self.C @ np.linalg.matrix_power(self.A, lag - 1) @ ahead

    def covariance_at(self, times: Integers) -> Floats:
        """The covariance of the values of x at all the `times`, laid end to end."""
        lags = np.subtract.outer(times, times)
        distinct, place = np.unique(np.abs(lags), return_inverse=True)
        blocks = np.array([self.lag_covariance(lag) for lag in distinct])[place.reshape(lags.shape)]
        blocks[lags < 0] = blocks[lags < 0].transpose(0, 2, 1)
        return blocks.transpose(0, 2, 1, 3).reshape(len(times) * len(self.C), -1)

    def sample(self, n: int, seed: Seed = None) -> Floats:
        """`n` steps of x as a time × channel array, from the stationary state."""
        n, order, rng = whole_number(n, "n"), len(self.A), np.random.default_rng(seed)
        check_size(n * len(self._noise), "The sample", "Ask for fewer steps.")
        start = draw_gaussian(self.P, 1, rng)
        w, v = np.split(draw_gaussian(self._noise, n, rng), [order], axis=1)
        z = np.vstack([start, w[:-1]])
        for t in range(1, n):
            z[t] += self.A @ z[t - 1]
        return z @ self.C.T + v


def noise_matrix(values: ArrayLike, name: str, size: int) -> Floats:
    array = matrix(values, name)
    return array * np.eye(size) if np.ndim(values) == 0 else matrix(array, name, size, size)


def stationary_covariance(A: Floats, Q: Floats) -> Floats:
    """P = Σ Aᵏ Q Aᵏᵀ, doubling the terms each round. Unlike scipy's solver, it ignores units."""
    if (radius := np.abs(np.linalg.eigvals(A)).max()) > 1 - 1e-9:
        raise ValueError(
            f"The system is unstable: A has an eigenvalue of size {radius:.6g}, so there is "
            "no stationary state. Every eigenvalue must be smaller than 1 in size."
        )
    P, power = Q, A
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(40):
            P, power = P + power @ P @ power.T, power @ power
    if not np.isfinite(P).all():
        raise ValueError("The variance of the state is too large to hold. Change its units.")
    return P


def draw_gaussian(covariance: Floats, n: int, rng: np.random.Generator) -> Floats:
    """Unlike numpy's own, this factor of a singular covariance is the same on any machine."""
    factor = whitening(covariance) @ covariance
    return rng.standard_normal((n, len(factor))) @ factor
