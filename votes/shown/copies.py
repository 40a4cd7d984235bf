"""An answer's masked text and HTML, in one stored copy that serves every language.

Two phrases in an answer depend on the reader's language: the mask, and the label of a preview's
source. A copy holds their places with noncharacters, which Unicode sets aside for such uses.
"""

import hashlib
import platform
import re
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from django.db.models import Q
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

import arena.text
from arena.text.masking import MASK, Masker
from arena.text.reasoning import strip_reasoning

# The renderer uses the three before these.
_MASK_PLACE, _LABEL_PLACE, _BETWEEN_TURNS = "\ufdd3", "\ufdd4", "\ufdd5"
# A database's text cannot hold the first two kinds.
_UNSTORABLE = re.compile(f"[\0\ud800-\udfff{_MASK_PLACE}{_LABEL_PLACE}{_BETWEEN_TURNS}]")
# Of stored copies. An empty one says nothing about its answer.
HAS_NO_MASK = ~Q(text="") & ~Q(text__contains=_MASK_PLACE)
_LIBRARIES = ("latex2mathml", "markdown-it-py", "nh3", "pygments")


class ShownTurn(NamedTuple):
    text: str
    html: str = ""
    """Empty if the page has to render the text itself."""


@cache
def code_stamp() -> str:
    """Changes with any code that goes into a copy, so nobody has to remember to raise a number."""
    digest = hashlib.blake2b(digest_size=16)
    for source in (Path(__file__), *sorted(Path(arena.text.__file__).parent.rglob("*.py"))):
        digest.update(source.read_bytes())
    digest.update(" ".join([platform.python_version(), *map(version, _LIBRARIES)]).encode())
    return digest.hexdigest()


def masked(masker: Masker, asked: Sequence[str], turns: Sequence[str], mask: str) -> list[str]:
    visible = [strip_reasoning(turn) for turn in turns]
    return [turn.text for turn in masker.mask_conversation(asked, visible, mask=mask)]


def text_to_store(masker: Masker, asked: Sequence[str], turns: Sequence[str]) -> str:
    """Empty for the odd answer that a copy could not hold exactly."""
    if any(map(_UNSTORABLE.search, turns)):
        return ""
    return _BETWEEN_TURNS.join(masked(masker, asked, turns, _MASK_PLACE))


def html_to_store(text: str) -> str:
    # Imported here, as it is large and a process may never need it.
    from arena.text.rendering import render_answer

    turns = text.split(_BETWEEN_TURNS)
    return _BETWEEN_TURNS.join(render_answer(turn, _MASK_PLACE, _LABEL_PLACE) for turn in turns)


def in_readers_language(text: str, html: str) -> list[ShownTurn]:
    mask = gettext(MASK)
    texts = text.replace(_MASK_PLACE, mask).split(_BETWEEN_TURNS)
    if mask in text:
        # The writer's own "[hidden]" must look like a mask too, or it would tell which are real.
        return [ShownTurn(each) for each in texts]
    html = html.replace(_MASK_PLACE, escape(mask))
    if _LABEL_PLACE in html:
        from arena.text.rendering import SOURCE_LABEL

        html = html.replace(_LABEL_PLACE, escape(gettext(SOURCE_LABEL)))
    return list(map(ShownTurn, texts, map(mark_safe, html.split(_BETWEEN_TURNS))))
