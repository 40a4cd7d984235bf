"""The outbox. A mail is claimed before it is sent, and only one that surely was not is sent again.

SMTP cannot say afterwards whether a mail was taken. So if a worker dies while sending, or the
connection breaks before the server's last word, the mail may be lost. It is never doubled.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from arena.accounts import audit
from arena.accounts.models import Invitation
from arena.contests.models import Arena
from arena.reminders.models import Mail, MailPlan
from arena.wording import counted

DAYS_OF_TRYING = 3
LONGEST_PAUSE_MINUTES = 30
LONGEST_SENDING = timedelta(minutes=5)

INTERRUPTED = "The worker was stopped while it sent this."
RESTORED = "It was waiting when a backup was made, and may have been sent before that was restored."


def plan_of(arena: Arena) -> MailPlan:
    """Unsaved, if the arena has none."""
    plan = MailPlan.objects.filter(arena=arena).first() or MailPlan()
    plan.arena = arena
    return plan


def queue(arena: Arena, kind: Mail.Kind, occasion: str, addresses: Iterable[str]) -> int:
    """With the arena locked. Returns how many had no mail for this occasion yet."""
    had = set(arena.mails.filter(kind=kind, occasion=occasion).values_list("address", flat=True))
    language = plan_of(arena).language
    mails = [
        Mail(arena=arena, kind=kind, occasion=occasion, address=address, language=language)
        for address in addresses
        if address not in had
    ]
    return len(Mail.objects.bulk_create(mails))


def due() -> QuerySet[Mail]:
    return Mail.objects.filter(state=Mail.State.WAITING, due_at__lte=timezone.now())


def claim(mail: Mail) -> bool:
    """Of all who try, one may send it."""
    return bool(due().filter(pk=mail.pk).update(state=Mail.State.SENDING, tried_at=timezone.now()))


def settle(mail: Mail, state: Mail.State, reason: str = "") -> None:
    """For whoever has claimed it."""
    Mail.objects.filter(pk=mail.pk).update(state=state, reason=reason)


def drop(mail: Mail, reason: str) -> None:
    due().filter(pk=mail.pk).update(state=Mail.State.DROPPED, reason=reason)


def postpone(mails: QuerySet[Mail], attempts: int, reason: str) -> None:
    """By a minute at first, and twice as long after each further attempt."""
    pause = timedelta(minutes=min(2**attempts, LONGEST_PAUSE_MINUTES))
    mails.update(
        state=Mail.State.WAITING,
        reason=reason,
        attempts=F("attempts") + 1,
        due_at=timezone.now() + pause,
    )


def has_work() -> bool:
    return due().exists() or _abandoned().exists()


def _abandoned() -> QuerySet[Mail]:
    long_ago = timezone.now() - LONGEST_SENDING
    return Mail.objects.filter(state=Mail.State.SENDING, tried_at__lt=long_ago)


def give_up_on_old_mail() -> None:
    now = timezone.now()
    abandoned = _abandoned()
    if abandoned.exists():  # An update takes SQLite's write lock even if it finds nothing.
        abandoned.update(state=Mail.State.UNKNOWN, reason=INTERRUPTED)
    late = due().filter(queued_at__lt=now - timedelta(days=DAYS_OF_TRYING))
    if late.exists():
        late.filter(reason="").update(reason=f"No worker sent it within {DAYS_OF_TRYING} days.")
        late.update(state=Mail.State.FAILED)


@transaction.atomic
def try_failed_again(arena: Arena) -> int:
    arena.lock()
    failed, now = arena.mails.filter(state=Mail.State.FAILED), timezone.now()
    later = arena.mails.filter(
        kind=OuterRef("kind"), address=OuterRef("address"), pk__gt=OuterRef("pk")
    )
    replaced = failed.filter(Exists(later))
    replaced.update(state=Mail.State.DROPPED, reason="A later mail has taken its place.")
    number = failed.update(
        state=Mail.State.WAITING, reason="", attempts=0, queued_at=now, due_at=now
    )
    if number:
        audit.note(arena, f"Tried {counted(number, 'failed mail')} again.")
    return number


@transaction.atomic
def hold_back_after_restore() -> None:
    """What was waiting or has come due since the backup may have been sent meanwhile."""
    unsettled = Mail.objects.filter(state__in=[Mail.State.WAITING, Mail.State.SENDING])
    unsettled.update(state=Mail.State.UNKNOWN, reason=RESTORED)
    for plan in MailPlan.objects.select_related("arena"):
        arena = plan.arena
        if plan.reminds_at and plan.reminds_at <= timezone.now():
            plan.reminded_for = arena.closes_at
        if arena.is_closed or arena.is_past_closing_date:
            plan.result_mailed_for = arena.closed_at or arena.closes_at
        plan.save()


def forget_address(address: str) -> None:
    """The links that were mailed to it go too. An opt-out holds no address, and stays."""
    Invitation.objects.filter(mail__address=address).delete()
    Mail.objects.filter(address=address).delete()
