"""Two admin's pages on very large arenas, each beside the same arena's list of prompts."""

from benchmarks.report import Table
from benchmarks.site.setups import SETUPS, inside, milliseconds, new_site

LONG_ANSWERS = {"votes": 1, "model_count": 8, "prompt_count": 100, "characters": 15_000}
MANY_PROMPTS = 200_000


def measure(table: Table, setup: str) -> None:
    def add_row(title: str, slug: str, page: str) -> None:
        code = f"from benchmarks.site.page_cost import measure; measure({slug!r}, {page!r})"
        seconds, yardstick, megabytes = site.installation.python(code)
        cells = milliseconds([seconds]), f"{seconds / yardstick:.1f}", f"{megabytes:.0f} MB"
        table.row(setup, title, *cells)

    with new_site(setup) as site:
        inside(site, "open_for_voting", LONG_ANSWERS | {"voter_count": 1, "slug": "long"}, 1)
        add_row("Masked names, 800 long answers, not yet prepared", "long", "masked_names")
        inside(site, "prepare_every_answer")
        add_row("The same, prepared", "long", "masked_names")
        site.installation.python(
            f"from benchmarks.site.page_cost import unanswered; unanswered({MANY_PROMPTS})"
        )
        add_row(f"Answers, {MANY_PROMPTS:,} prompts for 3 models", "many", "answers")


def main() -> bool:
    columns = "First visit", "Times the prompt list", "The process's peak"
    table = Table("Large pages", "Set-up", "Page", *columns)
    for setup in SETUPS:
        measure(table, setup)
    return table.met
