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
UNFINISHED_IMPORTS_SQL = f"""
    SELECT id FROM jobs_job
    WHERE kind = '{Job.Kind.IMPORT}' AND state IN ({", ".join(f"'{each}'" for each in _NOT_DONE)})
"""


def unfinished_imports() -> models.QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.IMPORT, state__in=_NOT_DONE)


class VisibleManager(models.Manager[_Row]):
    def get_queryset(self) -> models.QuerySet[_Row]:
        return super().get_queryset().exclude(added_by__in=unfinished_imports())
