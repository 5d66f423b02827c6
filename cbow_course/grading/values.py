"""Compare values by their contents, whatever holds them."""

import reprlib
from collections import deque
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from cbow_course.language import _


def plain(value: Any) -> Any:
    """A copy in which every number, tensor and regular nest of numbers is a NumPy array."""
    if hasattr(value, "detach") and hasattr(value, "to_dense"):
        value = value.detach().to_dense().cpu().numpy()
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biuf":
            return np.array(value, dtype=float if value.dtype.kind == "f" else np.int64)
        return plain(value.tolist())
    if isinstance(value, int) and abs(value) < 2**63:
        return np.array(int(value))
    if isinstance(value, Real) or (getattr(value, "is_number", False) is True and value.is_real):
        return np.array(float(value))
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | deque):
        items = [plain(item) for item in value]
        regular = all(is_numeric(item) and item.shape == items[0].shape for item in items)
        return np.array(items) if regular else items
    return value


def is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def is_finite(value: Any) -> bool:
    return not is_numeric(value) or bool(np.isfinite(value).all())


def same_shape(a: Any, b: Any) -> bool:
    return is_numeric(a) and is_numeric(b) and a.shape == b.shape


def close(yours: Any, expected: Any, tolerance: float) -> Any:
    """Entry by entry. NaN is close to NaN, so that two answers can be seen to fail alike."""
    with np.errstate(all="ignore"):
        near = np.abs(yours - expected) <= tolerance * np.maximum(1, np.abs(expected))
    return (near & np.isfinite(expected)) | (yours == expected) | (np.isnan(yours) & np.isnan(expected))


def agree(yours: Any, expected: Any, tolerance: float) -> bool:
    """Whether two results of `plain` are the same."""
    if is_numeric(yours) or is_numeric(expected):
        if not same_shape(yours, expected):
            return False
        # Most results that differ do so in their first entry, and one number is quicker to compare.
        if yours.size and abs(yours.item(0) - expected.item(0)) > tolerance * max(1, abs(expected.item(0))):
            return False
        return bool((yours == expected).all() or close(yours, expected, tolerance).all())
    if isinstance(yours, dict) and isinstance(expected, dict):
        return yours.keys() == expected.keys() and all(agree(yours[k], expected[k], tolerance) for k in yours)
    if isinstance(yours, list) and isinstance(expected, list):
        return len(yours) == len(expected) and all(agree(a, b, tolerance) for a, b in zip(yours, expected))
    return isinstance(yours, type(expected)) and (yours == expected) is True


def kind(value: Any) -> str:
    """What a result of `plain` is, in words."""
    if is_numeric(value):
        return (
            _("an array or list of shape {shape}").format(shape=value.shape)
            if value.ndim
            else _("a single number")
        )
    return "None" if value is None else _("a {type}").format(type=type(value).__name__)


def show(value: Any, digits: int = 4, width: int = 0) -> str:
    """A result of `plain` as short text. Its numbers stand in columns, at least `width` wide."""
    if is_numeric(value):
        width = max(width, column_width(value, digits))
        return _array_text(value, lambda x: _number(x, digits, value.ndim > 0).rjust(width)).strip()
    short = reprlib.Repr()
    short.maxlist = short.maxdict = short.maxset = 14
    short.maxstring = short.maxother = 200
    return short.repr(_builtin(value))


def column_width(value: Any, digits: int) -> int:
    """That of the widest float which `show` does not leave out."""
    texts = [""]

    def note(x: float) -> str:
        texts.append(_number(x, digits, True))
        return texts[-1]

    if is_numeric(value):
        _array_text(value, note)
    return max(map(len, texts))


def _number(x: float, digits: int, in_column: bool) -> str:
    return f"{x: z.{digits}{'f' if 1e-3 < abs(x) < 1e6 or (in_column and x == 0) else 'g'}}"


def _array_text(value: Any, number: Callable[[Any], str]) -> str:
    return np.array2string(
        value,
        formatter={"float_kind": number},
        threshold=70,
        edgeitems=3,
        max_line_width=100,
        separator=" " if value.dtype.kind == "f" else ", ",
    )


def _builtin(value: Any) -> Any:
    if is_numeric(value):
        return value.tolist()
    if isinstance(value, dict):
        return {key: _builtin(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_builtin(item) for item in value]
    if callable(value):
        return _Bare(f"<{getattr(value, '__name__', type(value).__name__)}>")
    return value


class _Bare:
    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text
