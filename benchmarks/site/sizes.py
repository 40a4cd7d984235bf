"""Whether a vote costs more with ten times the models, prompts, battles seen or answer length.

The cost is the processor time of `arena web` and PostgreSQL for a vote and the next battle, once
the worker has refitted and prepared the answers. The small arenas share one site and the large
ones another, so that a query which reads a whole table would not slow both sides.

To run one row: `python -m benchmarks.site.sizes SQLite Models`.
"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from django.utils.text import slugify

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, inside, new_site, voting_in_turn, web_alone
from benchmarks.site.slices import Side, processor_seconds
from testbed import crowd

SLICES, FACTOR, MOST_RATIO = 15, 10, 1.5


class Dimension(NamedTuple):
    name: str
    grows: str
    """The argument of `stock.fill` that is multiplied."""
    size: dict[str, int]

    def arena(self, factor: int) -> dict[str, Any]:
        size = {"votes": 1000, "voter_count": 10} | self.size
        return size | {self.grows: factor * size[self.grows], "slug": slugify(self.name)}


# Each has several answers for each one that is shown, so that caches of texts seldom help. Where
# that makes many, they are short: that keeps preparing them quick, and hides less of the growth.
DIMENSIONS = [
    Dimension("Models", "model_count", {"model_count": 30, "prompt_count": 35, "characters": 100}),
    Dimension(
        "Prompts", "prompt_count", {"model_count": 2, "prompt_count": 2000, "characters": 100}
    ),
    Dimension(
        "Battles seen",
        "votes",
        {"votes": 3800, "voter_count": 1, "model_count": 30, "prompt_count": 200}
        | {"characters": 100},
    ),
    Dimension(
        "Characters an answer",
        "characters",
        {"model_count": 8, "prompt_count": 100, "characters": 1500},
    ),
]


def compare(table: Table, setup: str, dimensions: Sequence[Dimension]) -> None:
    with ExitStack() as stack:
        sites = []
        for factor in (1, FACTOR):
            site = stack.enter_context(new_site(setup))
            arenas = [each.arena(factor) for each in dimensions]
            crowds = [
                [crowd.Voter(site.port, each, arena["slug"], keeps_alive=True) for each in sessions]
                for arena, sessions in zip(arenas, inside(site, "open_all", arenas), strict=True)
            ]
            sites.append((crowds, stack.enter_context(web_alone(site))))
        for place, dimension in enumerate(dimensions):
            with ExitStack() as voting:
                sides = [
                    Side(voting.enter_context(voting_in_turn(crowds[place])), servers)
                    for crowds, servers in sites
                ]
                small, large = processor_seconds(sides, SLICES)
            number = dimension.size[dimension.grows]
            table.row(
                *(setup, f"{dimension.name}: {number:,} and {FACTOR * number:,}"),
                *(f"{1000 * small:.2f} ms", f"{1000 * large:.2f} ms", f"{large / small:.2f}"),
                met=large <= MOST_RATIO * small,
            )


def main(setups: Sequence[str] = SETUPS, dimensions: Sequence[Dimension] = DIMENSIONS) -> bool:
    table = Table("Ten times the size", "Set-up", "What grows", "Small", "Large", "Ratio")
    for setup in setups:
        compare(table, setup, dimensions)
    return table.met


if __name__ == "__main__":
    name, *rows = sys.argv[1:]
    chosen = [each for each in DIMENSIONS if each.name.startswith(tuple(rows or [""]))]
    sys.exit(not main([each for each in SETUPS if each.startswith(name)], chosen))
