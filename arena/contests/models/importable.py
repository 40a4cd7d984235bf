"""Rows that stay hidden until the import that adds them has ended."""

from typing import TypeVar

from django.db import models

from arena.jobs.models import Job


class Importable(models.Model):
    """An import writes its rows in many short transactions, and they all appear when it ends.

    `objects` and relations show only those. `everything` has the others too.
    """

    added_by = models.ForeignKey(Job, models.RESTRICT, null=True, related_name="+")

    class Meta:
        abstract = True


_Row = TypeVar("_Row", bound=Importable)


_NOT_DONE = (*Job.UNFINISHED, Job.State.FAILED, Job.State.CANCELLED)


def is_finished_sql(table: str) -> str:
    """A condition: this row does not belong to one of the `unfinished_imports`."""
    is_not_done = " OR ".join(f"job.state = '{each}'" for each in _NOT_DONE)
    return f"""({table}.added_by_id IS NULL OR NOT EXISTS (
        SELECT 1 FROM jobs_job job
        WHERE job.id = {table}.added_by_id AND job.kind = '{Job.Kind.IMPORT}' AND ({is_not_done})))
    """


def unfinished_imports() -> models.QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.IMPORT, state__in=_NOT_DONE)


class VisibleManager(models.Manager[_Row]):
    def get_queryset(self) -> models.QuerySet[_Row]:
        return super().get_queryset().exclude(added_by__in=unfinished_imports())
