"""`python -m benchmarks.site [NAME...]`. Exits with 1 if a target is missed."""

import sys

from benchmarks.report import run

BENCHMARKS = [
    "refits",
    "generation",
    "importing",
    "vote_cost",
    "sizes",
    "growth",
    "documents",
    "prompt_list",
    "large_pages",
    "load",
    "idle",
    "budget",
    "scrubbing",
    "faults",
]

if __name__ == "__main__":
    sys.exit(not run("benchmarks.site", sys.argv[1:] or BENCHMARKS))
