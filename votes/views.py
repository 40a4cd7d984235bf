"""The Vote page, and Who wrote what."""

import uuid

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from arena.contests.access import expose, voting_arena
from arena.contests.exchanges import exchanges_of
from arena.contests.models import Arena
from arena.groups.limit_reach import not_dealt_to
from arena.groups.limits import hidden_from
from arena.languages.choosing import translated
from arena.web import Request, errors_as_messages, page_of
from votes import casting, dealing
from votes.ballots import is_limited, store_if_waiting
from votes.blindness import blind
from votes.fields.declining import declined_by
from votes.fields.views import decline
from votes.forms import CSRF_FIELD, UndoForm, VoteForm, ballot_in
from votes.giveaways.reporting import report
from votes.models import Battle, Vote
from votes.shown.counter import counter
from votes.shown.next_battle import next_battle_html
from votes.turns import Turn, turn_of

GONE = gettext_lazy("An admin has removed that pair from the arena, so nothing is recorded for it.")
WITHDRAWN = gettext_lazy(
    "Your choice is taken back. An admin has withdrawn that pair, so it is not shown again."
)
REPORTED = gettext_lazy(
    "Thank you. That pair is skipped, and the admins will see what you reported."
)


def _own_battle(request: Request, arena: Arena, battle_id: uuid.UUID) -> Battle | None:
    """None if it no longer exists, as when the import of its answers was undone."""
    battle = Battle.objects.filter(pk=battle_id).first()
    if battle is None:
        return None
    if (battle.arena_id, battle.voter_id) != (arena.pk, request.user.pk):
        raise Http404("No such battle.")
    battle.arena = arena
    return battle


def _booth(
    request: Request, arena: Arena, battle: Battle | None = None, form: VoteForm | None = None
) -> HttpResponse:
    """Shows the given battle, or else the voter's next. A form belongs to the given battle."""
    turn = turn_of(request.user, arena)
    if not arena.is_open:
        voted = arena.battles.filter(voter=request.user, state=Battle.State.VOTED)
        cast = voted.count() if turn.has_cast_more else turn.votes_cast
        return _render(request, arena, turn, cast=cast)
    started = timezone.now()
    if battle and is_limited(arena, request.user, battle.pk):
        messages.warning(
            request, _("That task is now limited to a group, so it is not shown again.")
        )
        battle = form = None
    battle = battle or dealing.next_battle(arena, request.user, turn)
    declined = declined_by(request.user, arena)
    if not battle:
        some_are_limited = not_dealt_to(request.user, arena).count_in_use() > 0
        return _render(request, arena, turn, declined=declined, some_are_limited=some_are_limited)
    shown, is_new = blind(battle), battle.dealt_at >= started
    if is_new and (token := _token_for_stencil(request, turn)):
        return HttpResponse(next_battle_html(arena, turn, shown, token, declined=bool(declined)))
    draft = None if is_new else casting.undone_ballot(battle)
    ballot = form or VoteForm(arena, draft=draft, has_rubric=shown.has_rubric)
    return _render(request, arena, turn, declined=declined, battle=shown, ballot=ballot)


def _token_for_stencil(request: Request, turn: Turn) -> str | None:
    """None unless the case is usual.

    The choice's own token serves again. It needs no new mask, as only its holder gets this reply.
    """
    has_voted = turn.votes_cast and turn.last_decided
    is_usual = request.htmx and has_voted and not messages.get_messages(request)
    return request.POST.get(CSRF_FIELD) if is_usual else None


def _render(request: Request, arena: Arena, turn: Turn, **more: object) -> HttpResponse:
    context = {
        "arena": arena,
        "cast": turn.votes_cast,
        "counter": counter(arena, turn),
        "undo_id": turn.last_decided,
        "is_fragment": bool(request.htmx),
    }
    page = "voting/vote.html#booth" if request.htmx else "voting/vote.html"
    return render(request, page, context | more)


