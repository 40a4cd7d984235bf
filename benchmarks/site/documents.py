"""A battle on a long source beside a plain one: the server's time for a vote and the next pair."""

from benchmarks.report import Table
from benchmarks.site.setups import new_site

MOST_RATIO = 2
PROMPTS, MODELS, VOTES = 40, 6, 200
PAGES, REFERENCE_CHARS = 100, 200_000
PLAIN, DOCUMENT, REFERENCE, NAMES = KINDS = (
    "Plain",
    f"A {PAGES}-page PDF",
    f"{REFERENCE_CHARS:,} characters of reference text",
    "The PDF, and every answer names a model's maker",
)
# The second is what voters meet until a worker has got to an arena.
PREPARED, UNPREPARED = "Prepared", "Not yet prepared"


def main() -> bool:
    table = Table(
        "Battles on long sources", "Prompt", "Answers", "CPU time for each", "Times the plain one"
    )
    with new_site() as site:
        measured = site.installation.python(
            "from benchmarks.site.long_battles import measure; measure()"
        )
    for answers, seconds in measured.items():
        for kind in KINDS:
            ratio = seconds[kind] / seconds[PLAIN]
            met = ratio <= MOST_RATIO if answers == PREPARED and kind != PLAIN else None
            table.row(kind, answers, f"{1000 * seconds[kind]:.1f} ms", f"{ratio:.2f}", met=met)
    return table.met
