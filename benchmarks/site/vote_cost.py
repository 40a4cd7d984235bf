"""What a vote and the next battle cost, against a bare view that stores one row.

Both go over HTTP to `arena web`, through the same middleware, from the same signed-in people on
connections that are kept alive. The cost is the processor time of the web server and PostgreSQL.
There are several answers for each one that is shown, so most are shown for the first time.

To run it small: `python -m benchmarks.site.vote_cost --setup SQLite --slices 10 --prepared-only`.
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import cycle

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, inside, new_site, voting_in_turn, web_alone
from benchmarks.site.slices import Side, processor_seconds
from testbed import crowd
from testbed.trials import Site

SIZE = {"votes": 5000, "model_count": 10, "prompt_count": 300, "voter_count": 100}
VOTERS, SLICES, MOST_RATIO = 20, 40, 2.5
_CREATE_TABLE = "from benchmarks.site.bare.urls import create_table; create_table(); print(0)"


def costs(site: Site, sessions: Sequence[str], slices: int) -> list[float]:
    """Seconds for a vote with the next battle, and for the bare view."""
    voters = [crowd.Voter(site.port, each, keeps_alive=True) for each in sessions]
    turns = cycle(voters)
    with (
        web_alone(site, DJANGO_SETTINGS_MODULE="benchmarks.site.bare.settings") as servers,
        voting_in_turn(voters) as vote,
    ):
        bare = Side(lambda: next(turns).ask("bare/", choice="a"), servers)
        return processor_seconds([Side(vote, servers), bare], slices)


def compare(table: Table, setup: str, size: dict[str, int], slices: int, unprepared: bool) -> None:
    def add_row(answers: str, has_target: bool) -> None:
        vote, bare = costs(site, sessions, slices)
        cells = f"{1000 * vote:.2f} ms", f"{1000 * bare:.2f} ms", f"{vote / bare:.2f}"
        table.row(setup, answers, *cells, met=vote <= MOST_RATIO * bare if has_target else None)

    with new_site(setup) as site:
        sessions = inside(site, "open_for_voting", size, VOTERS)
        site.installation.python(_CREATE_TABLE)
        if unprepared:
            add_row("Not yet prepared", has_target=False)
        inside(site, "prepare_every_answer")
        add_row("Prepared by the worker", has_target=True)


def main(
    setups: Sequence[str] = SETUPS,
    size: dict[str, int] = SIZE,
    slices: int = SLICES,
    unprepared: bool = True,
) -> bool:
    table = Table(
        "A vote's processor time", "Set-up", "Answers", "Vote and next battle", "Bare view", "Ratio"
    )
    for setup in setups:
        compare(table, setup, size, slices, unprepared)
    return table.met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=[each.split()[0] for each in SETUPS], default="")
    parser.add_argument("--slices", type=int, default=SLICES)
    parser.add_argument("--prepared-only", action="store_true")
    for name, number in SIZE.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=number)
    asked = parser.parse_args()
    chosen = [each for each in SETUPS if each.startswith(asked.setup)]
    asked_size = {name: getattr(asked, name) for name in SIZE}
    sys.exit(not main(chosen, asked_size, asked.slices, not asked.prepared_only))
