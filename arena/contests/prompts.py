"""Prompts that an admin types, edits and retires."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from arena.accounts import audit
from arena.contests.attachments import storing
from arena.contests.exporting import exported_id
from arena.contests.labels import LABELS, record
from arena.contests.lifecycle import refuse_if_texts_erased
from arena.contests.models import Arena, Prompt, fingerprint
from arena.contests.prompt_limits import check_task
from arena.errors import UserError
from arena.files.attachments.reading import AttachmentFile
from arena.files.limits import MAX_ATTACHMENTS
from arena.groups.limits import hidden_from, limited_categories, would_open
from arena.jobs.models import Job
from arena.text.prompt_context import NO_CONTEXT, Context

# Every entry of the log that holds a prompt's `opening_words`, which are its first group.
QUOTED_IN_LOG = re.compile(
    r"(?:(?:Added|Edited|Retired|Put) the prompt|Approved the task|"
    r"(?:Withheld|Let voters see) an answer to) (“.*”)",
    re.DOTALL,
)


def _refuse_repeat(arena: Arena, turns: Sequence[str], context: Context) -> None:
    if arena.prompts.in_use().filter(fingerprint=fingerprint(turns, context)).exists():
        raise UserError("The arena already has this prompt.")


def _refuse_erased(prompt: Prompt) -> None:
    if prompt.is_erased:
        raise UserError("This prompt has been erased, so it cannot be changed.")


def _with_files(
    arena: Arena, context: Context, added: Sequence[AttachmentFile], removed: Collection[str] = ()
) -> Context:
    """Stores the added files. One that is both removed and added keeps its place."""
    new = {each.digest: each for each in storing.store(arena.pk, added)}
    going = set(removed) - new.keys()
    kept = {each.digest: each for each in context.attachments if each.digest not in going}
    attachments = tuple((kept | new).values())
    if new and len(attachments) > MAX_ATTACHMENTS:
        raise UserError(
            f"That makes {len(attachments)} files, and a prompt may carry {MAX_ATTACHMENTS}."
        )
    return context._replace(attachments=attachments)


@transaction.atomic
def add_prompt(
    arena: Arena,
    turns: Sequence[str],
    context: Context = NO_CONTEXT,
    files: Sequence[AttachmentFile] = (),
    **labels: object,
) -> Prompt:
    """`files` are stored, and join any that the context has."""
    check_task(turns, context, labels)
    arena.lock()  # or both halves of a double click would find the prompt new
    refuse_if_texts_erased(arena)
    context = _with_files(arena, context, files)
    _refuse_repeat(arena, turns, context)
    prompt = Prompt(arena=arena, **labels)
    prompt.set_task(turns, context)
    prompt.save()
    return prompt


def is_frozen(prompt: Prompt) -> bool:
    """Whether answers or votes depend on its text, or may be on their way."""
    if not prompt.turns:
        return False
    is_fetching = prompt.status == Prompt.Status.ACTIVE and _is_running(
        prompt, *Job.FETCHING_ANSWERS
    )
    return is_fetching or prompt.answers.exists() or prompt.votes.exists()


def _is_running(prompt: Prompt, *kinds: Job.Kind) -> bool:
    return prompt.arena.jobs.filter(kind__in=kinds, state__in=Job.UNFINISHED).exists()


def latest_wording(prompt: Prompt) -> Prompt:
    """The prompt that edits have put in this one's place, or else itself."""
    while successor := Prompt.objects.filter(pk=prompt.replaced_by_id or 0).first():
        prompt = successor
    return prompt


@transaction.atomic
def apply_changes(
    seen: Prompt,
    changes: Mapping[str, Any],
    added: Sequence[AttachmentFile] = (),
    removed: Collection[str] = (),
    *,
    may_open: bool = False,
) -> Prompt:
    """Change these fields and files (by digest) alone, of a prompt that was read before the lock.

    Returns what `edit_prompt` does.
    """
    seen.arena.lock()
    prompt = seen.arena.prompts.filter(pk=seen.pk).first()
    if prompt is None:
        raise UserError("This prompt has just been removed from the arena.")
    if any(getattr(prompt, name) != getattr(seen, name) for name in ("replaced_by_id", *changes)):
        raise UserError("Someone else saved this prompt at the same moment. Save again.")
    held = [each.digest for each in prompt.attached]
    context = _with_files(seen.arena, context_with(prompt.context, changes), added, removed)
    turns = changes.get("turns", prompt.turns)
    saved = edit_prompt(prompt, turns, context, may_open=may_open, **labels_in(changes))
    storing.forget(seen.arena.pk, set(held).intersection(removed))
    return saved