def _on_to_the_next(request: Request, arena: Arena) -> HttpResponse:
    return _booth(request, arena) if request.htmx else redirect("vote", arena.slug)


def _say_it_is_gone(request: Request, arena: Arena) -> HttpResponse:
    messages.warning(request, GONE)
    return _on_to_the_next(request, arena)


@translated
@require_safe
def vote(request: Request, slug: str) -> HttpResponse:
    return _booth(request, voting_arena(request.user, slug))


@translated
@require_POST
def cast(request: Request, slug: str, battle_id: uuid.UUID) -> HttpResponse:
    arena = voting_arena(request.user, slug)
    ballot = ballot_in(request.POST, arena)
    if ballot and store_if_waiting(arena, request.user, battle_id, ballot):
        return _on_to_the_next(request, arena)
    if not (battle := _own_battle(request, arena, battle_id)):
        return _say_it_is_gone(request, arena)
    form = VoteForm(arena, request.POST)
    if not form.is_valid():
        messages.error(request, form.problem())
        if casting.is_erased(battle):
            return _on_to_the_next(request, arena)
        return _booth(request, arena, battle, form)
    replaces = form.cleaned_data["unconfirmed"]
    with errors_as_messages(request):
        if form.reported_sides:
            report(battle, form.reported_sides, form.cleaned_data["comment"], replaces=replaces)
            messages.success(request, REPORTED)
        elif form.declines_category:
            decline(request, battle, replaces=replaces)
        elif form.is_skip:
            casting.skip_or_explain(battle, replaces=replaces)
        else:
            casting.cast(battle, form.ballot(), replaces=replaces)
    return _on_to_the_next(request, arena)


@translated
@require_POST
def undo(request: Request, slug: str, battle_id: uuid.UUID) -> HttpResponse:
    arena = voting_arena(request.user, slug)
    if not (battle := _battle_to_undo(request, arena, battle_id)):
        return _say_it_is_gone(request, arena)
    with errors_as_messages(request):
        casting.undo(battle)
        if battle.state == Battle.State.WAITING:
            messages.info(request, _("No choice is stored for this pair."))
        if not casting.is_withdrawn(battle):
            return _booth(request, arena, battle)
        messages.warning(request, WITHDRAWN)
    return _on_to_the_next(request, arena)


def _battle_to_undo(request: Request, arena: Arena, battle_id: uuid.UUID) -> Battle | None:
    """The address names the battle before the one on screen.

    If a choice on the one on screen was sent and its reply was lost, the voter means that choice.
    """
    form = UndoForm(request.POST)
    if form.is_valid() and form.cleaned_data["showing"]:
        showing = _own_battle(request, arena, form.cleaned_data["showing"])
        is_decided = showing is not None and showing.state != Battle.State.WAITING
        if is_decided or form.cleaned_data["unconfirmed"]:
            return showing
    return _own_battle(request, arena, battle_id)


@translated
@require_safe
def who_wrote_what(request: Request, slug: str) -> HttpResponse:
    """A voter's own votes with the names behind them, once the arena has closed."""
    arena = voting_arena(request.user, slug)
    if not arena.is_closed:
        raise PermissionDenied(_("You will see who wrote what once the arena has closed."))
    mine = arena.votes.not_automatic().filter(voter=request.user, status__in=Vote.STANDING)
    hidden = hidden_from(request.user, arena)
    limited_votes = mine.filter(prompt__in=hidden.prompts()).count()
    mine = hidden.left_out_of(mine, "prompt")
    related = ("prompt", "contestant_a", "contestant_b", "answer_a", "answer_b")
    page = page_of(request, mine.select_related(*related).order_by("-pk"), size=20)
    expose(request.user, [each.prompt_id for each in page])  # the arena may be reopened
    votes = [(each, exchanges_of(each.prompt, each.answer_a, each.answer_b)) for each in page]
    context = {"arena": arena, "page": page, "votes": votes, "hidden": limited_votes}
    return render(request, "voting/who_wrote_what.html", context)
