"""Turn a caller's lists, arrays and pandas columns into checked arrays."""

import struct
from collections import defaultdict
from collections.abc import Collection
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ratings.stats.arrays import Floats, Ints, blocks

NO_PROMPT = -1
# Texts in an array are told apart by a hash of this size first.
HASH_BITS = 18


def numbers(name: str, values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold only numbers.") from None


def whole_numbers(name: str, values: ArrayLike, *, minimum: int) -> Ints:
    array = np.asarray(values)
    if array.dtype.kind not in "iub":
        array = numbers(name, values)
        if not (np.isfinite(array) & (array == np.floor(array))).all():
            raise ValueError(f"{name} must hold only whole numbers.")
    if array.size and array.min() < minimum:
        raise ValueError(f"{name} must not hold a number below {minimum}.")
    return array.astype(np.intp, copy=False)


def style_counts(name: str, values: ArrayLike) -> Floats:
    """Raw counts as (n, k). A flat column is one feature, and NaN means unknown."""
    counts = numbers(name, values)
    if counts.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row of counts for each vote.")
    return counts if counts.ndim == 2 else counts[:, None]


def code_models(
    model_a: Collection[str], model_b: Collection[str]
) -> tuple[tuple[str, ...], Ints, Ints]:
    """The names in alphabetical order, and both columns as indexes into them."""
    seen: dict[Any, int] = defaultdict(count().__next__)
    a, b = _code("model_a", model_a, seen), _code("model_b", model_b, seen)
    for name in seen:
        if not isinstance(name, str) or not name:
            raise ValueError(f"A model's name must be a non-empty string, not {name!r}.")
    names = sorted(seen)
    alphabetical = np.argsort([seen[name] for name in names])
    return tuple(map(str, names)), alphabetical[a], alphabetical[b]


def code_prompts(prompt: Collection[object]) -> Ints:
    """One non-negative integer for each distinct prompt, and NO_PROMPT where it is missing."""
    if getattr(getattr(prompt, "dtype", None), "kind", "") in ("i", "u"):
        ids = np.asarray(prompt)
        if ids.dtype.kind == "i" and (ids >= 0).all():
            return ids.astype(np.intp, copy=False)
    seen: dict[Any, int] = defaultdict(count().__next__)
    codes = _code("prompt", prompt, seen)
    missing = np.fromiter(map(_is_missing, seen), dtype=np.bool_, count=len(seen))
    codes[missing[codes]] = NO_PROMPT
    return codes


def _code(name: str, labels: Collection[object], seen: dict[Any, int]) -> Ints:
    """Number the labels with no Python step for each: `seen` numbers a new label itself."""
    problem = f"{name} must be a sequence with one label for each vote."
    if isinstance(labels, str | bytes):
        raise ValueError(problem)
    try:
        if hasattr(labels, "factorize"):  # pandas, which can do it without making any strings
            codes, distinct = labels.factorize(use_na_sentinel=False)
            return _code(name, list(distinct), seen)[np.asarray(codes, dtype=np.intp)]
        if isinstance(labels, np.ndarray) and labels.dtype.kind == "U" and labels.ndim == 1:
            examples, example_of = _examples(labels)
            return _code(name, labels[examples].tolist(), seen)[example_of]
        return _look_up(labels.tolist() if hasattr(labels, "tolist") else labels, seen)
    except TypeError:
        raise ValueError(problem) from None


def _look_up(labels: Collection[object], seen: dict[Any, int]) -> Ints:
    """A block at a time, which is twice as fast as `np.fromiter` over a `map`."""
    codes, remaining = np.empty(len(labels), dtype=np.intp), iter(labels)
    for rows in blocks(len(codes)):
        size = rows.stop - rows.start
        found = itemgetter(*islice(remaining, size))(seen)
        struct.pack_into(f"{size}n", codes[rows].data, 0, *(found if size > 1 else [found]))
    return codes


def _examples(texts: NDArray[np.str_]) -> tuple[Ints, Ints]:
    """A few rows that hold every distinct text, and (n,) which of them equals each row.

    Making a Python string of every row costs half as much as the fit, and sorting them more.
    """
    characters = np.ascontiguousarray(texts).view(np.uint32).reshape(-1, texts.itemsize // 4)
    mix = np.random.default_rng(0).integers(2**32, size=characters.shape[1], dtype=np.uint32)
    slot = (np.einsum("nc,c->n", characters, mix) >> (32 - HASH_BITS)).astype(np.intp)
    rows, holder = np.arange(len(texts)), np.empty(2**HASH_BITS, dtype=np.intp)
    holder[slot] = rows
    twin = holder[slot]
    for block in blocks(len(texts)):
        differs = characters[block] != characters.take(twin[block], axis=0)
        # A text whose slot is held by another one stands for itself.
        collided = block.start + np.flatnonzero(differs) // characters.shape[1]
        twin[collided] = collided
    is_example = twin == rows
    return np.flatnonzero(is_example), (is_example.cumsum() - 1)[twin]


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label == "" or label != label)
    except TypeError:  # pandas' NA refuses to be true or false
        return True
