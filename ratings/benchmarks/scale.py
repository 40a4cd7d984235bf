"""One protocol's scores on one scale. It needs no database."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
import scipy

from arena.files.rows import ScoreRow
from ratings.benchmarks.curves import from_chance
from ratings.benchmarks.results import Benchmark, Model, Scale, Surprise
from ratings.benchmarks.trend import describe_trend
from ratings.stats.benchmarks.residuals import Residuals
from ratings.stats.benchmarks.scores import Scores
from ratings.stats.benchmarks.stitching import LEAST_SLOPE, MOST_SLOPE, Problem, fit

BEST_MODELS = 5
SATURATED_FROM = 0.9
# Two scores fix a curve exactly, so it takes a few more to say where it levels off.
LEAST_TO_SATURATE = 4
SEED = 0


def stitch(rows: Sequence[ScoreRow], anchor: str = "") -> Scale:
    """A group that lacks the anchor takes its benchmark with the most scores."""
    scores = Scores.highest((row.model, row.benchmark, row.score) for row in rows)
    chances = {row.benchmark: row.chance for row in rows if row.chance is not None}
    dated = sorted(((row.model, row.date) for row in rows if row.date), reverse=True)
    released = dict(dated)  # Of several dates, the earliest.
    groups = [
        _Group(number, part, anchor, chances)
        for number, part in enumerate(scores.above_chance(chances).groups())
    ]
    placed = {name for group in groups for name in group.scores.models}
    measuring = {name for group in groups for name in group.scores.benchmarks}
    counts = zip(scores.models, scores.per_model.tolist(), strict=True)
    return Scale(
        anchors=[group.anchor for group in groups],
        models=[model for group in groups for model in group.models(released)],
        benchmarks=[benchmark for group in groups for benchmark in group.benchmarks()],
        too_few_scores={name: count for name, count in counts if name not in placed},
        unplaced_benchmarks=[name for name in scores.benchmarks if name not in measuring],
        surprises=[surprise for group in groups for surprise in group.surprises()],
        trend=(
            describe_trend(
                groups[0].scores.models, released, groups[0].fitted, groups[0].replicates
            )
            if groups
            else None
        ),
    )


class _Group:
    def __init__(
        self, number: int, scores: Scores, anchor: str, chances: Mapping[str, float]
    ) -> None:
        self.number, self.scores, self._chances = number, scores, chances
        commonest = scores.benchmarks[scores.per_benchmark.argmax()]
        self.anchor = anchor if anchor in scores.benchmarks else commonest
        problem = Problem(scores, scores.benchmarks.index(self.anchor))
        point = fit(problem)
        self.fitted = problem.anchored(point)
        self._residuals = residuals = Residuals(problem, point)
        rng = np.random.default_rng(SEED)
        self.replicates = residuals.replicates(rng) if residuals.tell_noise else []
        self._margins = residuals.margins(self.replicates) if self.replicates else None

    def models(self, released: Mapping[str, date]) -> list[Model]:
        capability, counts = self.fitted.capability, self.scores.per_model
        contenders = self._residuals.contenders(self.replicates) if self.replicates else None
        models = []
        for at in np.argsort(-capability, kind="stable").tolist():
            name = self.scores.models[at]
            lower, upper = _ends(capability[at], self._margins and self._margins.capability[at])
            models.append(
                Model(
                    model=name,
                    capability=_rounded(capability[at]),
                    lower=lower,
                    upper=upper,
                    may_be_best=contenders is None or bool(contenders[at]),
                    benchmarks=int(counts[at]),
                    date=released[name].isoformat() if name in released else None,
                    group=self.number,
                )
            )
        return models

    def benchmarks(self) -> list[Benchmark]:
        return list(map(self._benchmark, np.argsort(-self.fitted.difficulty, kind="stable")))

    def surprises(self) -> list[Surprise]:
        scores, found = self.scores, []
        for row, expected in self._residuals.surprises() if self.replicates else ():
            benchmark = scores.benchmarks[scores.benchmark[row]]
            chance = self._chances.get(benchmark, 0)
            found.append(
                Surprise(
                    model=scores.models[scores.model[row]],
                    benchmark=benchmark,
                    score=_rounded(from_chance(scores.value[row], chance)),
                    expected=_rounded(from_chance(expected, chance)),
                )
            )
        return found

    def _benchmark(self, at: int) -> Benchmark:
        name, margins = self.scores.benchmarks[at], self._margins
        difficulty, slope = self.fitted.difficulty[at], self.fitted.slope[at]
        chance, models = self._chances.get(name, 0), int(self.scores.per_benchmark[at])
        best = np.sort(self.fitted.capability)[-BEST_MODELS:]
        reached = float(scipy.special.expit(slope * (best - difficulty)).mean())
        difficulties = _ends(difficulty, margins and margins.difficulty[at])
        slopes = [
            None if end is None else _rounded(np.clip(np.exp(end), LEAST_SLOPE, MOST_SLOPE))
            for end in _ends(np.log(slope), margins and margins.log_slope[at])
        ]
        return Benchmark(
            benchmark=name,
            difficulty=_rounded(difficulty),
            difficulty_lower=difficulties[0],
            difficulty_upper=difficulties[1],
            slope=_rounded(slope),
            slope_lower=slopes[0],
            slope_upper=slopes[1],
            chance=chance,
            models=models,
            best_expected=_rounded(from_chance(reached, chance)),
            saturated=reached >= SATURATED_FROM and models >= LEAST_TO_SATURATE,
            group=self.number,
        )


def _rounded(number: float) -> float:
    return round(float(number), 4)


def _ends(estimate: float, margin: float | None) -> tuple[float | None, float | None]:
    if margin is None:
        return None, None
    return _rounded(estimate - margin), _rounded(estimate + margin)
