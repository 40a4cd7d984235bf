"""The units that are resampled, in an order that depends on the votes alone.

Random numbers go to prompts and models by what their votes say, never by id, name or row. So
the same votes get the same intervals however they are ordered, mirrored or spelled.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ratings.stats.arrays import Floats, Ints, blocks
from ratings.stats.columns import NO_PROMPT
from ratings.stats.design import Design

# More prompts than this are pooled at random, which adds about 1% of noise to an interval.
MAX_POOLS = 4096


@dataclass(frozen=True, eq=False)
class Clusters:
    """Votes split by whether they have a prompt.

    pooled: the rows with a prompt; their `cluster` is now a pool, in `range(pools)`.
    loose: the rows without one.
    effective: (m,) how many equally voted clusters a contestant's votes are worth.
    seen: (m,) how many prompts it has votes on, or `effective` if loose votes make that more.
    seat: (m,) each model's place in the canonical order.
    """

    pooled: Design
    loose: Design
    prompts: int
    pools: int
    seen: Floats
    effective: Floats
    seat: Ints


def find_clusters(design: Design, seat: Ints, rng: np.random.Generator) -> Clusters:
    pooled, loose = _split(design)
    prompt, prompts = _renumber(pooled.cluster)
    content = np.zeros(prompts)
    for rows, prints in _fingerprints_by_block(pooled, seat):
        np.add.at(content, prompt[rows], pooled.count[rows] * prints)
    by_content = np.argsort(content)
    pool = np.empty(prompts, dtype=np.intp)
    pool[by_content] = rng.permutation(prompts) % MAX_POOLS
    pooled, pools = replace(pooled, cluster=pool.take(prompt)), min(prompts, MAX_POOLS)
    return Clusters(pooled, loose, prompts, pools, *_spread(pooled, loose, pools), seat)


def canonical_seats(strengths: Floats, votes: Ints) -> Ints:
    """(m,) each model's place when the strongest is first. Rounding hides the order of sums."""
    return np.argsort(np.lexsort((-votes, -strengths.round(7))))


def fingerprints(design: Design, seat: Ints) -> Floats:
    """(n,) a number that is the same for rows that say the same, from either side."""
    prints = np.empty(len(design))
    for rows, block_prints in _fingerprints_by_block(design, seat):
        prints[rows] = block_prints
    return prints


def _fingerprints_by_block(design: Design, seat: Ints) -> Iterator[tuple[slice, Floats]]:
    arbitrary = np.random.default_rng(0)
    mark = arbitrary.random(design.m)[seat]
    mix = arbitrary.random(len(design.features))
    shared, opposed = np.outer(mark, mark).ravel(), np.subtract.outer(mark, mark).ravel()
    for rows in blocks(len(design)):
        block = design[rows]
        lean = block.outcome - 0.5 + mix @ block.features
        # The square keeps a win and a loss from adding up to the same as two ties.
        yield rows, shared.take(block.pair) * (1 + lean**2) + opposed.take(block.pair) * lean


def distinct_matches(design: Design, seat: Ints) -> tuple[Design, Ints]:
    """One row for each distinct pair and features, and (n,) which of these each row repeats."""
    undecided = replace(design, outcome=np.full(len(design), 0.5))
    _, first, match = np.unique(
        fingerprints(undecided, seat), return_index=True, return_inverse=True
    )
    return design[first], match


def _split(design: Design) -> tuple[Design, Design]:
    loose = design.cluster == NO_PROMPT
    if not loose.any():
        return design, design[:0]
    if loose.all():
        return design[:0], design
    return design[np.flatnonzero(~loose)], design[np.flatnonzero(loose)]


def _renumber(ids: Ints) -> tuple[Ints, int]:
    """The ids as 0, 1, 2 and so on, and how many there are. Sorts only if they are far apart."""
    if len(ids) and (lowest := ids.min()) + 4 * len(ids) > (highest := ids.max()):
        offset = ids - lowest if lowest else ids
        is_used = np.zeros(highest - lowest + 1, dtype=np.bool_)
        is_used[offset] = True
        number = np.cumsum(is_used) - 1
        return offset if is_used.all() else number.take(offset), int(number[-1]) + 1
    distinct, numbers = np.unique(ids, return_inverse=True)
    return numbers, len(distinct)


def _spread(pooled: Design, loose: Design, pools: int) -> tuple[Floats, Floats]:
    """`seen`, and `effective`: (sum of the clusters' sizes)^2 / sum of their squared sizes."""
    m = pooled.m
    sizes = np.zeros(pools * m)
    for rows in blocks(len(pooled)):
        block = pooled[rows]
        start = block.cluster * m
        np.add.at(sizes, start + block.a, block.count)
        np.add.at(sizes, start + block.b, block.count)
    table = sizes.reshape(pools, m)
    singles = np.bincount(loose.a, loose.count, m) + np.bincount(loose.b, loose.count, m)
    effective = (table.sum(axis=0) + singles) ** 2 / (np.einsum("pm,pm->m", table, table) + singles)
    return np.maximum((table > 0).sum(axis=0), effective), effective
