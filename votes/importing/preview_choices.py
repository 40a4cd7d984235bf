"""What an admin can say on the preview: a file's columns, its winners and its encoding."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from arena.files.cells.winners import CHOICES
from arena.files.columns.layouts import ANSWER_BY, EVERY_LAYOUT
from arena.files.columns.mapping import checked_mapping
from arena.files.errors import FileError
from arena.files.formats.choosing import TEXT_FORMATS
from arena.files.formats.encodings import COMMON_ENCODINGS
from votes.importing.stored_previews import FilePreview

Posted = Mapping[str, Any]
WINNER_LABELS = {
    "": "Not said",
    "model_a": "model_a won",
    "model_b": "model_b won",
    "tie": "Tie",
    "both_bad": "Both bad",
    "skip": "No vote",
}
ENCODING_LABELS = {"": "Automatic", **COMMON_ENCODINGS}


class FileForm(NamedTuple):
    file: FilePreview
    columns: list[dict[str, Any]]
    winners: list[dict[str, Any]]
    encoding: dict[str, Any] | None


def form_of(file: FilePreview, posted: Posted) -> FileForm:
    """A file's fields. What was posted stands in for what is stored."""
    columns, winners = columns_of(file, posted), winners_of(file, posted)
    return FileForm(file, columns, winners, encoding_of(file, posted))


def winners_of(file: FilePreview, posted: Posted) -> list[dict[str, Any]]:
    """Each winner that only the admin can give a meaning, with its form field."""
    winners = []
    for number, (written, meaning) in enumerate(file.winners):
        field = f"winner-{file.upload}-{number}"
        chosen = posted.get(field, meaning)
        winners.append(
            {"written": written, "field": field, "chosen": chosen if chosen in CHOICES else ""}
        )
    return winners


def encoding_of(file: FilePreview, posted: Posted) -> dict[str, Any] | None:
    """The form field, unless the file's format has no encoding to choose."""
    if file.format and file.format not in TEXT_FORMATS:
        return None
    field = f"encoding-{file.upload}"
    chosen = posted.get(field, file.encoding)
    remarks = [file.problem, *file.notes]
    return {
        "field": field,
        "chosen": chosen if chosen in ENCODING_LABELS else file.encoding,
        "is_in_doubt": any("--encoding" in remark for remark in remarks),
    }


def changed_choices(file: FilePreview, stored: Mapping[str, Any], posted: Posted) -> dict[str, Any]:
    """The upload's choices that the form alters, with their new values."""
    changes: dict[str, Any] = {}
    try:
        remapped = _remapped(columns_of(file, {}), posted)
    except FileError as slip:
        raise FileError.about(file.name, str(slip)) from None
    if remapped:
        changes["mapping"] = _kept(stored["mapping"], remapped) | remapped
    said = stored["winners"] | {it["written"]: it["chosen"] for it in winners_of(file, posted)}
    winners = {written: meaning for written, meaning in said.items() if meaning}
    if winners != stored["winners"]:
        changes["winners"] = winners
    encoding = encoding_of(file, posted)
    if encoding and encoding["chosen"] != stored["encoding"]:
        changes["encoding"] = encoding["chosen"]
    return changes


def _kept(mapping: Mapping[str, str], change: Mapping[str, str]) -> dict[str, str]:
    """What a change leaves standing of an earlier mapping."""
    rewide = any(ours.startswith("answer") for ours in change)
    return {
        ours: theirs
        for ours, theirs in mapping.items()
        if not (theirs and theirs in change.values())
        and not (rewide and ours.startswith(ANSWER_BY))
    }


def columns_of(file: FilePreview, posted: Posted) -> list[dict[str, Any]]:
    """Each of a file's columns, with the form field and the choices for its meaning.

    In a file that was not understood, the likely meanings are chosen, for the admin to confirm.
    """
    columns = []
    for table in file.tables:
        columns += [asdict(column) | {"part": table.part} for column in table.columns]
    claimed: dict[str, str] = {}  # a heading means the same on every sheet
    for number, column in enumerate(columns):
        chosen, likely, heading = column["used_as"], column["suggestion"], column["heading"]
        if file.problem and not chosen and claimed.setdefault(likely, heading) == heading:
            chosen = likely
        field = f"column-{file.upload}-{number}"
        column |= {"field": field, "chosen": posted.get(field, chosen), "choices": _choices(column)}
    return columns


def _choices(column: Mapping[str, Any]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Groups of values and labels. A column is under the first kind of file that has it."""
    used_as = column["used_as"]
    wide = used_as if used_as.startswith(ANSWER_BY) else ANSWER_BY + column["heading"]
    groups, seen = [], {"", wide}
    for layout in EVERY_LAYOUT:
        groups.append((layout.title, [(it, it) for it in layout.columns if it not in seen]))
        seen.update(layout.columns)
    own = [(wide, "This model's answers"), *([(used_as, used_as)] if used_as not in seen else [])]
    return [("", [("", "Not used"), *own]), *groups]


def _remapped(columns: list[dict[str, Any]], chosen: Posted) -> dict[str, str]:
    """Only what the admin changed, so that the reader still recognises the rest by itself."""
    meant = [(each, chosen.get(each["field"], each["used_as"])) for each in columns]
    changed = [(each, ours) for each, ours in meant if ours != each["used_as"]]
    mapping = {each["used_as"].partition(":")[0]: "" for each, _ in changed if each["used_as"]}
    if any(ANSWER_BY in each["used_as"] + ours for each, ours in changed):
        # Naming one model's column turns off the guessing of the others.
        wide = [(each, ours) for each, ours in meant if ours.startswith(ANSWER_BY)]
        changed += wide
        if wide:
            mapping.pop("answer", None)
    return mapping | checked_mapping((ours, each["heading"]) for each, ours in changed if ours)
