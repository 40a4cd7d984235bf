"""What an unknown heading may mean. These are offered to the user, and never acted on."""

from collections.abc import Collection
from difflib import get_close_matches

from arena.files.columns.layouts import column_name, letters
from arena.files.columns.prompt_headings import is_prompt_heading

_OTHER_WORDS = {
    "answer": "answers response output completion result reply",
    "model": "models modelname modelid llm",
    "prompt": "text",
    "prompt_id": "id questionid taskid",
    "category": "type topic",
    "expected": "expectedanswer expectedoutput correctanswer reference referenceanswer groundtruth",
    "reference_text": "passage passages article",
    "attachments": "file files filename document documents image images screenshot",
    "latency_ms": "latency duration",
    "cost": "costusd price",
    "winner": "vote choice preference verdict",
    "voter": "user rater worker annotator",
    "time": "timestamp date",
    "count": "weight",
    "benchmark": "task dataset eval test",
    "score": "accuracy acc value result performance",
    "stderr": "se standarderror",
    "date": "released releasedate",
}
# Too common as values to help in finding a header, so they are no heading's usual meaning.
_RARER_WORDS = {
    "corpus": "benchmark dataset task text domain",
    "bits_per_byte": "bpb",
    "training_compute": "compute flop flops trainingflop trainingflops trainingcomputeflop",
}
# They look like misspellings of latency_ms, and would be out by a factor of 1,000.
_IN_SECONDS = {"latencys", "latencysec", "latencysecs"}


def _meanings(heading: str) -> list[str]:
    word = letters(heading)
    meanings = [ours for ours, words in _OTHER_WORDS.items() if word in words.split()]
    return ["prompt", *meanings] if is_prompt_heading(heading) else meanings


def usual_meaning(heading: str) -> str:
    return next(iter(_meanings(heading)), "")


def suggestion(heading: str, wanted: Collection[str]) -> str:
    """The wanted column that the heading is another word for, or a misspelling of."""
    rarer = [ours for ours, words in _RARER_WORDS.items() if letters(heading) in words.split()]
    if meanings := _meanings(heading) + rarer:
        return next((ours for ours in meanings if ours in wanted), "")
    if column_name(heading) or letters(heading) in _IN_SECONDS:
        return ""
    spellings = {letters(name): name for name in wanted}
    close = get_close_matches(letters(heading), spellings, n=1, cutoff=0.8)
    return spellings[close[0]] if close else ""
