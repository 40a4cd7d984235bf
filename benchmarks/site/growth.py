"""Whether voting and the leaderboard slow down as votes pile up. The workers run throughout.

A site with few votes and one with many run side by side, and take turns in short slices. Each
voter has cast their share of the stored votes.

To run it small: `python -m benchmarks.site.growth SQLite 100000`.
"""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import median
from typing import NamedTuple

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, inside, new_site, voting_in_turn, wait_for_votes
from benchmarks.site.slices import REQUESTS_A_SLICE, WARM_UP_SLICES
from testbed import crowd
from testbed.trials import Site

FEW, MANY, MODELS, PROMPTS = 1000, 1_000_000, 20, 200
SLICES, PAUSE_SECONDS = 15, 0.02
MOST_RATIOS = {"Vote and next battle": 1.3, "Leaderboard page": 1.5}


class Visitors(NamedTuple):
    voter: crowd.Voter
    reader: crowd.Visitor


def stocked(site: Site, votes: int) -> Visitors:
    size = {"votes": votes, "model_count": MODELS, "prompt_count": PROMPTS}
    voter, viewer = inside(site, "open_for_voting", size, 1, 1)
    inside(site, "prepare_every_answer")
    return Visitors(
        crowd.Voter(site.port, voter, keeps_alive=True),
        crowd.Watcher(site.port, viewer, keeps_alive=True),
    )


def medians(sides: Sequence[Visitors]) -> list[list[float]]:
    """For each side, of a vote with the next battle, and of the whole leaderboard page."""
    with ExitStack() as stack:
        votes = [stack.enter_context(voting_in_turn([each.voter])) for each in sides]
        for _ in range(WARM_UP_SLICES + SLICES):
            for vote, side in zip(votes, sides, strict=True):
                for _ in range(REQUESTS_A_SLICE):
                    vote()
                    side.reader.ask("leaderboard/", whole_page=True)
                    time.sleep(PAUSE_SECONDS)
    assert not any(each.reader.errors for each in sides)
    return [[median(each.seconds[-SLICES * REQUESTS_A_SLICE :]) for each in side] for side in sides]


def compare(table: Table, setup: str, many: int) -> None:
    with ExitStack() as stack:
        sites = {votes: stack.enter_context(new_site(setup)) for votes in (FEW, many)}
        sides = [stocked(site, votes) for votes, site in sites.items()]
        for (votes, site), side in zip(sites.items(), sides, strict=True):
            stack.enter_context(site.running())
            wait_for_votes(side.reader, votes)
        measured = medians(sides)
    for (what, most), small, large in zip(MOST_RATIOS.items(), *measured, strict=True):
        cells = f"{1000 * small:.1f} ms", f"{1000 * large:.1f} ms", f"{large / small:.2f}"
        table.row(setup, what, *cells, met=large <= most * small)


def main(setups: Sequence[str] = SETUPS, many: int = MANY) -> bool:
    table = Table("Growth", "Set-up", "Median of", f"{FEW:,} votes", f"{many:,} votes", "Ratio")
    for setup in setups:
        compare(table, setup, many)
    return table.met


if __name__ == "__main__":
    name, stored = sys.argv[1:]
    sys.exit(not main([each for each in SETUPS if each.startswith(name)], int(stored)))
