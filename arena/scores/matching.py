"""Perplexity and compute count only under the names and protocols that the scores use."""

from collections.abc import Collection, Iterable

from arena.files.errors import quoted
from arena.files.similar_names import similar_names
from arena.wording import counted, listed


def unscored(models: Iterable[str], scored: Collection[str]) -> list[str]:
    return [model for model in dict.fromkeys(models) if model not in scored]


def about_unscored(what: str, models: Iterable[str], scored: Iterable[str]) -> str:
    """Nothing if each of the models has a score."""
    known = dict.fromkeys(scored)
    if not (lacking := unscored(models, known)):
        return ""
    sentence = (
        f"No score matches {counted(len(lacking), 'model')} with {what}: "
        f"{listed(list(map(quoted, lacking)))}. Names must match exactly."
    )
    pairs = similar_names([*known, *lacking])
    near = [quoted(one) for one, other in pairs if one in known and other not in known]
    return f"{sentence} The scores have {listed(near)}." if near else sentence


def about_protocols(of_perplexity: Iterable[str], of_scores: Iterable[str]) -> str:
    """For protocols that do not meet."""
    return (
        f"The perplexity figures have {_protocols(of_perplexity)}, but the scores have "
        f"{_protocols(of_scores)}. Only figures of one protocol are compared, so give both files "
        "a protocol column with the same names."
    )


def _protocols(protocols: Iterable[str]) -> str:
    names = dict.fromkeys(protocols)
    return listed([f"the protocol {quoted(it)}" if it else "no protocol" for it in names])
