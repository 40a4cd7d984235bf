"""A refit beside `rate` alone, and how soon a vote shows on the page."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, delays, inside, new_site, wait_for_votes
from benchmarks.speed import MODELS, PROMPTS
from testbed import crowd
from testbed.trials import Site

STORED_VOTES, NEW_VOTES = 1_000_000, 100
MOST_RATIO, AIM_SECONDS = 2, 2
WATCHED_VOTES, WATCH_SECONDS, SECONDS_A_VOTE = 100_000, 24, 0.8


def refits(table: Table) -> None:
    with ExitStack() as stack:
        sites = {setup: stack.enter_context(new_site(setup)) for setup in SETUPS}
        with ThreadPoolExecutor() as pool:  # Filling takes longest, and is not measured.
            list(pool.map(_fill, sites.values()))
        for setup, site in sites.items():
            _refit_rows(table, setup, site)


def _fill(site: Site) -> None:
    inside(site, "fill", STORED_VOTES, MODELS, PROMPTS)


def _refit_rows(table: Table, setup: str, site: Site) -> None:
    found = site.installation.python(
        "import json; from benchmarks.site.refit_rounds import measure; "
        f"print(json.dumps(measure({NEW_VOTES})))"
    )
    rate, kept = found["rate"], found["kept"]

    def against_rate(seconds: float) -> str:
        return f"{seconds:.2f} s: {seconds / rate:.1f} times `rate` at {rate:.2f} s"

    what = f"Refit after {NEW_VOTES} new votes at {STORED_VOTES:,} (target {MOST_RATIO})"
    table.row(setup, what, against_rate(kept), met=kept <= MOST_RATIO * rate)
    table.row(setup, "Refit from scratch", against_rate(found["scratch"]))
    measured = "the same" if found["is_same"] else "different"
    table.row(setup, "Boards and schedule of the two", measured, met=found["is_same"])


def vote_to_page(table: Table, setup: str) -> None:
    with new_site(setup) as site:
        inside(site, "fill", WATCHED_VOTES, 20, 200)
        voter_session, viewer_session = crowd.enrol(site.installation, ["voter", "viewer"])
        voter = crowd.Voter(site.port, voter_session)
        watcher = crowd.Watcher(site.port, viewer_session)
        with site.running():
            wait_for_votes(watcher, WATCHED_VOTES)
            with crowd.acting([watcher]):
                with crowd.acting([voter], every=SECONDS_A_VOTE):
                    time.sleep(WATCH_SECONDS)
                time.sleep(2 * AIM_SECONDS)
            wait_for_votes(watcher, WATCHED_VOTES + len(voter.acknowledged))
    waits = delays(list(voter.acknowledged.values()), watcher, WATCHED_VOTES)
    measured = f"median {np.median(waits):.1f} s, longest of {len(waits)} {max(waits):.1f} s"
    table.row(setup, "Vote to page at 100,000 votes", measured, met=max(waits) <= AIM_SECONDS)


def main() -> bool:
    table = Table("Refits", "Set-up", "What", "Measured")
    refits(table)
    for setup in SETUPS:
        vote_to_page(table, setup)
    return table.met