def context_with(context: Context, fields: Mapping[str, Any]) -> Context:
    return context._replace(**{name: fields[name] for name in Context._fields if name in fields})


def labels_in(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in LABELS if name in fields}


@transaction.atomic
def edit_prompt(
    prompt: Prompt,
    turns: Sequence[str],
    context: Context | None = None,
    *,
    may_open: bool = False,
    **labels: object,
) -> Prompt:
    """Returns the prompt that has the new task: another one, if the old task is frozen.

    With no context given, it keeps the one that it has. `may_open` lets it leave a category that is
    limited to a group.
    """
    prompt.arena.revise()  # which also locks it
    prompt.refresh_from_db()
    _refuse_erased(prompt)
    if context is None:
        context = prompt.context
    if context and not turns:
        raise UserError("Give the prompt's text too.")
    if fingerprint(turns, context) != prompt.fingerprint:
        prompt = latest_wording(prompt)  # the form may be from before an earlier edit
    changes = {name: value for name, value in labels.items() if value != getattr(prompt, name)}
    if "category" in changes:
        _check_may_move(prompt, str(changes["category"]), may_open)
    if fingerprint(turns, context) != prompt.fingerprint:
        check_task(turns, context, {name: getattr(prompt, name) for name in LABELS} | labels)
        _check_may_reword(prompt, turns, context)
        if is_frozen(prompt):
            return _replace(prompt, turns, context, changes)
        prompt.set_task(turns, context)
    elif not changes:
        return prompt
    record({prompt.pk: {name: changes[name] for name in LABELS if name in changes}})
    for name, value in changes.items():
        setattr(prompt, name, value)
    prompt.edited_at = timezone.now()
    prompt.save()
    return prompt


def _check_may_move(prompt: Prompt, category: str, may_open: bool) -> None:
    if not would_open(limited_categories(prompt.arena), prompt.category, category):
        return
    if not may_open:
        raise UserError(
            f"“{prompt.category}” is limited to a group, and others could read this prompt under "
            "the new category. To allow that, tick the box below the category."
        )
    which = exported_id(prompt.pk, prompt.key)
    audit.note(prompt.arena, f"Took {which} out of the limited category “{prompt.category}”.")


def _check_may_reword(prompt: Prompt, turns: Sequence[str], context: Context) -> None:
    if prompt.status == Prompt.Status.LIVE:
        raise UserError("Add this prompt to the arena's set before you change its text.")
    if _is_running(prompt, Job.Kind.IMPORT):  # it may be adding answers to the old text
        raise UserError("An import is running. Change the text once it has finished.")
    if prompt.status == Prompt.Status.ACTIVE:
        _refuse_repeat(prompt.arena, turns, context)


def _replace(
    old: Prompt, turns: Sequence[str], context: Context, changes: dict[str, object]
) -> Prompt:
    """The new wording of a retired prompt is retired too."""
    labels = {name: getattr(old, name) for name in LABELS} | changes
    new = Prompt(arena=old.arena, status=old.status, **labels)
    new.set_task(turns, context)
    new.save()
    old.status, old.replaced_by = Prompt.Status.RETIRED, new
    old.save(update_fields=["status", "replaced_by"])
    return new


@transaction.atomic
def set_status(prompt: Prompt, status: Prompt.Status) -> None:
    """A retired prompt is no longer dealt or answered. Its votes still count."""
    prompt.arena.revise()  # which also locks it
    prompt.refresh_from_db()
    _refuse_erased(prompt)
    if status == Prompt.Status.ACTIVE and prompt.status != status:
        twins = prompt.arena.prompts.in_use().filter(fingerprint=prompt.fingerprint)
        key = prompt.key if prompt.status == Prompt.Status.RETIRED else ""
        if repeats_one_in_use(key, list(twins.values_list("key", flat=True))):
            raise UserError("The arena already has this prompt.")
        _check_stays_limited(prompt)
        prompt.replaced_by = None
    prompt.status = status
    prompt.save(update_fields=["status", "replaced_by"])


def _check_stays_limited(restored: Prompt) -> None:
    """An earlier wording is limited only as long as it stands replaced."""
    if restored.pk in hidden_from(None, restored.arena).earlier_wordings:
        raise UserError(
            "A later wording of this prompt is limited to a group, and restoring this one would "
            "let everyone read it. Give it the same category first."
        )


def repeats_one_in_use(key: str, keys_of_twins: Collection[str]) -> bool:
    """Twins have the same task. A file may give one task several ids, and those are no repeats."""
    return "" in keys_of_twins if key else bool(keys_of_twins)


def opening_words(prompt: Prompt) -> str:
    return f"“{Truncator(prompt).chars(60)}”"
