"""How many scores are analysed together. A fit takes time as models times benchmarks squared."""

from collections.abc import Sequence

from arena.files.errors import FileError
from arena.files.rows import ComputeRow, PerplexityRow, ScoreRow

MOST = {"scores": 50_000, "models": 5_000, "benchmarks": 150, "protocols": 20}
MOST |= {"perplexity figures": 50_000, "corpora": 50}


def check_size(file_name: str, rows: Sequence[ScoreRow]) -> None:
    sizes = {
        "scores": len(rows),
        "models": len({row.model for row in rows}),
        "benchmarks": len({row.benchmark for row in rows}),
        "protocols": len({row.protocol for row in rows}),
    }
    _check(file_name, sizes)


def check_perplexity_size(file_name: str, rows: Sequence[PerplexityRow]) -> None:
    sizes = {
        "perplexity figures": len(rows),
        "models": len({row.model for row in rows}),
        "corpora": len({row.corpus for row in rows}),
        "protocols": len({row.protocol for row in rows}),
    }
    _check(file_name, sizes)


def check_compute_size(file_name: str, rows: Sequence[ComputeRow]) -> None:
    _check(file_name, {"models": len({row.model for row in rows})})


def _check(file_name: str, sizes: dict[str, int]) -> None:
    for what, size in sizes.items():
        if size > MOST[what]:
            raise FileError.about(
                file_name,
                f"this makes {size:,} {what}, and the limit is {MOST[what]:,}. "
                "Leave out those that do not bear on your choice.",
            )
