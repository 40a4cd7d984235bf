"""The workers' share of a core when the same votes go to one arena or to fifty."""

import time

from benchmarks.report import Table
from benchmarks.site import processes
from benchmarks.site.setups import SETUPS, delays, new_site
from testbed import crowd
from testbed.servers import eventually
from testbed.trials import Site

# One voter in each arena, or all in one: 500 people who vote every 50 s would cast as many.
ARENAS, SECONDS_A_VOTE = 50, 5
# The first stretch uses up what the allowances have saved.
WARM_SECONDS, WATCH_SECONDS = 12, 24
# One arena uses up the budget already, so fifty should take no more, but for noise.
MOST_RATIO = 1.1

_OPEN_ARENAS = """
import contextlib, io, json
from django.test import Client
from arena.accounts.models import User
from arena.cli import main
from arena.contests.lifecycle import named_arena, open_arena
from ratings.analyses.running import ALL_ANALYSES
from ratings.refit.refitting import REFIT
from votes.shown.preparing import prepare_answers
people = [User.objects.create(email=f"p{{n}}@example.com") for n in range({voters} + 1)]
for number, slug in enumerate({slugs}):
    with contextlib.redirect_stdout(io.StringIO()):
        main(["import", slug, "answers.csv"], standalone_mode=False)
    arena = named_arena(slug)
    arena.memberships.create(user=people[-1], role="viewer")
    for voter in people[:-1] if number == 0 else [people[number]]:
        arena.memberships.create(user=voter, role="voter")
    open_arena(arena)
    prepare_answers(arena)
    REFIT.catch_up(arena)
    ALL_ANALYSES.catch_up(arena)
sessions = []
for person in people:
    (client := Client()).force_login(person)
    sessions.append(client.session.session_key)
print(json.dumps(sessions))
"""


class Watcher(crowd.Watcher):
    warnings = 0

    def read(self, page: str | None) -> None:
        super().read(page)
        self.warnings += "the worker is behind" in (page or "")


def measure(site: Site, voters: list[crowd.Voter], watchers: list[Watcher]) -> tuple[float, float]:
    """The share of a core that all workers and the scheduler take, and a vote's longest wait."""
    earlier = {each.home: each.act() or each.votes for each in watchers}
    for voter in voters:
        voter.act()

    def cast(watcher: Watcher) -> list[float]:
        return list(crowd.acknowledged(v for v in voters if v.home == watcher.home).values())

    def workers() -> list[int]:
        return [pid for pid in site.having("arena.runtime.parts") if pid not in web]

    web = site.having("\0web\0")
    with crowd.acting(watchers, every=1):
        with crowd.acting(voters, every=SECONDS_A_VOTE):
            time.sleep(WARM_SECONDS)
            started, before = time.monotonic(), processes.processor_seconds(workers())
            time.sleep(WATCH_SECONDS)
            used = processes.processor_seconds(workers()) - before
            share = used / (time.monotonic() - started)
        eventually(
            lambda: all(each.votes >= earlier[each.home] + len(cast(each)) for each in watchers),
            "the boards",
        )
    return share, max(max(delays(cast(each), each, earlier[each.home])) for each in watchers)


def compare(table: Table, setup: str) -> None:
    slugs = [f"busy-{number}" for number in range(ARENAS)]
    with new_site(setup) as site:
        crowd.load_sample(site.installation, prompts=10, models=6)  # which leaves its file
        code = _OPEN_ARENAS.format(slugs=slugs, voters=ARENAS)
        *sessions, viewer = site.installation.python(code)
        shares = []
        with site.running():
            for busy in (slugs[:1], slugs):
                voters = [
                    crowd.Voter(site.port, session, busy[number % len(busy)])
                    for number, session in enumerate(sessions)
                ]
                watchers = [Watcher(site.port, viewer, slug) for slug in busy]
                share, wait = measure(site, voters, watchers)
                warnings = sum(each.warnings for each in watchers)
                shares.append(share)
                ratio = share / shares[0]
                table.row(
                    *(setup, len(busy), f"{share:.2f}", f"{ratio:.2f}", f"{wait:.1f} s", warnings),
                    met=ratio <= MOST_RATIO and not warnings,
                )


def main() -> bool:
    columns = ["Busy arenas", "Of a core", "Ratio", "Longest wait of a board", "False warnings"]
    table = Table("The workers' budget", "Set-up", *columns)
    for setup in SETUPS:
        compare(table, setup)
    return table.met
