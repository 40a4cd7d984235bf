"""Resample the prompts, and find where the parameters go in each resample.

One Newton step from the full fit is as good as a refit for a contestant with many votes on many
prompts, and costs one matrix product for all resamples. The thin contestants are then refitted.

Two more shortcuts: over 4,096 prompts are pooled at random into 4,096, and the summed gradient of
well-seen contestants' votes that have no prompt is drawn from its normal distribution.
"""

from dataclasses import replace

import numpy as np

from ratings.stats.arrays import BLOCK_ROWS, Bools, Floats, Ints, blocks
from ratings.stats.clusters import Clusters, distinct_matches, fingerprints
from ratings.stats.design import Design, RowSums
from ratings.stats.fitting import Fit, derivatives, solve
from ratings.stats.thin_contestants import Matches, refit

# Below either of these, one step can miss a refit's interval by 5%. An even vote informs 0.25.
ONE_STEP_INFORMATION = 40
ONE_STEP_CLUSTERS = 40
# What may be refitted, cheapest first, which holds the work to a few seconds in any arena.
# Matches are distinct rows of the regression, counted once for each thin side.
MAX_REFIT_MATCHES = 20_000
MAX_REFIT_CONTESTANTS = 128


def draw_pools(pools: int, replicates: int, rng: np.random.Generator) -> Floats:
    """(pools, replicates) how often each pool is drawn, in `pools` draws with replacement."""
    drawn = np.empty((replicates, pools))
    for batch in blocks(replicates if pools else 0, 1 + BLOCK_ROWS // max(pools, 1)):
        size = batch.stop - batch.start
        picks = integers_below(pools, size * pools, rng).reshape(size, pools)
        picks += pools * np.arange(size)[:, None]
        drawn[batch] = np.bincount(picks.ravel(), minlength=picks.size).reshape(size, pools)
    return drawn.T


def integers_below(bound: int, size: int, rng: np.random.Generator) -> Ints:
    """The same as `rng.integers(bound, size=size)`, and twice as fast for a power of two.

    Each is then the top bits of half a 64-bit random word, so whole words can be drawn at once.
    """
    if bound.bit_count() != 1 or not 1 < bound < 2**32 or size < 2:
        return rng.integers(bound, size=size)
    picks = np.empty(size, dtype=np.intp)
    # Half a word may be left over from an earlier draw, and half may be left for a later one.
    start = rng.bit_generator.state["has_uint32"]
    stop = size - (size - start) % 2
    picks[:start] = rng.integers(bound, size=start)
    halves = rng.bit_generator.random_raw((stop - start) // 2).view(np.uint32)
    picks[start:stop] = halves >> (33 - bound.bit_length())
    picks[stop:] = rng.integers(bound, size=size - stop)
    return picks


def resample(fit: Fit, clusters: Clusters, drawn: Floats, rng: np.random.Generator) -> Floats:
    """(p, replicates) each resample's parameters, minus those of the full fit."""
    thin = _thin_contestants(fit, clusters)
    pooled, thin_pooled = _split_off(clusters.pooled, thin)
    loose, thin_loose = _split_off(clusters.loose, thin)
    # The gradient at the full fit, in each resample, of all rows that will not be refitted.
    score = _pool_scores(pooled, fit, clusters.pools) @ drawn
    if len(loose):
        score += _loose_scores(loose, fit, clusters.seat, drawn.shape[1], rng)
    if not thin.any():
        pull = (fit.prior * fit.parameters)[:, None]
        return solve(fit.information + np.diag(fit.prior), score - pull)
    thin_loose, loose_drawn = _draw_loose(thin_loose, clusters, drawn.shape[1], rng)
    drawn = np.vstack([drawn, loose_drawn])
    matches = Matches.of(thin_pooled.followed_by(thin_loose), len(drawn), clusters.seat)
    information = derivatives(pooled, fit.parameters)[1] + derivatives(loose, fit.parameters)[1]
    return refit(fit, thin, matches, drawn, score, information)


def _thin_contestants(fit: Fit, clusters: Clusters) -> Bools:
    """(m,) the contestants for whom one Newton step will not do, as far as the budget goes."""
    m = len(clusters.seat)
    information = fit.information.diagonal()[:m]
    thin: Bools = (information < ONE_STEP_INFORMATION) | (clusters.effective < ONE_STEP_CLUSTERS)
    if not thin.any():
        return thin
    rows = _split_off(clusters.pooled, thin)[1].followed_by(_split_off(clusters.loose, thin)[1])
    matches, _ = distinct_matches(rows, clusters.seat)
    cost = np.bincount(np.concatenate([matches.a, matches.b]), minlength=m)
    queue = np.lexsort((clusters.seat, cost))
    queue = queue[thin[queue]][:MAX_REFIT_CONTESTANTS]
    return np.isin(np.arange(m), queue[np.cumsum(cost[queue]) <= MAX_REFIT_MATCHES])


def _split_off(design: Design, thin: Bools) -> tuple[Design, Design]:
    """The rows without a thin contestant, and the rows with one."""
    if not thin.any():
        return design, design[:0]
    involved = np.logical_or.outer(thin, thin).ravel()[design.pair]
    return design[np.flatnonzero(~involved)], design[np.flatnonzero(involved)]


def _pool_scores(pooled: Design, fit: Fit, pools: int) -> Floats:
    """(p, pools) each pool's share of the gradient at the full fit."""
    scores = np.zeros((pooled.p, pools))
    cells, effects = scores.reshape(-1), scores[pooled.m :]
    for block, chance in pooled.predictions(fit.parameters):
        surprise = block.surprise(chance)
        np.add.at(cells, block.a * pools + block.cluster, surprise)
        np.subtract.at(cells, block.b * pools + block.cluster, surprise)
        for by_pool, feature in zip(effects, block.features, strict=True):
            np.add.at(by_pool, block.cluster, feature * surprise)
    return scores


def _loose_scores(
    loose: Design, fit: Fit, seat: Ints, replicates: int, rng: np.random.Generator
) -> Floats:
    """(p, replicates) the gradient of many resampled votes that have no prompt.

    A sum of that many independent terms is normal, so it is drawn whole and not vote by vote.
    """
    sums = RowSums(loose)
    for block, chance in loose.predictions(fit.parameters):
        surprise = block.outcome - chance
        sums.add_to_vector(block, block.count * surprise)
        sums.add_to_matrix(block, block.count * surprise**2)
    variances, axes = np.linalg.eigh(sums.matrix())
    root = (axes * np.sqrt(variances.clip(min=0))) @ axes.T
    noise = rng.standard_normal((loose.p, replicates))
    noise[: loose.m] = noise[seat]
    scores: Floats = sums.vector()[:, None] + root @ noise
    return scores


def _draw_loose(
    loose: Design, clusters: Clusters, replicates: int, rng: np.random.Generator
) -> tuple[Design, Floats]:
    """Each distinct vote as a further pool, and (votes, replicates) how often it is drawn."""
    prints = fingerprints(loose, clusters.seat)
    _, first, same = np.unique(prints, return_index=True, return_inverse=True)
    drawn = rng.poisson(np.bincount(same, loose.count)[:, None], (len(first), replicates))
    pool = clusters.pools + np.arange(len(first))
    return replace(loose[first], count=np.ones(len(first)), cluster=pool), drawn.astype(np.float64)
