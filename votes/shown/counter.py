from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, ngettext

from arena.contests.models import Arena
from votes.turns import Turn


def counter(arena: Arena, turn: Turn) -> str:
    """What the Vote page says of the voter's own votes."""
    cast, wanted = turn.votes_cast, arena.votes_wanted
    if turn.has_cast_more:
        return gettext("Over %(number)s votes. Thank you!") % {"number": _written(cast)}
    if cast < wanted:
        text = ngettext("%(done)s of %(number)s vote", "%(done)s of %(number)s votes", wanted)
        return text % {"done": _written(cast), "number": _written(wanted)}
    text = ngettext("%(number)s vote. Thank you!", "%(number)s votes. Thank you!", cast)
    return text % {"number": _written(cast)}


def _written(number: int) -> str:
    return intcomma(number) if number >= 1000 else str(number)  # which is far quicker
