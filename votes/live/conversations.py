"""What a voter does in a live battle: ask, ask again, and vote."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.contests.access import expose
from arena.contests.attachments.storing import store
from arena.contests.models import Answer, Arena, Prompt
from arena.errors import UserError
from arena.files.attachments.reading import AttachmentFile
from arena.generation.calls import measurements
from arena.generation.model_settings import ModelSettings
from arena.generation.planning import connected
from arena.jobs.models import Job
from arena.jobs.running import send
from arena.text.prompt_context import Attached
from votes import casting, scheduling
from votes.ballots import Ballot
from votes.giveaways import reporting
from votes.live.models import LiveBattle, LiveTurn
from votes.models import Battle

MAX_PROMPT_CHARS = 50_000
MAX_TURNS = 10
# Any voter may ask, at the company's cost, and the documents are sent again with each message.
MAX_DOCUMENT_CHARS = 400_000


def _turns_by(arena: Arena, voter: User) -> QuerySet[LiveTurn]:
    return LiveTurn.objects.filter(conversation__arena=arena, conversation__voter=voter)


def messages_left(arena: Arena, voter: User) -> int:
    recent = _turns_by(arena, voter).filter(asked_at__gt=timezone.now() - timedelta(days=1))
    return max(0, arena.live_daily_limit - recent.count())


def awaiting_vote(arena: Arena, voter: User) -> QuerySet[LiveTurn]:
    """The first turn of each conversation that can still get a vote, newest first."""
    turns = _turns_by(arena, voter)
    failed = turns.filter(replies__isnull=True).exclude(job__state__in=Job.UNFINISHED)
    firsts = turns.filter(number=1, conversation__battle=None)
    return firsts.exclude(conversation__in=failed.values("conversation")).order_by("-pk")


def why_none_may_be_sent(arena: Arena, voter: User) -> str:
    if not arena.is_open or arena.live_battles == Arena.Live.OFF:
        return _("This arena is not taking live prompts.")
    if not messages_left(arena, voter):
        return ngettext(
            "You have used your %(number)s message for these 24 hours.",
            "You have used your %(number)s messages for these 24 hours.",
            arena.live_daily_limit,
        ) % {"number": intcomma(arena.live_daily_limit)}
    return ""


@transaction.atomic
def start(
    arena: Arena, voter: User, prompt: str, files: Sequence[AttachmentFile] = ()
) -> LiveBattle:
    arena.lock()
    return _start(arena, voter, prompt, store(arena.pk, files))


@transaction.atomic
def start_again(failed: LiveBattle) -> LiveBattle:
    """With the same first message and files."""
    failed.arena.lock()
    if failed.is_erased:
        raise casting.Erased
    return _start(failed.arena, failed.voter, failed.turns.get(number=1).prompt, failed.attached)


def _start(arena: Arena, voter: User, prompt: str, attached: tuple[Attached, ...]) -> LiveBattle:
    under_way = _turns_by(arena, voter).filter(job__state__in=Job.UNFINISHED)
    for turn in under_way.filter(number=1, prompt=prompt):
        if turn.conversation.attached == attached:  # a double click
            return turn.conversation
    if reason := why_none_may_be_sent(arena, voter):
        raise UserError(reason)
    if sum(each.chars for each in attached) > MAX_DOCUMENT_CHARS:
        raise UserError(
            _("In a live battle, the documents may hold %(limit)s characters together.")
            % {"limit": intcomma(MAX_DOCUMENT_CHARS)}
        )
    a, b = _pair(arena, has_pictures=any(each.is_picture for each in attached))
    conversation = arena.conversations.create(
        voter=voter,
        contestant_a_id=a,
        contestant_b_id=b,
        attachments=[each._asdict() for each in attached],
    )
    _ask(conversation, 1, prompt)
    return conversation


def _pair(arena: Arena, has_pictures: bool) -> list[int]:
    able = connected(arena).filter(takes_pictures=True) if has_pictures else connected(arena)
    if pairs := scheduling.pairs_by_lot(arena, list(able.values_list("pk", flat=True))):
        return scheduling.chance.sample(pairs[0], 2)
    if connected(arena).count() < 2:
        raise UserError(_("Live battles need two connected models. Tell this arena's admin."))
    raise UserError(_("Fewer than two of this arena's models take pictures. Ask without them."))


@transaction.atomic
def follow_up(conversation: LiveBattle, prompt: str, turns_seen: int | None = None) -> None:
    conversation.arena.lock()
    conversation.refresh_from_db()
    last = conversation.turns.select_related("job").latest("number")
    is_unseen = not last.job.is_finished or turns_seen == last.number - 1
    if is_unseen and last.prompt == prompt:  # A double click, or a reply that was lost.
        return
    if conversation.battle_id or not last.replies:
        raise UserError(_("This conversation cannot take another message now."))
    if reason := why_it_cannot_go_on(conversation, last.number):
        raise UserError(reason)
    _ask(conversation, last.number + 1, prompt)


def why_it_cannot_go_on(conversation: LiveBattle, turns: int) -> str:
    """Empty if it can. The page asks too, so that it invites no message that would be refused."""
    if turns >= MAX_TURNS:
        return _("A conversation may have %(limit)s messages. It is time to vote.") % {
            "limit": MAX_TURNS
        }
    if conversation.contestant_a.paused or conversation.contestant_b.paused:
        return _("This conversation cannot go on, but you can still vote on it.")
    return why_none_may_be_sent(conversation.arena, conversation.voter)


def _ask(conversation: LiveBattle, number: int, prompt: str) -> None:
    job = conversation.arena.jobs.create(kind=Job.Kind.LIVE, title="Live battle")
    conversation.turns.create(number=number, prompt=prompt, job=job)
    send(job)


@transaction.atomic
def vote(conversation: LiveBattle, ballot: Ballot, turns_seen: int | None = None) -> None:
    """Count the vote like any other. The names show next, so it is final."""
    conversation.arena.lock()
    conversation.refresh_from_db()
    if conversation.battle:
        _repeat_vote(conversation.battle, ballot)
        return
    battle = _as_battle(conversation, turns_seen)
    casting.cast(battle, ballot)
    expose(conversation.voter, [battle.prompt_id])


def _repeat_vote(battle: Battle, ballot: Ballot) -> None:
    """The names may have been seen, so only a comment can still be added."""
    casting.check_not_erased(battle)
    if not (first := casting.standing_vote(battle)):
        raise UserError(_("You had reported this battle, so it takes no vote."))
    stored = casting.ballot_of(first)
    is_same = ballot.scores == stored.scores and set(ballot.reasons) == set(stored.reasons)
    if ballot.outcome != first.outcome or not is_same:
        raise UserError(_("Your vote had already arrived. It is final, so your first vote stands."))
    if ballot.comment:
        first.comment = ballot.comment
        first.save(update_fields=["comment"])


@transaction.atomic
def report(conversation: LiveBattle, sides: str, note: str) -> None:
    """It ends the conversation with no vote, and no name is shown."""
    conversation.arena.lock()
    conversation.refresh_from_db()
    battle = conversation.battle or _as_battle(conversation, None)
    reporting.report(battle, sides, note)
    expose(conversation.voter, [battle.prompt_id])  # So that Undo does not deal it.


def _as_battle(conversation: LiveBattle, turns_seen: int | None) -> Battle:
    turns = list(conversation.turns.all())
    if turns_seen not in (None, len(turns)):
        raise UserError(_("The conversation has gone on. Read the rest, and then vote."))
    if not all(turn.replies for turn in turns):
        raise UserError(_("There are not two finished answers to vote on."))
    prompt = Prompt(arena=conversation.arena, status=Prompt.Status.LIVE)
    prompt.set_task([turn.prompt for turn in turns], conversation.context)
    prompt.save()
    low, high = sorted([conversation.contestant_a_id, conversation.contestant_b_id])
    conversation.battle = Battle.objects.create(
        arena=conversation.arena,
        voter=conversation.voter,
        prompt=prompt,
        answer_a=_store_answer(conversation, "a", turns, prompt),
        answer_b=_store_answer(conversation, "b", turns, prompt),
        low_id=low,
        high_id=high,
    )
    conversation.save()
    return conversation.battle


def _store_answer(
    conversation: LiveBattle, side: str, turns: list[LiveTurn], prompt: Prompt
) -> Answer:
    contestant = conversation.contestant(side)
    replies = [turn.reply(side) for turn in turns]
    answer = Answer.measured(
        [reply.text for reply in replies],
        contestant=contestant,
        prompt=prompt,
        origin=Answer.Origin.LIVE,
        is_standing=False,
        **measurements(ModelSettings.of(contestant), replies),
    )
    answer.save()
    return answer
