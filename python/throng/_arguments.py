"""Checks and conversions of what callers give."""

from __future__ import annotations

import difflib
import operator
from typing import Any, Iterable, Mapping, Sequence, SupportsIndex, TypeVar

import numpy as np
import numpy.typing as npt

from ._native import InputError

T = TypeVar("T")

Row = SupportsIndex | str
Setting = bool | float | str | Sequence[float]


def whole(value: SupportsIndex, noun: str, least: int = 0, most: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{noun} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise InputError(f"{noun} must lie between {least} and {most}, not {number}")
    return number


def named(choices: Mapping[str, T], name: str, noun: str) -> T:
    if name in choices:
        return choices[name]
    nearest = difflib.get_close_matches(str(name), list(choices)[:10_000], 1)
    raise InputError(f"there is no {noun} {name!r}" + "".join(f"; did you mean {it!r}?" for it in nearest))


def rows_by_id(ids: Iterable[str]) -> dict[str, int]:
    return {id: row for row, id in enumerate(ids)}


def one_or_many(given: Row | Iterable[Row]) -> list[Row]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def place(given: npt.ArrayLike, noun: str) -> tuple[float, float]:
    pair = np.asarray(given, dtype=float)
    if pair.shape != (2,) or not np.isfinite(pair).all():
        raise InputError(f"{noun} must be two finite numbers, x and y, not {given!r}")
    return pair[0], pair[1]


def setting_text(value: Any) -> str:
    """As it would follow `--set`."""
    return str([float(it) for it in value]) if np.ndim(value) == 1 else str(value)


def picture_size(size: Sequence[int]) -> list[int]:
    if len(size) != 2:
        raise InputError(f"size must be a width and a height, not {size!r}")
    return [whole(it, "size") for it in size]


def pixels(rgba: bytes, size: Sequence[int]) -> npt.NDArray[np.uint8]:
    return np.frombuffer(rgba, np.uint8).reshape(size[1], size[0], 4)[..., :3].copy()


def body_rows(**given: npt.ArrayLike) -> npt.NDArray[np.float64]:
    """The columns side by side. Each has one value for all bodies, or one for each."""
    columns = {name: np.asarray(it, dtype=float) for name, it in given.items()}
    count = columns["x"].size
    for name, column in columns.items():
        if column.shape not in ((), (count,)):
            raise InputError(f"{name} has the shape {column.shape}, but {count} bodies need () or ({count},)")
    for name, least, most in (("id", 0, 2**31 - 1), ("kind", 0, 4), ("layer", -128, 127)):
        if np.any(columns[name] != np.clip(np.floor(columns[name]), least, most)):
            raise InputError(f"each {name} must be a whole number from {least} to {most}")
    return np.column_stack([np.broadcast_to(it, count) for it in columns.values()])
