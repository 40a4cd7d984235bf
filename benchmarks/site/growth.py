"""Whether voting and the leaderboard slow down as votes pile up. The workers run throughout."""

import time
from contextlib import ExitStack
from statistics import median

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, inside, milliseconds, new_site, wait_for_votes
from testbed import crowd
from testbed.trials import Site

FEW, MANY, MODELS, PROMPTS = 1000, 1_000_000, 20, 200
ROUNDS, WARM_UP, REQUESTS = 2, 30, 150
MOST_RATIO = 1.5


def times(site: Site, sessions: list[str], votes: int) -> tuple[list[float], list[float]]:
    """Of a vote with the next battle, and of the whole leaderboard page."""
    voter, watcher = crowd.Voter(site.port, sessions[0]), crowd.Watcher(site.port, sessions[1])
    reader = crowd.Visitor(site.port, sessions[1])
    with site.running():
        wait_for_votes(watcher, votes)
        for _ in range(WARM_UP + REQUESTS):
            voter.act()
            reader.ask("leaderboard/", whole_page=True)
            time.sleep(0.05)
    assert voter.errors == reader.errors == 0
    return voter.seconds[WARM_UP:], reader.seconds[WARM_UP:]


def compare(table: Table, setup: str) -> None:
    measured: dict[int, tuple[list[float], list[float]]] = {FEW: ([], []), MANY: ([], [])}
    with ExitStack() as stack:
        sites = {}
        for votes in measured:
            site = stack.enter_context(new_site(setup))
            inside(site, "fill", votes, MODELS, PROMPTS)
            sites[votes] = site, crowd.enrol(site.installation, ["voter", "viewer"])
        for votes in ROUNDS * list(measured):  # in turns, so that a busy spell slows both
            for pile, more in zip(measured[votes], times(*sites[votes], votes), strict=True):
                pile += more
    names = ["Vote and next battle", "Leaderboard page"]
    for what, few, many in zip(names, *measured.values(), strict=True):
        ratio = median(many) / median(few)
        cells = milliseconds(few), milliseconds(many), f"{ratio:.2f}"
        table.row(setup, what, *cells, met=ratio <= MOST_RATIO)


def main() -> bool:
    table = Table("Growth", "Set-up", "Median of", f"{FEW:,} votes", f"{MANY:,} votes", "Ratio")
    for setup in SETUPS:
        compare(table, setup)
    return table.met
