"""How far one protocol's benchmarks agree, and its perplexity with them. It needs no database."""

from collections.abc import Sequence

import numpy as np

from arena.files.rows import PerplexityRow, ScoreRow
from arena.scores.matching import unscored
from ratings.benchmarks.results import Agreement, Corpus, PerplexityAgreement
from ratings.stats.arrays import Floats
from ratings.stats.benchmarks.agreement import first_component, pairwise_tau, tau_between
from ratings.stats.benchmarks.scores import Scores


def agree(rows: Sequence[ScoreRow]) -> Agreement:
    scores = Scores.highest((row.model, row.benchmark, row.score) for row in rows)
    grid = scores.grid()
    tau, shared = pairwise_tau(grid)
    known = ~np.isnan(tau)
    with np.errstate(invalid="ignore"):
        mean, means = np.nansum(tau) / known.sum(), np.nansum(tau, axis=1) / known.sum(axis=1)
    order = np.argsort(-means, kind="stable")
    component = first_component(grid)
    return Agreement(
        mean_tau=_figure(mean),
        first_component=_figure(component.share) if component else None,
        component_models=component.models if component else 0,
        component_benchmarks=component.benchmarks if component else 0,
        models=len(scores.models),
        pairs=int(known.sum()) // 2,
        benchmarks=[scores.benchmarks[at] for at in order],
        mean_taus=list(map(_figure, means[order])),
        tau=[list(map(_figure, row)) for row in tau[order][:, order]],
        shared_models=shared[order][:, order].tolist(),
    )


def agree_with_perplexity(
    rows: Sequence[ScoreRow], perplexity: Sequence[PerplexityRow]
) -> PerplexityAgreement:
    """Bits per byte are negated, so that of duplicates the best counts, as with scores."""
    scores = Scores.highest((row.model, row.benchmark, row.score) for row in rows)
    bits = Scores.highest((row.model, row.corpus, -row.bits_per_byte) for row in perplexity)
    _, in_bits, in_scores = np.intersect1d(bits.models, scores.models, return_indices=True)
    grid = bits.grid()[in_bits]
    tau, shared = tau_between(grid, scores.grid()[in_scores])
    known = ~np.isnan(tau)
    are_namesakes = np.equal.outer(bits.benchmarks, scores.benchmarks)
    of_corpora, _ = pairwise_tau(grid)
    return PerplexityAgreement(
        mean_tau=_mean(tau),
        pairs=int(known.sum()),
        most_shared=int(shared[known].max(initial=0)),
        namesake_pairs=int((known & are_namesakes).sum()),
        mean_tau_without_namesakes=_mean(tau[~are_namesakes]),
        corpora=[
            Corpus(corpus=name, models=int((~np.isnan(column)).sum()), mean_tau=_mean(taus))
            for name, column, taus in zip(bits.benchmarks, grid.T, tau, strict=True)
        ],
        mean_tau_of_corpora=_mean(of_corpora),
        pairs_of_corpora=int((~np.isnan(of_corpora)).sum()) // 2,
        unscored=unscored(bits.models, set(scores.models)),
    )


def _mean(taus: Floats) -> float | None:
    known = taus[~np.isnan(taus)]
    return _figure(known.mean()) if len(known) else None


def _figure(number: float) -> float | None:
    return None if np.isnan(number) else round(float(number), 4)
