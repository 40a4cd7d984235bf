"""Showing what uploaded files were understood as, before anything is stored."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.errors import UserError
from arena.files.errors import FileError
from arena.files.previewing import Preview, preview
from arena.files.reading import Reading
from arena.files.similar_names import similar_names
from arena.files.spellings import plain_name
from arena.jobs.models import Job
from arena.jobs.running import Run, send
from votes.importing.checks import check
from votes.importing.erasing import empty_write_ahead_log
from votes.importing.mentions import prompt_key
from votes.importing.options import Options, options_of
from votes.importing.preparing import prepared
from votes.importing.preview_choices import changed_choices
from votes.importing.shown_files import described, models_in
from votes.importing.stored_previews import FilePreview, StoredPreview
from votes.importing.unredacted import refusal_of_unredacted
from votes.importing.uploads import left_out, under_known_digest, uploads_of

KEPT_FOR = timedelta(days=1)
TRIES_TO_ERASE = 5


def run_preview(run: Run) -> str:
    options = options_of(run.job)
    found, readings = _read(run)
    result = StoredPreview(files=[], similar=[])
    result.prompts = sum(map(_prompts_in, readings.values()))
    result.has_votes = any(each.votes for each in readings.values())
    try:
        ready = prepared(list(readings.values()), options)
    except FileError as error:
        result.refusal = str(error)
    else:
        readings = dict(zip(readings, ready.readings, strict=True))
        result.logged, result.personal_data = ready.logged, ready.personal_data
        result.refusal = refusal_of_unredacted(run.job.arena, ready.before_redaction)
    result.files = [
        described(run.job, upload, each, readings.get(upload)) for upload, each in found.items()
    ]
    _leave_out_empty(result.files)
    names = list(run.job.arena.contestants.values_list("name", flat=True))
    names += (name for each in readings.values() for name in models_in(each))
    result.similar = similar_names(map(plain_name, names))[:20]
    # A file with a problem may hold what the others need.
    if not (result.refusal or any(file.problem for file in result.files)):
        result.refusal, result.warnings, result.known_prompts = check(run, list(readings.values()))
    result.refusal = options.storable(result.refusal)
    run.finish(Job.State.DONE, result.refusal, result=result.model_dump(mode="json"))
    return ""


def _read(run: Run) -> tuple[dict[int, Preview], dict[int, Reading]]:
    """Both by the upload's id. A file with a problem has no reading."""
    previews, readings = {}, {}
    for upload in uploads_of(run.job):
        run.progress(f"Reading {upload.name}")
        found = preview(upload.name, zlib.decompress(upload.compressed), **upload.choices)
        previews[upload.pk] = replace(found, reading=None)
        if found.reading:
            readings[upload.pk] = under_known_digest(run.job, upload, found.reading)
    return previews, readings


def _prompts_in(reading: Reading) -> int:
    return max(len(reading.prompts), len(set(map(prompt_key, reading.answers))))


def _leave_out_empty(files: list[FilePreview]) -> None:
    if all(file.is_empty for file in files):
        return
    for file in files:
        if file.is_empty:
            file.notes, file.problem, file.tables = [left_out(file.problem)], "", []


@transaction.atomic
def check_again(
    job: Job, found: StoredPreview, posted: Mapping[str, Any], options: Options
) -> bool:
    """Read the files again if anything else was chosen for them."""
    is_changed = options != options_of(job)
    if is_changed:
        Job.objects.filter(pk=job.pk, kind=Job.Kind.PREVIEW).update(arguments=options.model_dump())
    for file in found.files:
        upload = job.uploads.defer("compressed").get(pk=file.upload)
        if changes := changed_choices(file, upload.choices, posted):
            job.uploads.filter(pk=upload.pk).update(**changes)
            is_changed = True
    if is_changed:
        read_again(job)
    return is_changed


def read_again(job: Job) -> None:
    Job.objects.filter(pk=job.pk, kind=Job.Kind.PREVIEW).update(
        state=Job.State.QUEUED, attempts=0, created_at=timezone.now()
    )
    job.refresh_from_db()
    send(job)


@transaction.atomic
def confirm(job: Job, found: StoredPreview, *, skip_bad_rows: bool) -> None:
    """The preview becomes the import, and keeps its files."""
    if any(file.problem for file in found.files):
        raise UserError(
            "A file was not understood. Say what its columns are, or discard the upload."
        )
    if any(file.bad_row_count for file in found.files) and not skip_bad_rows:
        raise UserError(
            "There are bad rows. Mend the file, or choose to import only the good ones."
        )
    options = options_of(job).model_copy(update={"skip_bad_rows": skip_bad_rows})
    job.title = options.storable(job.title)
    Job.objects.filter(pk=job.pk, kind=Job.Kind.PREVIEW).update(
        kind=Job.Kind.IMPORT,
        title=job.title,
        state=Job.State.QUEUED,
        attempts=0,
        arguments=options.model_dump(),
        result={},
        created_at=timezone.now(),
    )
    send(job)


def discard(job: Job) -> None:
    _erase(Job.objects.filter(pk=job.pk))


def abandoned() -> QuerySet[Job]:
    return Job.objects.filter(kind=Job.Kind.PREVIEW, created_at__lt=timezone.now() - KEPT_FOR)


def forget_abandoned() -> None:
    _erase(abandoned())


def _erase(jobs: QuerySet[Job]) -> None:
    deleted, _ = jobs.filter(kind=Job.Kind.PREVIEW).delete()
    if deleted:
        empty_write_ahead_log(TRIES_TO_ERASE)
