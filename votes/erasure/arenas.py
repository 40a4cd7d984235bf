"""Deleting a whole arena. Each step is safe to repeat."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from arena.accounts.models import AuditEntry
from arena.contests.models import Answer, Arena, GivenLabel, Prompt
from arena.jobs.models import Job
from votes.judges.models import JudgeVerdict
from votes.models import Tally

ANOTHER = "an arena that has been erased"


def largest_tables(arena: Arena) -> list[QuerySet[Any]]:
    """In an order in which they can be deleted. What is left is small enough to go at once."""
    return [
        JudgeVerdict.objects.filter(instructions__judge__arena=arena),
        arena.votes.all(),
        arena.conversations.all(),
        arena.battles.all(),
        Tally.objects.filter(prompt__arena=arena),
        GivenLabel.objects.filter(prompt__arena=arena),
        arena.prepared_answers.all(),
        Answer.everything.filter(contestant__arena=arena),
        Prompt.everything.filter(arena=arena),
        arena.benchmark_scores.all(),
        arena.perplexity_figures.all(),
        arena.compute_figures.all(),
        arena.snapshots.all(),
    ]


@transaction.atomic
def swap_for_empty_one(job: Job) -> None:
    """The job must outlast its arena until the scrub is done, and a job needs an arena."""
    arena = job.arena
    arena.lock()
    _take_name_out_of_logs(arena)
    for rerun in Arena.objects.filter(previous=arena):
        rerun.revise()
    job.arena = Arena.objects.create(
        slug=f"{Arena.BEING_ERASED}{job.pk.hex}", name=arena.name, state=Arena.State.CLOSED
    )
    job.save(update_fields=["arena"])
    arena.delete()


def _take_name_out_of_logs(arena: Arena) -> None:
    """By the order of the entries, since the arena may have had another name then."""
    if creation := arena.audit.filter(action="Created this arena.").first():
        later = AuditEntry.objects.filter(pk__gt=creation.pk).order_by("pk")
        if entry := later.filter(arena=None, action__startswith="Created the arena ").first():
            entry.delete()
        ran_again = later.filter(arena=arena.previous_id, action__startswith="Ran this arena again")
        if entry := ran_again.first():
            later.filter(pk=entry.pk).update(action=f"Ran this arena again, as {ANOTHER}.")
    copied = AuditEntry.objects.filter(arena__previous=arena, action__startswith="Copied the ")
    copied.update(action=f"Copied the prompts, models, judges, people and settings of {ANOTHER}.")


@transaction.atomic
def finish(job: Job) -> None:
    """The job goes too, so its line in the site's log must say that it is done."""
    for entry in AuditEntry.objects.filter(job=job):
        entry.action = entry.action.replace("Began erasing", "Erased", 1)
        entry.save(update_fields=["action"])
    job.arena.delete()
