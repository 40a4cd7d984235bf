from django import template
from django.utils.safestring import SafeString

from arena.contests.models import Arena
from votes.forms import VoteForm
from votes.shown import ballots

register = template.Library()


@register.simple_tag
def blank_ballot(arena: Arena, form: VoteForm, category: str, declined: object) -> SafeString:
    return ballots.blank_ballot(arena, form, category, declined=bool(declined))
