"""A template that is rendered once, with holes for the values that differ each time."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from django.utils.html import conditional_escape

StandIns = Mapping[str, str]
"""Gives a hole's name the text to render in its place: a random id, which no user can type."""

# A stand-in ends in the number of its hole.
_DIGITS = 6


class Stencil(NamedTuple):
    pieces: tuple[str, ...]
    """HTML and the name of a hole, in turn."""

    @classmethod
    def cut(cls, render: Callable[[StandIns], str]) -> "Stencil":
        """The template may print a stand-in or put it in an address, but must not look into it."""
        mark = str(uuid.uuid4())[:-_DIGITS]
        stand_ins: dict[str, str] = defaultdict(lambda: f"{mark}{len(stand_ins):0{_DIGITS}}")
        first, *others = render(stand_ins).split(mark)
        names, pieces = list(stand_ins), [first]
        for piece in others:
            pieces += names[int(piece[:_DIGITS])], piece[_DIGITS:]
        return cls(tuple(pieces))

    def filled(self, values: Mapping[str, object]) -> str:
        """Values are escaped as a template would."""
        pieces = list(self.pieces)
        pieces[1::2] = [conditional_escape(str(values[name])) for name in pieces[1::2]]
        return "".join(pieces)
