"""A model's two scores on the test set, with 95% intervals.

Bits per byte is the sum of the answers' bits over the sum of their bytes in UTF-8, so it does not
depend on a tokenizer. The token that ends an answer is trained on, and not counted here.

A reply is correct if it passes an `exact:` check for the right answer. To contain it is not enough:
one label may be part of another, and a model may only repeat the question. Where the right answer
is one line, the reply's first line counts, since a base model does not know when to stop.

Examples of one group are not independent, so standard errors are clustered by group. The share's
interval is Wilson's, for as many independent examples as would give that error.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from arena.text.checks import passes
from arena.tuning.folder import Measured
from arena.tuning.splitting import Sets


class Estimate(NamedTuple):
    value: float
    stderr: float
    lower: float
    upper: float


def bits_per_byte(measured: Measured, sets: Sets) -> Estimate:
    sizes = [len(lesson.answer.encode()) for lesson in sets.test]
    value, stderr = _ratio(measured.bits, sizes, sets.test_groups)
    margin = _critical_value(sets.test_groups) * stderr
    return Estimate(value, stderr, max(value - margin, 0), value + margin)


def share_correct(measured: Measured, sets: Sets) -> Estimate:
    pairs = zip(sets.test, measured.replies, strict=True)
    right = [is_correct(lesson.answer, reply) for lesson, reply in pairs]
    share, stderr = _ratio(right, [1] * len(right), sets.test_groups)
    if stderr > 1e-9:
        count = min(share * (1 - share) / stderr**2, len(right))
    else:  # Nothing shows how alike a group's examples are, so each group counts as one.
        count = len(right) ** 2 / float(np.sum(np.bincount(sets.test_groups) ** 2))
    pull = _critical_value(sets.test_groups) ** 2 / count
    middle = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, stderr, max(middle - margin, 0), min(middle + margin, 1))


def is_correct(answer: str, reply: str) -> bool:
    reply = reply.strip()
    forms = {reply} if "\n" in answer else {reply, reply.partition("\n")[0].strip()}
    return any(form == answer or passes(f"exact: {answer}", form) for form in forms)


def _ratio(parts: Sequence[float], wholes: Sequence[int], groups: list[int]) -> tuple[float, float]:
    """The ratio of two sums, and its standard error."""
    part, whole = np.bincount(groups, parts), np.bincount(groups, wholes)
    ratio = part.sum() / whole.sum()
    variance = np.sum((part - ratio * whole) ** 2) * len(part) / (len(part) - 1)
    return float(ratio), float(np.sqrt(variance) / whole.sum())


def _critical_value(groups: list[int]) -> float:
    return float(scipy.special.stdtrit(len(set(groups)) - 1, 0.975))
