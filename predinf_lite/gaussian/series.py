"""Multichannel measurements as users hold them, and the windows that slide along them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from predinf_lite.arrays import Booleans, Floats, check_size
from predinf_lite.gaussian.matrices import MAX_DIMENSION
from predinf_lite.sources.discretize import as_numbers
from predinf_lite.sources.symbols import Data, is_trial, listing, split_trials

Names = tuple[Any, ...]  # the columns of a data frame; empty for an array


@dataclass(frozen=True)
class Series:
    """``values[time, channel]``, with NaN at gaps and in one row after each trial but the last."""

    values: Floats
    lengths: list[int]
    names: Names

    def whole(self, length: int) -> Booleans:
        """For each place where a window of `length` steps can start, whether it has no gap."""
        gaps = np.append(0, np.cumsum(np.isnan(self.values).any(1)))
        return gaps[length:] == gaps[:-length]


def read_series(data: Data) -> Series:
    trials = split_multichannel_trials(data)
    arrays = [as_channels(trial) for trial in trials]
    names = {tuple(trial.columns) for trial in trials if hasattr(trial, "columns")}
    if len({array.shape[1] for array in arrays}) > 1 or len(names) > 1:
        raise ValueError("Every trial must have the same channels, in the same order.")
    gap = np.full((1, arrays[0].shape[1]), np.nan)
    parts = [part for array in arrays for part in (array, gap)][:-1]
    values = np.concatenate(parts) if arrays[1:] else arrays[0]
    return Series(values, [len(array) for array in arrays], names.pop() if names else ())


def split_multichannel_trials(data: Any) -> list[Any]:
    if getattr(data, "ndim", 0) == 3 and len(data):
        return list(data)
    if not isinstance(data, list | tuple) or not data or not all(map(is_trial, data)):
        return [data]
    widths = {len(item) for item in data}
    if len(widths) == 1 and len(data) > max(widths) and np.ndim(data[0]) == 1:
        raise ValueError(
            "A list of many short lists is ambiguous. If each is one time, pass np.array(data); "
            "if each is a trial, pass np.array(data)[:, :, None]."
        )
    return list(data)


def as_channels(trial: Any) -> Floats:
    """One trial as a time × channel array of floats."""
    array = np.asanyarray(trial, dtype=None if hasattr(trial, "ndim") else object)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(
            "Data must be a series, a time × channel array or data frame, or a list of those, "
            f"and not empty. This is a {type(trial).__name__} of shape {array.shape}."
        )
    array = array.reshape(len(array), -1)
    if array.dtype.kind in "biuf" and not np.ma.isMaskedArray(array):
        return as_numbers(np.asarray(array))
    return np.column_stack([as_numbers(split_trials(column)[0]) for column in array.T])


def window_moments(values: Floats, whole: Booleans, length: int) -> tuple[Floats, Floats]:
    """The mean [step, channel] and covariance [step, channel, step, channel] of whole windows.

    The windows are never copied out. Sums of products are taken with the first step only;
    moving both steps on by one changes a sum just at the ends of each unbroken run.
    """
    count, n_channels = int(whole.sum()), values.shape[1]
    if count < 2:
        raise ValueError(
            f"Too few samples: {count} windows of {length} steps are free of gaps. Use more data "
            "or shorter windows, and drop channels that are mostly missing."
        )
    check_dimension(length * n_channels)
    x, centre = centred(values, whole, length)
    first = x[: len(whole)] if whole.all() else x[: len(whole)] * whole[:, None]
    starts, stops = np.flatnonzero(np.diff(whole, prepend=False, append=False)).reshape(-1, 2).T
    leaving, entering = (x[ends[:, None] + np.arange(length - 1)] for ends in (starts, stops))
    mean = np.cumsum([first.sum(0), *(entering - leaving).sum(0)], axis=0) / count
    sums = np.empty((length, n_channels, length, n_channels))
    for step in range(length):
        sums[0, :, step] = first.T @ x[step : step + len(whole)]
    change = np.tensordot(entering, entering, (0, 0)) - np.tensordot(leaving, leaving, (0, 0))
    sums[1:, :, 0] = sums[0, :, 1:].transpose(1, 2, 0)
    for step in range(1, length):
        sums[step, :, 1:] = sums[step - 1, :, :-1] + change[step - 1]
    covariance = sums / count - np.multiply.outer(mean, mean)
    # What varies no more than rounding would must not be magnified into a signal.
    variance = np.einsum("icic->ic", covariance)
    varies = variance > 1e-12 * np.abs(variance).max(0) + (1e-15 * centre) ** 2
    return mean + centre, covariance * np.multiply.outer(varies, varies)


def centred(values: Floats, whole: Booleans, length: int) -> tuple[Floats, Floats]:
    """A copy of `values` less their mean, and zero outside the whole windows; and that mean."""
    covering = np.cumsum(np.append(whole, np.zeros(length - 1, bool)))
    used = covering > np.append(np.zeros(length, int), covering[:-length])
    origin = values[used.argmax()]
    x = values - origin  # so that a constant becomes exactly zero
    x[~used] = 0
    size = np.maximum(x.max(0), -x.min(0))
    if np.abs(origin).max() + size.max() > 1e100 or ((size > 0) & (size < 1e-100)).any():
        raise ValueError("A channel is too large or too small to square. Change its units.")
    shift = x.sum(0) / used.sum()
    x -= shift
    x[~used] = 0
    return x, origin + shift


def check_dimension(dimension: int) -> None:
    advice = "Use shorter windows or fewer channels."
    check_size(dimension, "The number of values in a window", advice, MAX_DIMENSION)


@dataclass(frozen=True, eq=False)
class Window:
    """How a past or a future is cut from a series: ``mean[step, channel]``, nearest step first."""

    mean: Floats
    names: Names = ()

    def read(self, data: Data) -> Series:
        """New data, which must have the channels that the window was made from."""
        series, (length, n_channels) = read_series(data), self.mean.shape
        if series.values.shape[1] != n_channels:
            raise ValueError(
                f"The data must have {n_channels} channels in its columns, "
                f"but it has {series.values.shape[1]}."
            )
        if self.names and series.names and self.names != series.names:
            raise ValueError(f"The columns must be {listing(self.names)}, in that order.")
        if not series.whole(length).any():
            raise ValueError(f"The data must hold a past of {length} steps without a gap.")
        return series

    def project(self, data: Data, rows: Floats) -> Iterable[Floats]:
        """For each trial, `rows` times the centred past that ends at each time, or NaN."""
        series, length = self.read(data), len(self.mean)
        x = np.nan_to_num(series.values - self.mean[0], copy=False)
        result = np.full((len(x), len(rows)), np.nan)
        result[length - 1 :] = rows @ (self.mean[0] - self.mean).ravel()
        for step, weights in enumerate(np.split(rows, length, axis=1)):
            result[length - 1 :] += x[length - 1 - step : len(x) - step] @ weights.T
        result[length - 1 :][~series.whole(length)] = np.nan
        ends = np.cumsum(np.add(series.lengths, 1)) - 1
        return [result[end - n : end] for end, n in zip(ends, series.lengths, strict=True)]


def one_or_all(trials: Iterable[Floats]) -> Any:
    """An array for one trial, and a list of them for several, as `discretize` gives."""
    first, *others = trials
    return [first, *others] if others else first
