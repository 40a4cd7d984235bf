"""Turn a caller's lists, arrays and pandas columns into checked arrays."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from operator import itemgetter
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ratings.stats.arrays import Floats, Ints, blocks

NO_PROMPT = -1
# Texts in an array are told apart by a hash of this size first.
HASH_BITS = 18
# The keys that a dict is given room for, if it has so many rows to look up for each.
ROOM_FOR_MODELS, ROOM_FOR_PROMPTS = 1500, 12_000
ROWS_WORTH_A_KEY = 30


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
    # Each side is numbered apart: a dict finds the very object it holds sooner than an equal one.
    seen_a, seen_b = (_numbering(side, ROOM_FOR_MODELS) for side in (model_a, model_b))
    a, b = _code("model_a", model_a, seen_a), _code("model_b", model_b, seen_b)
    seen = {**seen_a, **seen_b}
    for name in seen:
        if not isinstance(name, str) or not name:
            raise ValueError(f"A model's name must be a non-empty string, not {name!r}.")
    place = {name: index for index, name in enumerate(sorted(seen))}
    for codes, names in ((a, seen_a), (b, seen_b)):
        alphabetical = np.array([place[name] for name in names], dtype=np.intp)
        for rows in blocks(len(codes)):
            codes[rows] = alphabetical.take(codes[rows])
    return tuple(map(str, place)), a, b


def code_prompts(prompt: Collection[object]) -> Ints:
    """One non-negative integer for each distinct prompt, and NO_PROMPT where it is missing."""
    if getattr(getattr(prompt, "dtype", None), "kind", "") in ("i", "u"):
        ids = np.asarray(prompt)
        if ids.dtype.kind == "i" and (ids >= 0).all():
            return ids.astype(np.intp, copy=False)
    seen = _numbering(prompt, ROOM_FOR_PROMPTS)
    codes = _code("prompt", prompt, seen)
    missing = np.fromiter(map(_is_missing, seen), dtype=np.bool_, count=len(seen))
    if missing.any():
        codes[missing[codes]] = NO_PROMPT
    return codes


def _numbering(labels: object, room: int) -> dict[Any, int]:
    """An empty dict that gives each new key the next number, with room to spare for a long list.

    A dict keeps its size when emptied, and look-ups in a sparse one collide less: they take
    little more than half as long.
    """
    seen: dict[Any, int] = defaultdict(count().__next__)
    if isinstance(labels, list | tuple) and len(labels) > ROWS_WORTH_A_KEY * room:
        seen.update(dict.fromkeys(map(chr, range(room)), 0))  # texts alone are compared faster
        while seen:
            seen.popitem()  # `clear` would give the room back
    return seen


def _code(name: str, labels: Collection[object], seen: dict[Any, int]) -> Ints:
    """Number the labels with no Python step for each: `seen` numbers a new label itself."""
    problem = f"{name} must be a sequence with one label for each vote."
    if isinstance(labels, str | bytes):
        raise ValueError(problem)
    try:
        if hasattr(labels, "factorize"):  # pandas, which can do it without making any strings
            codes, distinct = labels.factorize(use_na_sentinel=False)
            return _code(name, list(distinct), seen).take(np.asarray(codes, dtype=np.intp))
        if isinstance(labels, np.ndarray) and labels.dtype.kind == "U" and labels.ndim == 1:
            return _look_up_texts(labels, seen)
        if isinstance(labels, list | tuple):
            return _look_up(labels, seen)
        return _look_up(labels.tolist() if hasattr(labels, "tolist") else list(labels), seen)
    except TypeError:
        raise ValueError(problem) from None


def _look_up(labels: Sequence[object], seen: dict[Any, int]) -> Ints:
    """A block at a time, which is twice as fast as `np.fromiter` over a `map`."""
    codes = np.empty(len(labels), dtype=np.intp)
    for rows in blocks(len(codes)):
        size = rows.stop - rows.start
        found = itemgetter(*labels[rows])(seen)
        # With no other argument beside it, the tuple is handed over without being copied.
        packed = Struct(f"{size}n").pack(*(found if size > 1 else [found]))
        codes[rows] = np.frombuffer(packed, dtype=np.intp)
    return codes


def _look_up_texts(texts: NDArray[np.str_], seen: dict[Any, int]) -> Ints:
    """Making a Python string of every row costs more than the fit, and so does sorting them.

    So a row takes the code of the text that holds its slot in a hash table, if the two are equal.
    """
    characters = np.ascontiguousarray(texts).view(np.int32).reshape(-1, texts.itemsize // 4)
    width = characters.shape[1]
    mix = np.random.default_rng(0).standard_normal(width, dtype=np.float32)
    holders, codes = np.zeros(2**HASH_BITS, dtype=np.intp), np.zeros(len(texts), dtype=np.intp)
    codes[:1] = _look_up(texts[:1].tolist(), seen)  # the first row starts as every slot's holder
    for rows in blocks(len(texts)):
        block = characters[rows]
        # The last bits of a weighted sum. Only floats get a fast product.
        slot = (block.astype(np.float32) @ mix).view(np.int32) & (2**HASH_BITS - 1)
        holder = holders.take(slot)
        codes[rows] = codes.take(holder)
        is_new = np.zeros(len(block), dtype=np.bool_)
        is_new[np.flatnonzero(block != characters.take(holder, axis=0)) // width] = True
        new = rows.start + np.flatnonzero(is_new)
        codes[new] = _look_up(texts[new].tolist(), seen)
        holders[slot[is_new]] = new
    return codes


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label == "" or label != label)
    except TypeError:  # pandas' NA refuses to be true or false
        return True
