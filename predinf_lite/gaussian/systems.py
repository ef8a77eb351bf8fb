"""A linear system driven by Gaussian noise: the exact source of chapters 10 and 11."""

import numpy as np
from numpy.typing import ArrayLike

from predinf_lite.arrays import Floats, Integers, Seed, check_size, whole_number
from predinf_lite.gaussian.matrices import matrix, require_covariance, square, whitening


class LinearSystem:
    """A hidden state z that moves as z′ = A z + w, and is seen as x = C z + v.

    The noises w and v are Gaussian and fresh at every step. They have covariances `Q`
    and `R`, and Cov(w, v) is `S`. Left out, `Q` and `C` are the identity and `R` and `S`
    are zero. `A` must be stable, and `P` is the stationary covariance of z.

    >>> LinearSystem(0.5, Q=3).lag_covariance(1).tolist()
    [[2.0]]
    """

    def __init__(
        self,
        A: ArrayLike,
        Q: ArrayLike | None = None,
        C: ArrayLike | None = None,
        R: ArrayLike | None = None,
        S: ArrayLike | None = None,
    ) -> None:
        self.A = square(A, "A")
        order = len(self.A)
        self.C = matrix(np.eye(order) if C is None else C, "C", columns=order)
        seen = len(self.C)
        self.Q = matrix(np.eye(order) if Q is None else Q, "Q", order, order)
        self.R = matrix(np.zeros((seen, seen)) if R is None else R, "R", seen, seen)
        self.S = matrix(np.zeros((order, seen)) if S is None else S, "S", order, seen)
        self._noise = np.block([[self.Q, self.S], [self.S.T, self.R]])
        require_covariance(self._noise, "The noise's [[Q, S], [Sᵀ, R]]")
        if (radius := np.abs(self.poles).max()) > 1 - 1e-9:
            raise ValueError(
                f"The system is unstable: A has an eigenvalue of size {radius:.6g}, so there is "
                "no stationary state. Every eigenvalue must be smaller than 1 in size."
            )
        # P = Σ Aᵏ Q Aᵏᵀ, doubling the terms each round. Unlike a solver, this ignores units.
        self.P, power = self.Q, self.A
        for _ in range(40):
            self.P, power = self.P + power @ self.P @ power.T, power @ power

    def __repr__(self) -> str:
        return f"LinearSystem(order={len(self.A)}, channels={len(self.C)})"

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


def draw_gaussian(covariance: Floats, n: int, rng: np.random.Generator) -> Floats:
    """Unlike numpy's own, this factor of a singular covariance is the same on any machine."""
    factor = whitening(covariance) @ covariance
    return rng.standard_normal((n, len(factor))) @ factor
