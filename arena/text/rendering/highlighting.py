"""Highlight a block of code with the classes that static/code.css colours."""

import re
import time
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, Error, Text, _TokenType

# A deadline cannot interrupt one runaway pattern, so only well-worn lexers are used.
_LANGUAGES = frozenset(
    """bash batch c console cpp csharp css dart diff docker elixir go graphql haskell hcl html http
    ini java javascript json jsx julia kotlin latex lua make markdown matlab mysql nginx perl php
    postgresql powershell protobuf pycon python r ruby rust scala scss sql swift toml tsql tsx
    typescript vb.net xml yaml""".split()  # noqa: SIM905
)

# Lexers backtrack on text that is not really code. What exceeds a limit is shown uncoloured.
_MAX_LENGTH = 30_000
_AWKWARD = re.compile(r"^.{400}|\s{120}", re.M)
_SECONDS_PER_CHARACTER = 30e-6  # About ten times what real code takes.
_SECONDS_OF_GRACE = 0.05
# A lexer compiles those of the languages inside its own only when it first meets them.
_WITH_OTHER_LANGUAGES = "$ a\n>>> a\n<style>a {}</style><script>a</script>\n"


def highlight(code: str, language: str) -> str:
    """Return escaped HTML. A missing language is not guessed, since guesses are often wrong."""
    language = language.lower()
    if language not in _aliases() or len(code) > _MAX_LENGTH or _AWKWARD.search(code):
        return escape(code)
    # Twice, since collecting garbage can use up the time, and the result may be stored.
    pieces = _classify(code, _lexer(language)) or _classify(code, _lexer(language))
    if pieces is None:
        return escape(code)
    return "".join(
        _span(css_class, "".join(text for _, text in run))
        for css_class, run in groupby(pieces, key=lambda piece: piece[0])
    )


@cache
def _aliases() -> frozenset[str]:
    """Every name of the highlighted languages, such as "py" and "python3"."""
    lexers = (aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return frozenset(alias for aliases in lexers if _LANGUAGES & set(aliases) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    # Snippets of PHP usually lack the opening "<?php".
    lexer = get_lexer_by_name(language, stripnl=False, ensurenl=False, startinline=True)
    list(lexer.get_tokens(_WITH_OTHER_LANGUAGES))
    return lexer


def _classify(code: str, lexer: Lexer) -> list[tuple[str, str]] | None:
    deadline = time.thread_time() + _SECONDS_OF_GRACE + _SECONDS_PER_CHARACTER * len(code)
    pieces = []
    for kind, text in lexer.get_tokens(code):
        if time.thread_time() > deadline:
            return None
        pieces.append((_css_class(kind), text))
    # A few lexers drop or rewrite text, and voters must see the code as it was written.
    return pieces if "".join(text for _, text in pieces) == code else None


def _css_class(kind: _TokenType) -> str:
    if kind[:1] in (Text, Error):
        return ""
    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    return STANDARD_TYPES[kind]


def _span(css_class: str, text: str) -> str:
    return f'<span class="{css_class}">{escape(text)}</span>' if css_class else escape(text)
