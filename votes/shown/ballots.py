"""A blank ballot is the same for everyone in an arena and a language, so it is rendered once."""

from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from arena.contests.models import Arena
from arena.text.caching import brief_cache
from votes.forms import VoteForm
from votes.models import Criterion


class _Asked(NamedTuple):
    id: int
    name: str
    scale: str
    less_is_better: bool


def blank_ballot(arena: Arena, form: VoteForm, category: str, *, declined: bool) -> SafeString:
    rubric = tuple(_Asked(it.pk, it.name, it.scale, it.less_is_better) for it in form.criteria)
    settings = arena.slug, arena.is_anonymous, tuple(arena.reasons)
    return _rendered(get_language(), *settings, rubric, category, declined)


@brief_cache(megabytes=4)
def _rendered(
    language: str,
    slug: str,
    is_anonymous: bool,
    reasons: tuple[str, ...],
    rubric: tuple[_Asked, ...],
    category: str,
    declined: bool,
) -> SafeString:
    """The template gets nothing but the cache's key, so it cannot show anything stale."""
    arena = Arena(slug=slug, is_anonymous=is_anonymous, reasons=list(reasons))
    form = VoteForm(arena)
    form.criteria = [Criterion(**each._asdict()) for each in rubric]
    context = {"arena": arena, "ballot": form, "declined": declined}
    return render_to_string("voting/ballot.html", context | {"battle": {"category": category}})
