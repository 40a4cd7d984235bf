"""Stitching against published values, scipy and known truth: `python -m benchmarks.stitching`."""

import sys
import time
from collections.abc import Callable

import numpy as np

from arena.files.reading import read_path
from benchmarks.report import Table, describe_machine
from ratings.benchmarks.agreement import agree, agree_with_perplexity
from ratings.benchmarks.efficiency import software_efficiency
from ratings.benchmarks.protocols import by_protocol
from ratings.benchmarks.results import Scale
from ratings.benchmarks.scale import stitch
from ratings.benchmarks.sentences import MONTHLY_FALSE_ALARMS, MONTHS_TO_NOTICE
from ratings.stats.benchmarks.scores import Scores
from ratings.stats.benchmarks.stitching import Problem, fit
from testbed import simulated_scores
from testbed.chance import fewest_by_chance, most_by_chance
from testbed.experiments import measuring_efficiency, watching_the_pace
from testbed.experiments.measuring_efficiency import Setting
from testbed.experiments.stitching_with_scipy import fit_with_scipy
from testbed.reference_data import (
    EFFICIENCY,
    PERPLEXITY_TAU,
    PUBLISHED_AGREEMENT,
    REFERENCE_DATA,
    distances_from_published,
)

ANCHOR = "Winogrande"
WORLDS, HISTORIES = 20, 100
EFFICIENCY_TRIALS = 500
SETTINGS = {
    "3 families, as in Epoch AI's data": Setting(),
    "2 families": Setting(families=2),
    "10 families": Setting(families=10),
    "10 families, and no other model": Setting(families=10, lone_models=0),
    "3 families with the same k": Setting(k_spread=0),
    "5 families whose k differs widely": Setting(families=5, k_spread=0.08),
    "5 families with k near 0": Setting(families=5, k=0.02),
}


def _least_seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(runs))


def _real_scores() -> bool:
    table = Table("Public scores", "Measure", "Result", "Target")
    rows = read_path(REFERENCE_DATA / "epoch" / "scores.csv").scores
    scale = stitch(rows, ANCHOR)
    distances = distances_from_published(scale, REFERENCE_DATA / "epoch")
    worst, gain = max(distances), scale["trend"]["gain_per_year"]
    table.row(
        f"Furthest of {len(distances)} published values", f"{worst:.4f}", 0.01, met=worst < 0.01
    )
    table.row("Frontier's yearly gain", gain, 0.56, met=abs(gain - 0.56) < 0.01)
    _real_efficiency(table, scale)
    _real_agreement(table)
    scores = Scores.highest((row.model, row.benchmark, row.score) for row in rows)
    anchor = scores.benchmarks.index(ANCHOR)
    ours = _least_seconds(lambda: fit(Problem(scores, anchor)))
    theirs = _least_seconds(lambda: fit_with_scipy(Problem(scores, anchor)), runs=2)
    times = f"{ours * 1000:.0f} ms against {theirs * 1000:,.0f} ms: {theirs / ours:.0f} times"
    table.row("One fit, against least_squares", times, "10 times", met=theirs >= 10 * ours)
    whole = _least_seconds(lambda: stitch(rows, ANCHOR), runs=2)
    table.row("With intervals, trend and pace test", f"{whole:.1f} s", "")
    return table.met


def _real_efficiency(table: Table, scale: Scale) -> None:
    found = software_efficiency(scale, read_path(REFERENCE_DATA / "epoch" / "models.csv").compute)
    ours = (found["times_per_year"], found["k"], found["dated_models"])
    close = np.allclose(ours, EFFICIENCY, atol=[0.005, 0.0005, 0])
    table.row("Software efficiency: times a year, k and models", ours, EFFICIENCY, met=close)
    table.row("Its 95% interval", f"{found['lower']} to {found['upper']}", "")


def _real_agreement(table: Table) -> None:
    folder = REFERENCE_DATA / "train-before-test"
    perplexity = by_protocol(read_path(folder / "perplexity.csv").perplexity)
    for name, published in PUBLISHED_AGREEMENT.items():
        scores = read_path(folder / f"{name}.csv").scores
        found = agree(scores)
        ours = (found["mean_tau"], found["first_component"])
        close = np.allclose(ours, published, atol=0.001)
        table.row(f"Mean tau and first component, {name}", ours, published, met=close)
        tau, wanted = (
            agree_with_perplexity(scores, perplexity[name])["mean_tau"],
            PERPLEXITY_TAU[name],
        )
        table.row(f"Perplexity's mean tau, {name}", tau, wanted, met=abs(tau - wanted) < 0.001)


