"""A whole company at once: 500 people vote, and 50 watch the leaderboard.

Before, between and after the spells of load, people vote one at a time with no board open. The
crowd's 95th percentile is set against the median of those lone votes. The workers run throughout.

To run it small: `python -m benchmarks.site.load SQLite 10`, for spells of 10 seconds.
"""

import asyncio
import random
import resource
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.report import Table
from benchmarks.site.browsers import Browser, all_at_once, one_at_a_time
from benchmarks.site.setups import SETUPS, delays, inside, milliseconds, new_site, wait_for_votes
from testbed import crowd
from testbed.trials import Site

VOTERS, MORE_VOTERS, VOTE_EVERY, WATCHERS = 500, 1000, 10, 50
SIZE = {"votes": 0, "model_count": 8, "prompt_count": 100}
SPELLS, SPELL_SECONDS = 2, 20
LONE_VOTES, LONE_PAUSE = 40, 0.02
# The boards stay open this long after the last vote, to see it arrive.
LINGER_SECONDS = 3
MOST_RATIO, MOST_POLL_SECONDS = 10, 0.25


@dataclass
class Times:
    lone: list[float] = field(default_factory=list)
    votes: list[float] = field(default_factory=list)
    polls: list[float] = field(default_factory=list)
    to_board: list[float] = field(default_factory=list)


class Company:
    def __init__(self, site: Site, sessions: Sequence[str]) -> None:
        self.voters = [crowd.Voter(site.port, each) for each in sessions[:-WATCHERS]]
        self.watchers = [crowd.Watcher(site.port, each) for each in sessions[-WATCHERS:]]
        self._chance = random.Random(0)

    async def measure(self, voter_count: int, spells: int, seconds: float) -> Times:
        voting, watching = ([*map(Browser, each)] for each in (self.voters, self.watchers))
        voting, times = voting[:voter_count], Times()
        await one_at_a_time([each for each in voting if not each.visitor.battle])  # opens the page
        await one_at_a_time(voting[:LONE_VOTES] + watching)  # to warm up
        times.lone += await self._lone_votes(voting)
        for _ in range(spells):
            await self._spell(voting, watching, seconds, times)
            times.lone += await self._lone_votes(voting)
        for browser in voting + watching:
            browser.close()
        return times

    async def _lone_votes(self, voting: Sequence[Browser]) -> list[float]:
        _take_seconds(self.voters)
        await one_at_a_time(voting[:LONE_VOTES], LONE_PAUSE)
        return _take_seconds(self.voters)

    async def _spell(
        self, voting: Sequence[Browser], watching: Sequence[Browser], seconds: float, times: Times
    ) -> None:
        async def watch() -> None:
            await all_at_once(watching, seconds, self._chance)
            times.polls += _take_seconds(self.watchers)
            await all_at_once(watching[:1], LINGER_SECONDS, self._chance)

        earlier = len(crowd.acknowledged(self.voters))
        _take_seconds(self.watchers)
        await asyncio.gather(all_at_once(voting, seconds, self._chance, VOTE_EVERY), watch())
        times.votes += _take_seconds(self.voters)
        moments = sorted(crowd.acknowledged(self.voters).values())
        await asyncio.to_thread(wait_for_votes, self.watchers[0], len(moments))
        times.to_board += delays(moments[earlier:], self.watchers[0], earlier)


def _take_seconds(visitors: Sequence[crowd.Visitor]) -> list[float]:
    seconds = [each for visitor in visitors for each in visitor.seconds]
    for visitor in visitors:
        visitor.seconds.clear()
    return seconds


def trial(table: Table, setup: str, seconds: float) -> None:
    def add_row(voters: int, spells: int) -> None:
        times = asyncio.run(company.measure(voters, spells, seconds))
        promised, stored = crowd.acknowledged(company.voters), crowd.stored_votes(site.installation)
        errors = sum(each.errors for each in company.voters + company.watchers)
        ratio = np.percentile(times.votes, 95) / np.median(times.lone)
        is_sound = not errors and sorted(stored) == sorted(promised)
        is_quick = ratio <= MOST_RATIO and np.percentile(times.polls, 95) < MOST_POLL_SECONDS
        table.row(
            *(setup, f"{voters:,}", f"{len(promised):,}", f"{len(stored):,}", errors),
            *(f"{1000 * np.median(times.lone):.1f} ms", _p50_p95(times.votes), f"{ratio:.1f}"),
            *(_p50_p95(times.polls), _p50_p95(times.to_board)),
            met=is_sound and is_quick if voters == VOTERS else None,
        )

    with new_site(setup) as site:
        company = Company(site, inside(site, "open_for_voting", SIZE, MORE_VOTERS, WATCHERS))
        inside(site, "prepare_every_answer")
        with site.running():
            add_row(VOTERS, SPELLS)
            add_row(MORE_VOTERS, 1)


def _p50_p95(seconds: Sequence[float]) -> str:
    return f"{milliseconds(seconds)}, {milliseconds(seconds, 95)}"


def main(setups: Sequence[str] = SETUPS, seconds: float = SPELL_SECONDS) -> bool:
    files, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)  # each connection takes one
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, 2 * MORE_VOTERS), most_files))
    table = Table(
        "Load",
        *("Set-up", "Voters", "Acknowledged so far", "Stored", "Errors"),
        *("Lone vote: p50", "Vote: p50, p95", "Ratio"),
        *("Leaderboard: p50, p95", "Delay to the board: p50, p95"),
    )
    for setup in setups:
        trial(table, setup, seconds)
    return table.met


if __name__ == "__main__":
    name, spell = sys.argv[1:]
    sys.exit(not main([each for each in SETUPS if each.startswith(name)], float(spell)))
