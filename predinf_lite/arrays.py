"""The array types of the package, and the checks that every topic makes on its arguments."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[Any]  # double precision, except inside the solver
Integers = NDArray[np.int64]
Booleans = Any  # an array of bool; numpy types `any` and `all` as "array or scalar"
Seed = int | np.random.Generator | None

MAX_CELLS = 50_000_000
"""No table, encoder or machine may have more entries than this (400 MB)."""


def non_negative(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """A float copy of `values`, which must be finite, non-negative and not empty."""
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers ({error}).") from None
    if ndim is not None and array.ndim != ndim:
        raise ValueError(f"{name} must be a {ndim}-D array, but its shape is {array.shape}.")
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity; every entry must be a finite number.")
    if array.min() < 0:
        raise ValueError(f"{name} holds a negative entry ({array.min():g}); all must be 0 or more.")
    return array


def distribution(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """Probabilities or counts, scaled to sum to one."""
    array = non_negative(values, name, ndim)
    if not array.any():
        raise ValueError(f"{name} is zero everywhere; give probabilities or counts.")
    array /= array.max()  # so that the sum cannot overflow
    return array / array.sum()


def whole_number(value: object, name: str, least: int = 1) -> int:
    """`value` as an int, which must be `least` or more."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def probability(value: object, name: str) -> float:
    """`value` as a float, which must lie between 0 and 1."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, but it is {value!r}.")
    return float(value)


def check_size(cells: float, what: str, advice: str, limit: int = MAX_CELLS) -> None:
    """Refuse a job before its memory is allocated."""
    if cells > limit:
        raise ValueError(f"{what} is too large: {cells:,.0f}, and the limit is {limit:,}. {advice}")