def _simulated_scores() -> bool:
    table = Table("Simulated scores", "Measure", "Result", "Target")
    worlds = [simulated_scores.simulate(1000 + seed) for seed in range(WORLDS)]
    least = min(
        np.corrcoef(simulated_scores.fitted_capability(world), world.capability)[0, 1]
        for world in worlds
    )
    table.row(f"Least correlation with truth, of {WORLDS}", f"{least:.4f}", 0.99, met=least > 0.99)
    held = np.mean([simulated_scores.coverage(world, 200) for world in worlds])
    table.row("Intervals that hold the truth", f"{held:.1%}", "92 to 98%", met=0.92 <= held <= 0.98)
    for name, speed_up, (low, high) in (("Steady", 1, (0, 0.1)), ("Doubled", 2, (0.9, 1))):
        histories = (
            simulated_scores.simulate(1000 + n, speed_up=speed_up) for n in range(HISTORIES)
        )
        paces = map(simulated_scores.found_pace, histories)
        share = np.mean([bool(pace and pace.has_changed) for pace in paces])
        measure = f"{name} pace called a change, of {HISTORIES}"
        table.row(measure, f"{share:.0%}", f"{low:.0%} to {high:.0%}", met=low <= share <= high)
    return table.met


def _simulated_efficiency() -> bool:
    title = f"Software efficiency's 95% interval, in {EFFICIENCY_TRIALS} simulations a row"
    table = Table(title, "Setting", "Give a figure", "Of those, hold the truth", "Have both ends")
    for name, setting in SETTINGS.items():
        found = measuring_efficiency.figures(setting, EFFICIENCY_TRIALS)
        held = sum(map(measuring_efficiency.holds_truth, found))
        closed = sum(bool(each["lower"] and each["upper"]) for each in found)
        shares = (len(found) / EFFICIENCY_TRIALS, held / len(found), closed / len(found))
        is_met = held >= fewest_by_chance(len(found), rate=0.95)
        table.row(name, *(f"{share:.1%}" for share in shares), met=is_met)
    return table.met


def _monthly_pace() -> bool:
    table = Table(
        f"The pace test, rerun monthly on {HISTORIES} histories", "Measure", "Result", "Target"
    )
    seeds = range(1000, 1000 + HISTORIES)
    doubled = (simulated_scores.simulate(seed, speed_up=2) for seed in seeds)
    months = [found for found in map(watching_the_pace.months_to_notice, doubled) if found]
    table.row("Doublings noticed within two years", len(months), "")
    early, median, late = np.quantile(months, [0.1, 0.5, 0.9], method="nearest")
    table.row(
        "Months until then: median (10% to 90%)",
        f"{median} ({early} to {late})",
        f"about {MONTHS_TO_NOTICE}, as the pages say",
        met=abs(median - MONTHS_TO_NOTICE) <= 1,
    )
    steady = map(simulated_scores.simulate, seeds)
    looks = (watching_the_pace.monthly_looks(it, watching_the_pace.FIRST_MONTH) for it in steady)
    alarms = np.array([[bool(look.alarm) for look in history] for history in looks])
    rate = alarms.mean()
    table.row(
        "Looks at a steady history with a false alarm", f"{rate:.1%}", "up to 5%", met=rate <= 0.05
    )
    table.row(
        "Steady histories with any, in the last 12 looks", alarms[:, -12:].any(axis=1).sum(), ""
    )
    ever, stated = alarms.any(axis=1).sum(), MONTHLY_FALSE_ALARMS
    is_met = fewest_by_chance(HISTORIES, stated) <= ever <= most_by_chance(HISTORIES, stated)
    measure = f"Steady histories with any, in all {alarms.shape[1]} looks"
    table.row(measure, ever, f"about {stated:.0%}, as the pages say", met=is_met)
    return table.met


def main() -> bool:
    return all([_real_scores(), _simulated_scores(), _simulated_efficiency(), _monthly_pace()])


if __name__ == "__main__":
    print(describe_machine())
    sys.exit(not main())
