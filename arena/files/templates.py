"""A small CSV file of each kind, for people to fill in."""

from arena.files.columns import layouts
from arena.files.writing import csv_lines

_REFUND = "Write a two-line reply to a customer who asks for a refund."
_SUM = "What is 15% of 240?"
_LATER = ("instructions", "reference_text", "attachments", "note")
_SHOP = ("You answer for a shop.", "Refunds take five days.", "", "Says how long it takes.")
_ROWS: dict[str, list[tuple[object, ...]]] = {
    layouts.PROMPTS.title: [
        ("prompt_id", "prompt", "category", "difficulty", "tags", "expected", *_LATER),
        ("refund", _REFUND, "support", "easy", "email, tone", "", *_SHOP),
        ("percent", _SUM, "finance", "easy", "", "36", "", "", "", ""),
    ],
    layouts.ANSWERS.title: [
        ("prompt_id", "prompt", "model", "answer", "latency_ms", "cost"),
        ("percent", _SUM, "model-x", "It is 36.", 820, 0.0004),
        ("percent", _SUM, "model-y", "0.15 × 240 = 36", 1150, 0.0011),
    ],
    layouts.WIDE_ANSWERS.title: [
        ("prompt", "model-x", "model-y"),
        (_REFUND, "We are sorry. Your refund is on its way.", "Done: expect it within five days."),
        (_SUM, "It is 36.", "0.15 × 240 = 36"),
    ],
    layouts.VOTES.title: [
        ("prompt_id", "model_a", "model_b", "winner", "voter", "time", "comment"),
        ("refund", "model-x", "model-y", "model_a", "voter-1", "2026-03-14", "Warmer."),
        ("percent", "model-y", "model-x", "tie", "voter-2", "2026-03-15", ""),
    ],
    layouts.PAIR_COUNTS.title: [
        ("model_a", "model_b", "wins_a", "wins_b", "ties", "both_bad"),
        ("model-x", "model-y", 31, 22, 9, 2),
    ],
    layouts.SCORES.title: [
        ("model", "benchmark", "score", "chance", "date", "source", "protocol"),
        ("model-x-2026-01", "Exam", "81.5%", "25%", "2026-01-20", "Model card", "as shipped"),
        ("model-x-2026-01", "Coding", "47%", "", "2026-01-20", "Model card", "as shipped"),
        ("model-y-2025-09", "Exam", "74%", "25%", "2025-09-02", "Our own run", "as shipped"),
    ],
    layouts.PERPLEXITY.title: [
        ("model", "corpus", "bits_per_byte", "stderr", "source", "protocol"),
        ("model-x-2026-01", "Our manuals", 0.71, 0.01, "Our own run", "as shipped"),
        ("model-y-2025-09", "Our manuals", 0.78, 0.01, "Our own run", "as shipped"),
    ],
    layouts.COMPUTE.title: [
        ("model", "training_compute", "family", "distilled"),
        ("model-x-2026-01", "3.8e25", "Model X", "no"),
        ("model-y-2025-09", "2.2e24", "", "yes"),
    ],
}
TEMPLATE_NAMES = tuple(title.replace(" ", "-") for title in _ROWS)


def template(name: str) -> bytes:
    """One of `TEMPLATE_NAMES`, with the byte-order mark by which Excel knows UTF-8."""
    header, *rows = _ROWS[name.replace("-", " ")]
    columns = list(map(str, header))
    lines = csv_lines(columns, (dict(zip(columns, row, strict=True)) for row in rows))
    return "".join(lines).encode("utf-8-sig")
