"""Cells to names and texts."""

import json
import re
import unicodedata

from arena.files.chats.messages import Chat
from arena.files.errors import BadValueError
from arena.files.limits import MAX_NAME_CHARS, MAX_SOURCE_CHARS, MAX_TAGS, MAX_TEXT_CHARS, MAX_TURNS
from arena.files.rows import Turns
from arena.files.table import Cell, Unusable

# What spreadsheets, pandas and R write where there is no value.
NO_VALUE = frozenset({"", "-", "n/a", "#n/a", "na", "<na>", "nan", "nat", "none", "null"})

_SURROGATE = re.compile("[\ud800-\udfff]")
# A name copied from a terminal may still be in its colour codes.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")
_WHOLE_WITH_POINT = re.compile(r"(-?[0-9]+)[.,]00?")


def storable(text: str) -> str:
    """The text in one canonical form, without what a database would refuse."""
    text = text.replace("\0", "")
    if text.isascii():
        return text
    # A byte-order mark inside a text is the seam of two files that were joined.
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text).replace("\ufeff", ""))


def single(cell: Cell) -> str:
    """The cell as it was written, provided that it holds one value."""
    if cell is Unusable.ABSENT:
        return ""
    if not isinstance(cell, str):
        raise BadValueError("is a list or an object. Give a single value.")
    if len(cell) > MAX_TEXT_CHARS:
        raise _too_long(len(cell), MAX_TEXT_CHARS)
    return cell


def name(cell: Cell) -> str:
    cleaned = " ".join(storable(_INVISIBLE.sub("", single(cell))).split())
    if len(cleaned) > MAX_NAME_CHARS:
        raise _too_long(len(cleaned), MAX_NAME_CHARS)
    return cleaned


def model(cell: Cell) -> str:
    if not (cleaned := name(cell)):
        raise BadValueError("is empty. Give the model's name, or remove the row.")
    return cleaned


def benchmark(cell: Cell) -> str:
    if not (cleaned := name(cell)):
        raise BadValueError("is empty. Give the benchmark's name, or remove the row.")
    return cleaned


def corpus(cell: Cell) -> str:
    if not (cleaned := name(cell)):
        raise BadValueError("is empty. Name the texts that were measured, or remove the row.")
    return cleaned


def optional_name(cell: Cell) -> str:
    cleaned = name(cell)
    return "" if cleaned.casefold() in NO_VALUE else cleaned


def citation(cell: Cell) -> str:
    """Longer than a name may be: titles and addresses run on."""
    cleaned = " ".join(text(cell).split())
    if len(cleaned) > MAX_SOURCE_CHARS:
        raise _too_long(len(cleaned), MAX_SOURCE_CHARS)
    return "" if cleaned.casefold() in NO_VALUE else cleaned


def identifier(cell: Cell) -> str:
    cleaned = name(cell)
    whole = _WHOLE_WITH_POINT.fullmatch(cleaned)
    return whole[1] if whole else cleaned


def judge(cell: Cell) -> str:
    """An LLM judge's name. Taking "no" for a name would drop a person's vote from the board."""
    cleaned = name(cell)
    if cleaned.casefold() in {"true", "false", "yes", "no", "0", "1", "human"}:
        raise BadValueError.of(
            cleaned, "Give the judging model's name, or leave it empty for a person's vote."
        )
    return "" if cleaned.casefold() in NO_VALUE else cleaned


def tags(cell: Cell) -> tuple[str, ...]:
    parts = cell if isinstance(cell, tuple) else _split_tags(single(cell).strip())
    found = tuple(dict.fromkeys(filter(None, map(name, parts))))
    if len(found) > MAX_TAGS:
        raise BadValueError(f"has {len(found):,} tags. Keep at most {MAX_TAGS}.")
    return found


def _split_tags(written: str) -> list[str]:
    if (listed := json_texts(written)) is not None:
        return list(listed)
    if written.startswith("[") and written.endswith("]"):  # A list, as pandas saves it.
        return [part.strip(" '\"") for part in written[1:-1].split(",")]
    return re.split(r"[,;\n]", written)


def json_texts(cell: Cell) -> tuple[str, ...] | None:
    """The texts of a cell that spells a JSON list of them, in which null is an empty one."""
    if not isinstance(cell, str) or not cell.lstrip().startswith("["):
        return None
    try:
        items = json.loads(cell, strict=False)
    except (ValueError, RecursionError):
        return None
    if not all(item is None or isinstance(item, str) for item in items):
        return None
    return tuple(item or "" for item in items)


def unpacked(cell: Cell) -> Cell:
    """The turns of a text in a multi_turn row."""
    if not isinstance(cell, str) or not cell.strip():
        return cell
    if (listed := json_texts(cell)) is None:
        raise BadValueError.of(cell, 'In a multi_turn row, give a list such as ["One", "Two"].')
    return listed


def yes_or_no(cell: Cell) -> bool:
    word = identifier(cell).casefold()
    if word not in {"yes", "true", "1", "no", "false", "0", ""}:
        raise BadValueError.of(word, "Use yes or no.")
    return word in {"yes", "true", "1"}


def text(cell: Cell) -> str:
    whole = storable(single(cell)).replace("\r\n", "\n").replace("\r", "\n")
    trimmed = whole.strip()
    if "\n" not in trimmed:
        return trimmed
    # In code or a nested list, the first line's indentation matters to the lines below it.
    indentation = whole[: len(whole) - len(whole.lstrip())].rpartition("\n")[2]
    return trimmed if indentation == " " else indentation + trimmed


def passages(cell: Cell) -> str:
    """A text, a list of them such as a search returns, or a message's parts."""
    if isinstance(cell, Chat) and cell.messages and not any(it.files for it in cell.messages):
        cell = tuple(said.text for said in cell.messages)
    return text("\n\n".join(cell) if isinstance(cell, tuple) else cell)


def expected(asked: Turns, given: Turns) -> str:
    """Where the file gives one for each turn, the last: that is the turn which a check reads."""
    return given[-1] if given and len(given) == len(asked) else text("\n\n".join(given))


def turns(cell: Cell) -> Turns:
    if cell is Unusable.NESTED or isinstance(cell, Chat):
        raise BadValueError("is not text. Give a string, or a list with one string for each turn.")
    if not isinstance(cell, tuple):
        return (only,) if (only := text(cell)) else ()
    if len(cell) > MAX_TURNS:
        raise BadValueError(f"has {len(cell):,} turns. Keep at most {MAX_TURNS}.")
    return tuple(map(text, cell))


def prompt(cell: Cell) -> Turns:
    found = turns(cell)
    if found == ("",):
        return ()
    if "" in found:
        raise BadValueError("has an empty turn. Fill it in or remove it.")
    return found


def required_prompt(cell: Cell) -> Turns:
    if not (found := prompt(cell)):
        raise BadValueError("is empty. Give the prompt's text, or remove the row.")
    return found


def answer(cell: Cell) -> Turns:
    if cell is Unusable.ABSENT:
        raise BadValueError('is missing. Add it; an empty answer is written as "".')
    return turns(cell) or ("",)


def _too_long(length: int, limit: int) -> BadValueError:
    return BadValueError(f"has {length:,} characters. Shorten it to the limit of {limit:,}.")
