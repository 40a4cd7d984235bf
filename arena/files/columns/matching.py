"""How a table's kind is told from its columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from arena.files.columns import layouts
from arena.files.columns.assignment import Assignment
from arena.files.columns.beside_scores import assign_own_columns, layout_beside_scores
from arena.files.columns.chat_columns import find_chat_column, find_logged_answers, read_chats
from arena.files.columns.context_columns import find_context, release_context, settle_context
from arena.files.columns.layouts import ANSWER_BY, CONTEXT, LABELS, LAYOUTS, Layout, letters
from arena.files.columns.message_rows import gather_message_rows
from arena.files.columns.prompt_headings import assign_prompt_column
from arena.files.columns.suggestions import suggestion, usual_meaning
from arena.files.columns.wide import assign_model_columns, is_named_like_model
from arena.files.errors import FileError, quoted
from arena.files.table import Column, is_filled
from arena.files.tools.tables import adapt_known_tool
from arena.wording import listed

HEADINGS_LISTED = 12
_WHOLE_NUMBER = re.compile(r"\s*\d{1,18}(?:[.,]00?)?\s*")


def match_layout(assignment: Assignment, *, as_first_release: bool = False) -> Layout:
    """Settle the assignment on one layout, or say what it lacks."""
    if not model_columns(assignment):
        adapt_known_tool(assignment, as_first_release=as_first_release)
    if not as_first_release:
        gather_message_rows(assignment)
        find_context(assignment)
        find_chat_column(assignment)
        assign_prompt_column(assignment)
    else:
        release_context(assignment)
    has_chats = not as_first_release and read_chats(assignment)
    if has_chats and _holds_only_chats(assignment):
        layout = layouts.CHATS
        find_logged_answers(assignment)
    else:
        layout = _choose(assignment)
    for ours in list(assignment.cells):
        if ours not in layout.columns and not ours.startswith(ANSWER_BY):
            assignment.release(ours)
    _release_another_status(assignment)
    if layout in (layouts.ANSWERS, layouts.VOTES):
        _take_numbers_for_ids(assignment)
    settle_context(assignment, layout)
    assignment.refuse_doubled_columns()
    if layout in (layouts.ANSWERS, layouts.VOTES):
        _release_labels_of_other_things(assignment)
        _doubt_numbers_as_models(assignment)
    if ignored := [it for it in assignment.unused if is_worth_showing(it)]:
        assignment.notes.append(f"Ignored columns: {_listed(ignored)}.")
        assignment.notes += _hints(ignored, assignment.worth_suggesting(layout.columns))
    return layout


def model_columns(assignment: Assignment) -> list[str]:
    return [ours for ours in assignment.cells if ours.startswith(ANSWER_BY)]


def is_worth_showing(column: Column) -> bool:
    return bool(column.heading.strip()) or any(map(is_filled, column.cells))


def _choose(assignment: Assignment) -> Layout:
    names = assignment.cells
    meant = [layout for layout in LAYOUTS if any(name in names for name in layout.telltale)]
    if model_columns(assignment):
        layout = layouts.WIDE_ANSWERS
    elif beside_scores := layout_beside_scores(assignment):
        layout = beside_scores
        assign_own_columns(assignment, layout)
    elif _holds_scores(names):
        layout = layouts.SCORES
    elif meant and meant[0] is not layouts.PROMPTS:
        layout = meant[0]
    elif (meant or "prompt_id" in names) and _is_wide(assignment):
        layout = layouts.WIDE_ANSWERS
    elif meant:
        layout = layouts.PROMPTS
    else:
        raise _unknown_kind(assignment)
    if "winner" in names and layout is layouts.PAIR_COUNTS:
        raise FileError.about(
            assignment.table.place,
            "there is a winner column, for single votes, and also counts of wins. Keep one.",
        )
    if missing := [name for name in layout.required if name not in names]:
        raise _lacking(assignment, layout, missing, listed(missing))
    if layout.kind is layouts.ANSWERS.kind and "prompt" not in names and "prompt_id" not in names:
        raise _lacking(assignment, layout, ["prompt", "prompt_id"], "prompt or prompt_id")
    return layout


def _holds_only_chats(assignment: Assignment) -> bool:
    """A log has many columns of text, so there only a model's name heads a model's answers."""
    names = assignment.cells
    # A mapped answer with no model is the log's. Under its own heading it may be the right one.
    has_answers = "answer" in names and ("model" in names or "answer" not in assignment.mapped)
    if (
        has_answers
        or model_columns(assignment)
        or any(it in names for it in layouts.VOTES.telltale)
    ):
        return False
    return "model" in names or not any(map(is_named_like_model, assignment.unused))


def _holds_scores(names: Collection[str]) -> bool:
    signs = {name for layout in LAYOUTS for name in layout.telltale if name in names} - {"model"}
    if all(name in names for name in layouts.SCORES.required):
        return signs <= {"prompt"}
    return not signs and "prompt_id" not in names and ("benchmark" in names or "score" in names)


def _is_wide(assignment: Assignment) -> bool:
    if "answer" in assignment.mapped or assignment.table.tool:
        return False
    if "prompt" in assignment.cells:
        _refuse_misspelt_answers_or_votes(assignment)
    elif any(suggestion(it.heading, ["prompt", "model", "answer"]) for it in assignment.unused):
        return False
    assign_model_columns(assignment)
    if models := [quoted(name.removeprefix(ANSWER_BY)) for name in model_columns(assignment)]:
        assignment.notes.append(
            f"Took {listed(models, HEADINGS_LISTED)} for models, with their answers below them. "
            "If the file holds only prompts, map answer to nothing."
        )
    return bool(models)


def _refuse_misspelt_answers_or_votes(assignment: Assignment) -> None:
    # "Model X" and "answer 2" are no misspellings: they head a model's column.
    doubtful = [
        column
        for column in assignment.unused
        if usual_meaning(column.heading)
        or not letters(column.heading).startswith(("model", "answer"))
    ]
    if hints := _hints(doubtful, layouts.ANSWERS.required + layouts.VOTES.required):
        raise FileError.about(
            assignment.table.place,
            f"this may hold more than prompts. {' '.join(hints)} "
            "If you meant only the prompts, remove the other columns or map answer to nothing.",
        )


def _take_numbers_for_ids(assignment: Assignment) -> None:
    if "prompt" in assignment.mapped or not assignment.is_open("prompt_id"):
        return
    if _holds_only_numbers(assignment, "prompt"):
        assignment.offer("prompt_id", assignment.release("prompt"))
        assignment.notes.append("The prompt column holds only numbers, and was read as prompt_id.")


def _doubt_numbers_as_models(assignment: Assignment) -> None:
    """They may be ids, and would then be other models than those that the votes name."""
    if "model" not in assignment.mapped and _holds_only_numbers(assignment, "model"):
        assignment.notes.append(
            "The model column holds only numbers. If another column has the names, map it to model."
        )


def _holds_only_numbers(assignment: Assignment, ours: str) -> bool:
    filled = list(filter(is_filled, set(assignment.cells.get(ours, ()))))
    return bool(filled) and all(
        isinstance(it, str) and _WHOLE_NUMBER.fullmatch(it) for it in filled
    )


def _release_another_status(assignment: Assignment) -> None:
    """Many sheets have a status column of their own, such as "draft" or "approved"."""
    for cell in filter(is_filled, set(assignment.cells.get("status", ()))):
        if not isinstance(cell, str) or cell.strip().casefold() not in layouts.STATUSES:
            assignment.release("status")
            return


def _release_labels_of_other_things(assignment: Assignment) -> None:
    """A `family` that varies within one prompt is the model's, and `tags` are then the vote's."""
    cells = assignment.cells
    keys = [cells[name] for name in ("prompt_id", "prompt", *CONTEXT) if name in cells]
    for label in (name for name in LABELS if name in cells):
        seen: dict[object, object] = {}
        if not keys or any(
            is_filled(cell) and _differ(seen.setdefault(prompt, cell), cell)
            for prompt, cell in zip(zip(*keys, strict=True), cells[label], strict=True)
        ):
            assignment.release(label)


def _differ(one: object, other: object) -> bool:
    return one != other and _loosely(one) != _loosely(other)


def _loosely(cell: object) -> str:
    """A label that was typed in another case or width, or with stray spaces, is the same label."""
    return " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())


def _lacking(assignment: Assignment, layout: Layout, missing: list[str], wanted: str) -> FileError:
    sentences = [
        f"this looks like a file of {layout.title}, but it lacks {wanted}.",
        f"Its columns are {_listed(assignment.table.columns)}.",
        *(_hints(assignment.unused, missing) or ["Add what is missing, or map a column to it."]),
    ]
    if missing == ["model"] and layout is layouts.ANSWERS:
        sentences.append("If these are prompts with their right answers, name answer as expected.")
    if layout is layouts.VOTES and "prompt" in assignment.cells:
        sentences.append(f"If each model has a column of answers, map each to {ANSWER_BY}MODEL.")
    present = set(assignment.cells) & {*layouts.ANSWERS.required, "prompt", "prompt_id"}
    if present == {"model"} and layout not in layouts.BESIDE_SCORES:
        sentences.append("Benchmark scores need a row each, with model, benchmark and score.")
    if assignment.find("perplexity"):
        sentences.append("Give perplexity as bits_per_byte: figures per token do not compare.")
    return FileError.about(assignment.table.place, " ".join(sentences))


def _unknown_kind(assignment: Assignment) -> FileError:
    needs = "; ".join(f"{it.title} need {', '.join(it.required)}" for it in reversed(LAYOUTS))
    required = [name for layout in LAYOUTS for name in layout.required]
    sentences = [
        "the columns do not say what this file holds.",
        f"They are {_listed(assignment.table.columns)}.",
        f"Name the columns in the first row: {needs}.",
        *_hints(assignment.unused, required),
    ]
    return FileError.about(assignment.table.place, " ".join(sentences))


def _hints(columns: Iterable[Column], wanted: Collection[str]) -> list[str]:
    """A sentence for each unknown column that seems to be one of the wanted ones."""
    meanings = ((column.heading, suggestion(column.heading, wanted)) for column in columns)
    return [
        f"If {quoted(heading)} means {ours}, rename it or map it."
        for heading, ours in meanings
        if ours
    ][:HEADINGS_LISTED]


def _listed(columns: list[Column]) -> str:
    shown = ", ".join(quoted(column.heading) for column in columns[:HEADINGS_LISTED])
    more = len(columns) - HEADINGS_LISTED
    return f"{shown} and {more} more" if more > 0 else shown
