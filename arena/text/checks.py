"""Whether an answer gives what was expected, however it is written."""

import json
import re
import unicodedata

MOST_WORDS, WORDS_IN_A_SENTENCE = 8, 4

FENCED = re.compile(r"```[\w-]*\n(.*)\n```", re.DOTALL)
# Scripts without spaces have no word ends to look for.
WORD = "[0-9a-zà-ɏа-я]"
TYPOGRAPHY = str.maketrans("‘’ʼ“”„−‐‑–", "'''\"\"\"----")
# A star between two numbers or two spaces is a product, and an underscore in a word is part of it.
EMPHASIS = re.compile(r"`|\*{2,}|(?<!\w)[*_]+(?=\S)|(?<=\S)[*_]+(?!\w)")
LIST_NUMBER = re.compile(r"^[ \t]*\d+[.)][ \t]+", re.MULTILINE)
FRACTION = re.compile(r"\\[dt]?frac\{(\w+)\}\{(\w+)\}")
THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:[,\u00a0\u2009\u202f]|\{,\})\d{3})+(?!,?\d)")
DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+(?!\.?\d)")
CURRENCY = "[$€£¥]"

CHOICES = "abcdefgh"
LETTER = re.compile(rf"(?<![\w'./-])[{CHOICES}](?![\w'/(-]|\.\w)", re.IGNORECASE)
ANNOUNCEMENT = re.compile(r"\b(?:answer|choice|option)(?: is:?|:)\s+(?:option )?[(\[]?$", re.I)
NOUN_PHRASE = re.compile(r" (?!(?:is|was|because|since|and|or)\b)\w", re.IGNORECASE)


def expectation(expected: str) -> tuple[str, str]:
    """The kind of check ("exact", "contains" or "json") and its text.

    The kind is written inside `Prompt.expected`, so that files and exports carry it.
    """
    text = expected.strip()
    if text.casefold() in ("json", "json:", "valid json"):
        return "json", ""
    kind, colon, rest = text.partition(":")
    if colon and kind.casefold() in ("exact", "contains"):
        return kind.casefold(), rest.strip()
    return "contains", text


def is_check(expected: str) -> bool:
    """A right answer need not repeat a sentence or an explanation, unless an admin says so."""
    kind, text = expectation(expected)
    if kind == "json" or text != expected.strip():
        return True
    words = len(text.split())
    is_sentence = words >= WORDS_IN_A_SENTENCE and text.endswith((".", "!", "?"))
    is_explained = any(mark in text for mark in ("\n", "; ", " ("))
    return not (words > MOST_WORDS or is_sentence or is_explained)


def passes(expected: str, answer: str) -> bool:
    kind, text = expectation(expected)
    if fenced := FENCED.fullmatch(answer.strip()):
        answer = fenced[1]
    if kind == "json":
        return _is_json(answer)
    if kind == "contains" and len(LIST_NUMBER.findall(answer)) > 1 and not LIST_NUMBER.match(text):
        answer = LIST_NUMBER.sub("", answer)  # or any five steps would contain "5"
    wanted = _plain(text).casefold().removesuffix(".")
    if kind == "contains" and len(wanted) == 1 and wanted in CHOICES:
        return _choice("\n".join(map(_plain, answer.splitlines()))) == wanted
    given = _plain(answer).casefold()
    # Only in an amount: Python 3.10 is not Python 3.1.
    if re.match(rf"-?{CURRENCY}?\d", wanted):
        wanted, given = _without_trailing_zeros(wanted), _without_trailing_zeros(given)
    if kind == "exact":
        return _is_exactly(wanted or text, given)
    return _contains(wanted or text, given)


def _plain(text: str) -> str:
    text = EMPHASIS.sub("", unicodedata.normalize("NFC", text).translate(TYPOGRAPHY))
    text = THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    text = " ".join(FRACTION.sub(r"\1/\2", text).split())
    return re.sub(r"(?<=\d) ?/ ?(?=\d)", "/", text)


def _without_trailing_zeros(text: str) -> str:
    return DECIMAL.sub(lambda number: number[0].rstrip("0").rstrip("."), text)


def _is_exactly(wanted: str, given: str) -> bool:
    currency = f"{CURRENCY}?" if wanted[:1].isdigit() else ""
    return bool(wanted and re.fullmatch(rf"{currency}{re.escape(wanted)}\.?", given))


def _contains(wanted: str, given: str) -> bool:
    """As whole words and numbers: "no" is not in "not", nor "4" in "4.5", "-4" or "1/4"."""
    before = rf"(?<!{WORD})" if re.match(WORD, wanted) else ""
    after = rf"(?!{WORD})" if re.match(WORD, wanted[-1:]) else ""
    if wanted[:1].isdigit():
        before += rf"(?<!\d[.,/:^-])(?<!(?<!\w)[-.])(?<!(?<!\w)-{CURRENCY})"
    if wanted[-1:].isdigit():
        after += r"(?![.,/:^-]\d)"
    return bool(wanted and re.search(before + re.escape(wanted) + after, given))


def _choice(answer: str) -> str:
    """The letter that it last announces as its answer, or else the first that it names."""
    letters = [each for each in LETTER.finditer(answer) if not _is_article(each)]
    announced = [each[0] for each in letters if ANNOUNCEMENT.search(_text_before(each))]
    named = [each[0] for each in letters]
    capitals = [each for each in named if each.isupper()]
    return next(iter(announced[-1:] or capitals or named), "").lower()


def _is_article(letter: re.Match[str]) -> bool:
    if letter[0] not in "aA" or not NOUN_PHRASE.match(letter.string, letter.end()):
        return False
    is_inside_sentence = re.search(r"\w $", _text_before(letter))
    return letter[0] == "a" or not is_inside_sentence


def _text_before(letter: re.Match[str]) -> str:
    return letter.string[max(letter.start() - 30, 0) : letter.start()]


def _is_json(text: str) -> bool:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    try:
        return isinstance(json.loads(text, parse_constant=refuse), dict | list)
    except (ValueError, RecursionError):
        return False
