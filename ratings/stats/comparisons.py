"""The votes that a board is fitted to, as checked arrays of numbers."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ratings.stats import columns
from ratings.stats.arrays import BLOCK_ROWS, Bools, Floats, Ints, blocks


@dataclass(frozen=True, eq=False)
class Comparisons:
    """n rows of votes between m models. Anything inconsistent raises ValueError.

    models: the m names. One with no votes is left out of the ratings.
    a, b: (n,) indexes into `models`.
    outcome: (n,) 1 where a won, 0 where b won, 0.5 for a tie.
    cluster: (n,) any non-negative id of the prompt; -1 makes each vote its own cluster.
    count: (n,) how many identical votes the row stands for.
    style: (n, k) from `style_contrast`.
    position: (n,) 1 where a is known to have been shown first, else 0.
    """

    models: tuple[str, ...]
    a: Ints
    b: Ints
    outcome: Floats
    cluster: Ints | None = None
    count: Ints | None = None
    style: Floats | None = None
    position: Floats | None = None

    def __post_init__(self) -> None:
        self._convert()
        self._check_shapes()
        self._check_models()
        self._check_values()

    @classmethod
    def from_names(
        cls,
        model_a: Collection[str],
        model_b: Collection[str],
        outcome: ArrayLike,
        *,
        prompt: Collection[object] | None = None,
        style_a: ArrayLike | None = None,
        style_b: ArrayLike | None = None,
        count: ArrayLike | None = None,
        position: ArrayLike | None = None,
    ) -> Self:
        """Code names and prompts as numbers. None, NaN and "" all mean "no prompt"."""
        if (style_a is None) != (style_b is None):
            raise ValueError("Give both style_a and style_b, or neither.")
        models, a, b = columns.code_models(model_a, model_b)
        return cls(
            models,
            a,
            b,
            columns.numbers("outcome", outcome),
            cluster=None if prompt is None else columns.code_prompts(prompt),
            count=None if count is None else columns.whole_numbers("count", count, minimum=0),
            style=None if style_a is None or style_b is None else style_contrast(style_a, style_b),
            position=None if position is None else columns.numbers("position", position),
        )

    def _convert(self) -> None:
        object.__setattr__(self, "models", tuple(self.models))
        for name, minimum in {"a": 0, "b": 0, "cluster": columns.NO_PROMPT, "count": 0}.items():
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, columns.whole_numbers(name, values, minimum=minimum))
        for name in ("outcome", "style", "position"):
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, columns.numbers(name, values))

    def _check_shapes(self) -> None:
        rows = self.a.size
        flat = {
            "model_a": self.a,
            "model_b": self.b,
            "outcome": self.outcome,
            "prompt": self.cluster,
            "count": self.count,
            "position": self.position,
        }
        for name, values in flat.items():
            if values is not None and values.shape != (rows,):
                raise ValueError(f"{name} must have one value for each of the {rows} votes.")
        if self.style is not None and (self.style.ndim != 2 or len(self.style) != rows):
            raise ValueError(f"style must have one row for each of the {rows} votes.")

    def _check_models(self) -> None:
        if len(set(self.models)) != len(self.models):
            raise ValueError("Two models have the same name.")
        if self.a.size and max(self.a.max(), self.b.max()) >= len(self.models):
            raise ValueError(f"a and b must be indexes into the {len(self.models)} models.")
        if (mirrored := self.a == self.b).any():
            row = int(mirrored.argmax())
            raise ValueError(f"Vote {row + 1} has {self.models[self.a[row]]!r} on both sides.")

    def _check_values(self) -> None:
        valid = (self.outcome == 1) | (self.outcome == 0.5) | (self.outcome == 0)
        if not valid.all():
            row = int(valid.argmin())
            raise ValueError(
                f"An outcome must be 1, 0.5 or 0, but vote {row + 1} has {self.outcome[row]:g}."
            )
        if self.style is not None and not np.isfinite(self.style).all():
            raise ValueError("style must hold only finite numbers.")
        if self.position is not None and ((self.position != 0) & (self.position != 1)).any():
            raise ValueError("position must hold only 0 and 1.")


def style_contrast(style_a: ArrayLike, style_b: ArrayLike) -> Floats:
    """(a - b) / (a + b + 1) for two (n, k) tables of raw counts, and 0 where either is NaN."""
    counts_a = columns.style_counts("style_a", style_a)
    counts_b = columns.style_counts("style_b", style_b)
    if counts_a.shape != counts_b.shape:
        raise ValueError(
            f"style_a and style_b must have one shape, not {counts_a.shape} and {counts_b.shape}."
        )
    contrast = np.empty(counts_a.shape, order="F")  # the fit reads one feature at a time
    for rows in blocks(len(contrast), BLOCK_ROWS // 4):
        a, b = counts_a[rows], counts_b[rows]
        total = a + b
        total += 1
        # An unknown count is NaN, which fails these three quick tests as a bad count does.
        is_plain = a.min(initial=0) >= 0 and b.min(initial=0) >= 0 and total.max(initial=0) < np.inf
        if not is_plain and ((a < 0).any() or (b < 0).any() or np.isinf(total).any()):
            raise ValueError("Style counts must be finite and not negative.")
        block = a - b
        block /= total
        if not is_plain:
            block[np.isnan(block)] = 0
        contrast[rows] = block
    return contrast


def subset(votes: Comparisons, rows: Bools | Ints) -> Comparisons:
    kept = {}
    for name in ("a", "b", "outcome", "cluster", "count", "style", "position"):
        if (column := getattr(votes, name)) is not None:
            kept[name] = column[rows]
    return replace(votes, **kept)
