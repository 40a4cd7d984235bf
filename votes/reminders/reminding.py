"""Queueing reminders and the mail at closing, at a button or when their time has come."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from arena.accounts import audit
from arena.contests.models import Arena
from arena.errors import UserError
from arena.reminders import outbox
from arena.reminders.models import Mail, MailPlan
from arena.wording import counted
from votes.reminders import audience

HOURS_BETWEEN_REMINDERS = 20  # short of a day, so that "tomorrow morning" works


def remind_now(arena: Arena) -> int:
    """Returns how many reminders it queued."""
    if not arena.is_open:
        raise UserError("Voting is not open, so there is nothing to remind people of.")
    addresses = audience.to_remind(arena)  # before the transaction, which on SQLite holds up votes
    with transaction.atomic():
        arena.lock()
        if number := _queue_reminders(arena, timezone.now(), addresses):
            audit.note(arena, f"Queued {counted(number, 'reminder')}.")
    return number


def _queue_reminders(arena: Arena, occasion: datetime, addresses: list[str]) -> int:
    since = timezone.now() - timedelta(hours=HOURS_BETWEEN_REMINDERS)
    is_recent = Q(state=Mail.State.WAITING) | Q(state__in=Mail.MAY_ARRIVE, tried_at__gt=since)
    recent = arena.mails.filter(is_recent, kind=Mail.Kind.REMINDER)
    reminded = set(recent.values_list("address", flat=True))
    others = [address for address in addresses if address not in reminded]
    return outbox.queue(arena, Mail.Kind.REMINDER, occasion.isoformat(), others)


def has_mail_to_queue() -> bool:
    return bool(_due_to_remind() or _due_to_mail_results())


def queue_what_is_due() -> None:
    for plan in _due_to_remind():
        _remind_before_closing(plan)
    for plan in _due_to_mail_results():
        _mail_results(plan)


def _due_to_remind() -> list[MailPlan]:
    plans, now = MailPlan.objects.select_related("arena"), timezone.now()
    still_open = plans.filter(arena__state=Arena.State.OPEN, arena__closes_at__gt=now)
    return [plan for plan in still_open if plan.reminds_at and plan.reminds_at <= now]


def _due_to_mail_results() -> list[MailPlan]:
    lately = timezone.now() - timedelta(days=outbox.DAYS_OF_TRYING)
    closed = MailPlan.objects.filter(mails_result=True, arena__closed_at__gt=lately)
    return list(closed.exclude(result_mailed_for=F("arena__closed_at")).select_related("arena"))


def _is_first(plan: MailPlan, **dealt_with: datetime) -> bool:
    """Locks the arena. Of two workers that find the same thing due, one goes on."""
    plan.arena.lock()
    return bool(MailPlan.objects.filter(pk=plan.pk).exclude(**dealt_with).update(**dealt_with))


def _remind_before_closing(plan: MailPlan) -> None:
    arena = plan.arena
    assert arena.closes_at
    addresses = audience.to_remind(arena)
    with transaction.atomic():
        if _is_first(plan, reminded_for=arena.closes_at):
            number = _queue_reminders(arena, arena.closes_at, addresses)
            reminders = counted(number, "reminder")
            audit.note_automatic(arena, f"Queued {reminders}, as the closing date is near.")


@transaction.atomic
def _mail_results(plan: MailPlan) -> None:
    """Someone who was told at an earlier closing is not told again."""
    arena = plan.arena
    assert arena.closed_at
    if _is_first(plan, result_mailed_for=arena.closed_at):
        earlier = arena.mails.filter(kind=Mail.Kind.RESULT, state__in=Mail.MAY_ARRIVE)
        told = set(earlier.values_list("address", flat=True))
        others = [address for address in audience.with_a_result(arena) if address not in told]
        number = outbox.queue(arena, Mail.Kind.RESULT, arena.closed_at.isoformat(), others)
        audit.note_automatic(arena, f"Queued {counted(number, 'mail')} about voters' results.")
