"""A template that is rendered once, with holes for the values that differ each time."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from django.utils.html import conditional_escape

StandIns = Mapping[str, str]
"""Gives a hole's name the text to render in its place: a random id, which no user can type."""


class Stencil(NamedTuple):
    pieces: tuple[str, ...]
    """HTML and the name of a hole, in turn."""

    @classmethod
    def cut(cls, render: Callable[[StandIns], str]) -> "Stencil":
        """The template may print a stand-in or put it in an address, but must not look into it."""
        stand_ins: StandIns = defaultdict(lambda: str(uuid.uuid4()))
        html = render(stand_ins)
        names = {stand_in: name for name, stand_in in stand_ins.items()}
        pieces = re.split(f"({'|'.join(names)})", html)
        pieces[1::2] = [names[each] for each in pieces[1::2]]
        return cls(tuple(pieces))

    def filled(self, values: Mapping[str, object]) -> str:
        """Values are escaped as a template would."""
        pieces = list(self.pieces)
        pieces[1::2] = [conditional_escape(str(values[name])) for name in pieces[1::2]]
        return "".join(pieces)
