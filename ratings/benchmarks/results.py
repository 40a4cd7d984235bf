"""What the scores say, as plain data: what is stored for pages, and what `--format json` prints.

Intervals are 95%, and None where too few scores are left over to measure their noise.
"""

from typing_extensions import TypedDict  # Before Python 3.12, pydantic can check only this one.

# Raise it when these types, or the way in which they are computed, change.
VERSION = 1


class Model(TypedDict):
    model: str
    capability: float
    lower: float | None
    upper: float | None
    may_be_best: bool
    benchmarks: int
    date: str | None
    group: int


class Benchmark(TypedDict):
    benchmark: str
    difficulty: float
    difficulty_lower: float | None
    difficulty_upper: float | None
    slope: float
    slope_lower: float | None
    slope_upper: float | None
    chance: float
    models: int
    # What the curve gives the group's best models, on average.
    best_expected: float
    saturated: bool
    group: int


class Surprise(TypedDict):
    model: str
    benchmark: str
    score: float
    expected: float


class Point(TypedDict):
    date: str
    capability: float


class Pace(TypedDict):
    changed: bool
    p_value: float
    date: str
    before: float
    after: float


class Trend(TypedDict):
    gain_per_year: float
    lower: float
    upper: float
    frontier: list[str]
    # The frontier's line at its first release, at the last release of any model, and a year on.
    start: Point
    latest: Point
    naive_projection: Point
    pace: Pace | None


class Scale(TypedDict):
    """Groups share no benchmark, and each has its own anchor. Group 0 is the largest."""

    anchors: list[str]
    models: list[Model]
    benchmarks: list[Benchmark]
    # How many benchmarks each of the other models has.
    too_few_scores: dict[str, int]
    unplaced_benchmarks: list[str]
    surprises: list[Surprise]
    trend: Trend | None


class Agreement(TypedDict):
    mean_tau: float | None
    first_component: float | None
    # The part of the table with no gaps, which the first component is of.
    component_models: int
    component_benchmarks: int
    models: int
    pairs: int
    # Those that agree most with the others come first. The next three are in this order.
    benchmarks: list[str]
    mean_taus: list[float | None]
    tau: list[list[float | None]]
    shared_models: list[list[int]]


class Corpus(TypedDict):
    corpus: str
    # Those that also have a score.
    models: int
    mean_tau: float | None


class PerplexityAgreement(TypedDict):
    """Tau is 1 where the models with fewer bits per byte always have the higher scores."""

    # Over the pairs of a corpus and a benchmark.
    mean_tau: float | None
    pairs: int
    # The most models that any of those pairs rests on.
    most_shared: int
    # A corpus with a benchmark's name may be that benchmark's own answers.
    namesake_pairs: int
    mean_tau_without_namesakes: float | None
    corpora: list[Corpus]
    # How far the corpora agree with each other by bits per byte, over so many pairs of them.
    mean_tau_of_corpora: float | None
    pairs_of_corpora: int
    unscored: list[str]


class Family(TypedDict):
    family: str
    models: int
    k: float


class Trained(TypedDict):
    model: str
    training_compute: float
    capability: float
    date: str | None
    family: str


class Scaling(TypedDict):
    """capability = k * ln(compute) + b, on one day."""

    date: str
    b: float


class Efficiency(TypedDict):
    """The same capability needs `times_per_year` less compute each year."""

    # None if `missing` says why there is no figure.
    times_per_year: float | None
    # None also where the data set no limit.
    lower: float | None
    upper: float | None
    missing: str
    k: float | None
    k_lower: float | None
    k_upper: float | None
    families: list[Family]
    # Those on the largest group's scale that are not distilled. The dated ones give the line.
    models: list[Trained]
    dated_models: int
    # At the first and the last of their releases.
    scalings: list[Scaling]
    # The models with a compute figure that were left out.
    distilled: list[str]
    unplaced: list[str]
    unscored: list[str]
