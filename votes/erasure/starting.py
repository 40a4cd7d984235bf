"""Asking for an erasure. Each function logs it, sends its job to a worker and returns the job."""

import secrets
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts import audit
from arena.accounts.models import AuditEntry, User
from arena.contests.closing import end_voting
from arena.contests.models import Arena
from arena.errors import UserError
from arena.jobs.models import Job
from arena.jobs.running import send
from arena.wording import counted
from votes.erasure.counting import counts_of, in_words
from votes.erasure.orders import Order, What
from votes.erasure.scope import Scope
from votes.erasure.withdrawing import withdraw
from votes.importing.receipts import Ids

NOT_BY_NAME = (
    "Voting in this arena is anonymous, and erasing one person's words would show which were "
    "theirs. They can erase their own, or you can erase everyone's comments and live prompts."
)


def erase_prompts(arena: Arena, prompt_ids: Iterable[int]) -> Job:
    """By primary key. Their votes still count."""
    scope = Scope(arena, Order(what=What.PROMPTS, prompts=Ids.of(prompt_ids)))
    prompts = counted(len(scope.prompt_ids), "prompt")
    return _start(scope, f"Erase {prompts}", f"Began erasing {prompts}.")


def erase_words(arena: Arena, person: User) -> Job:
    """For an admin: this person's comments, notes, live prompts and suggestions."""
    if arena.is_anonymous:
        raise UserError(NOT_BY_NAME)
    scope = Scope(arena, Order(what=What.WORDS, person=person.pk))
    return _start(scope, "Erase what a person wrote", f"Began erasing what {person} wrote.")


def erase_own_words(arena: Arena, person: User) -> Job:
    """For the person. Neither the log nor the job says who it was, or how much they had written."""
    order = Order(what=What.WORDS, person=person.pk, is_unsigned=True, report="Erased.")
    title = "Erase what a person wrote, at their own request"
    return _start(Scope(arena, order), title, "Someone began erasing what they wrote.")


def erase_everyones_words(arena: Arena) -> Job:
    what = "everyone's comments and live prompts"
    return _start(Scope(arena, Order(what=What.WORDS)), f"Erase {what}", f"Began erasing {what}.")


def erase_texts(arena: Arena, *, by_itself: str = "") -> Job:
    """All of them, leaving the figures. The arena closes for good.

    If no person asked for it, `by_itself` is a sentence for the log that says why it happened.
    """
    scope = Scope(arena, Order(what=What.TEXTS, is_unsigned=bool(by_itself)))
    _count(scope)
    with transaction.atomic():
        row, now = Arena.objects.filter(pk=arena.pk), timezone.now()
        row.filter(texts_erased_at=None).update(texts_erased_at=now)
        end_voting(arena, now)
        row.filter(state=Arena.State.DRAFT).update(state=Arena.State.CLOSED, closed_at=now)
        arena.refresh_from_db(fields=["texts_erased_at", "state", "closed_at"])
        _unfinished(arena).filter(kind__in=Job.ASKING_MODELS).update(cancel_requested=True)
        return _start(scope, "Erase all texts", f"Began erasing all texts. {by_itself}".strip())


def erase_arena(arena: Arena) -> Job:
    """From now on nobody can open it. Its job goes with it, so a job that is gone is done."""
    scope = Scope(arena, Order(what=What.ARENA))
    held = in_words(counts_of(scope)) or "no prompts or votes"
    with transaction.atomic():
        arena.lock()
        arena.refresh_from_db()
        if arena.is_being_erased:  # a double click
            return arena.jobs.get(kind=Job.Kind.ERASURE, arguments__what=What.ARENA)
        arena.name, arena.state = "Being erased", Arena.State.CLOSED
        arena.slug = Arena.BEING_ERASED + secrets.token_hex(8)
        arena.closes_at = arena.erase_after_days = None
        arena.save(update_fields=["name", "slug", "state", "closes_at", "erase_after_days"])
        arena.share_links.all().delete()
        arena.invitations.all().delete()
        # Their workers find that they have lost them, and write nothing more.
        _unfinished(arena).update(state=Job.State.CANCELLED, lease_holder=None)
        job = _create_job(scope, "Erase an arena")
        created = f"{arena.created_at.day} {arena.created_at:%b %Y}"
        action = f"Began erasing an arena that was created on {created} and had {held}."
        audit.note(None, action, job=job)
    return job


def stopped_erasures() -> QuerySet[Job]:
    return Job.objects.filter(
        kind=Job.Kind.ERASURE, state__in=[Job.State.FAILED, Job.State.CANCELLED]
    )


def resume_stopped() -> None:
    """An erasure is never given up, whether it failed or its command was interrupted."""
    stopped = stopped_erasures()
    for job in stopped.select_related("arena"):
        if job.arena.is_being_erased and job.arguments["what"] != What.ARENA:
            continue
        if stopped.filter(pk=job.pk).update(state=Job.State.QUEUED, attempts=0):
            send(job)


def _count(scope: Scope) -> None:
    """Call it before the arena is locked, since it may take a while."""
    if not scope.order.report:
        going = in_words(counts_of(scope))
        scope.order.report = f"Erased {going}." if going else "There was nothing left to erase."


def _start(scope: Scope, title: str, action: str) -> Job:
    _count(scope)
    with transaction.atomic():
        scope.arena.lock()
        withdraw(scope)
        job = _create_job(scope, title)
        if scope.order.is_unsigned:
            is_retention = scope.order.what is What.TEXTS
            AuditEntry.objects.create(
                arena=scope.arena, action=action, job=job, is_automatic=is_retention
            )
        else:
            audit.note(scope.arena, action, job=job)
    return job


def _create_job(scope: Scope, title: str) -> Job:
    arguments = scope.order.model_dump(mode="json")
    job = scope.arena.jobs.create(kind=Job.Kind.ERASURE, title=title, arguments=arguments)
    send(job)
    return job


def _unfinished(arena: Arena) -> QuerySet[Job]:
    return arena.jobs.filter(state__in=Job.UNFINISHED)
