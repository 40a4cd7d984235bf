"""Phone numbers in a text.

One with a country code is plain to see. Without a code, the country is unknown and nearly any
digits are a number somewhere, so it takes a word such as "phone" before them, or a layout that
dates, amounts and order numbers seldom have.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from arena.text.caching import brief_cache

FEWEST_DIGITS, MOST_NATIONAL_DIGITS, MOST_DIGITS = 7, 13, 15
CUE_CHARS = 40

# Where numbers begin with 0. Between them, these plans admit those of most other such countries.
_WITH_ZERO = ("GB", "DE", "FR", "NL", "IT", "AU", "IN", "JP")
# The other countries' layouts, by the number of digits in each group.
_LAYOUTS = {
    (3, 3, 4): ("US", "IT", "MX"),
    (1, 3, 3, 4): ("US",),
    (2, 4, 4): ("BR",),
    (2, 5, 4): ("BR",),
    (3, 4, 4): ("CN",),
    (5, 5): ("IN",),
    (3, 2, 2, 2): ("ES",),
    (1, 3, 3, 2, 2): ("RU",),
}

# Groups of digits that are not part of a word, a decimal or a price.
_CANDIDATE = re.compile(
    r"""(?=[+(0-9])
    (?: \(?\+\ ? | (?<![A-Za-z0-9$€£¥]) (?<![0-9][.:-]) (?!(?<=[0-9],)[0-9]{7}) \(? )
    [0-9]{1,17}+
    (?: (?: \)[ .-]{0,2} | [ -]?\( | \ [/-]\  | \ \ ? | [./-] ) [0-9]{1,12}+ ){0,8}+
    """,
    re.VERBOSE,
)
_GOES_ON = re.compile(r"(?!x[0-9]|ext)[A-Za-z0-9%]|[.:/-][0-9]| ?[€£]")
_DIGITS = re.compile("[0-9]+")
_LAST_GROUP = re.compile(r"[ /][ (/-]*+[^ /]++$")
_DATE = re.compile(
    r"(?<![0-9.-])(?:[0-3]?[0-9]([./-])[0-3]?[0-9]\1(?:19|20)?[0-9]{2}"
    r"|(?:19|20)[0-9]{2}([./-])[01]?[0-9]\2[0-3]?[0-9]"
    r"|(?:19|20)[0-9]{2} ?[/-] ?(?:19|20)[0-9]{2}"
    r"|[0-2][0-9][0-5][05] ?- ?[0-2][0-9][0-5][05])(?![.-]?[0-9])"
)
_DECIMAL_OR_HOST = re.compile(r"\+?[0-9]+\.[0-9]+|[0-9]{1,3}(?:\.[0-9]{1,3}){2,3}")
_NORTH_AMERICAN = re.compile(
    r"(?:1[ .-]?)?(?:\([2-9][0-9]{2}\)[ -]?[0-9]{3}[ .-]?|[2-9][0-9]{2}([.-])[0-9]{3}\1)[0-9]{4}"
)
_PHONE_WORD = (
    r"(?:(?<![a-z])(?:(?:tele|cell)?phone(?:number)?|t[eé]l|t[eé]l[eé](?:f|ph)oo?n\w{0,8}|mobile?"
    r"|m[oó]vil|cell|cel+ular\w?|handy\w{0,6}|rufnummer|portable|fax|whatsapp|sms|hotline|landline"
    r"|call|dial|ring|(?:text|reach|contact) (?:me|us|him|her|them)|(?:my|contact) number"
    r"|тел|телефон\w?)(?![a-z])|电话|電話|手机|携帯|전화)"
)
_LINKS = "number|no|nr|me|us|back|at|on|is|ist|lautet|est|es|è|号码?|番号|번호|是|は"
_PHONE_WORD_NEXT_TO = re.compile(rf"{_PHONE_WORD}(?:[\W_]|{_LINKS}){{0,9}}$", re.IGNORECASE)
_PHONE_WORD_NEAR = re.compile(rf"{_PHONE_WORD}[^0-9.!?\n]{{0,24}}$", re.IGNORECASE)
_OTHER_WORD = re.compile(
    r"(?:(?<![a-z])(?:order|invoice|ref|reference|ticket|tracking|account|policy|serial"
    r"|isbn|sku|id|version|build|(?:bestell|rechnungs|kunden)\w{0,7}|commande|facture|pedido)"
    r"(?:[ _](?:number|no|nr|code))?(?: is)?[\W_]{0,4}|#)$",
    re.IGNORECASE,
)
# A postcode, a year or a house number, which a phone number may follow.
_FIRST_GROUP = re.compile(r"[^ ]{4,} |[0-9]+ (?=\(|[0-9]+[.-]|0[1-9][0-9])")


class _Before:
    """The text before some digits, which may say what they are."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def names_a_phone(self) -> bool:
        return bool(_PHONE_WORD_NEXT_TO.search(self.text))

    @cached_property
    def speaks_of_a_phone(self) -> bool:
        return bool(_PHONE_WORD_NEAR.search(self.text))

    @cached_property
    def names_something_else(self) -> bool:
        return bool(_OTHER_WORD.search(self.text))


def phones_in(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each, and a spelling that does not depend on its spacing."""
    at, second_try = 0, -1
    while match := _CANDIDATE.search(text, at):
        start, at = match.span()
        if at - start < FEWEST_DIGITS:
            continue
        before = _Before(text[max(0, start - CUE_CHARS) : start])
        for written in _readings(match[0], goes_on=bool(_GOES_ON.match(text, at))):
            if number := _number(written, before):
                at = start + len(written)
                is_in_brackets = written.startswith("(") and ")" not in written
                yield start + is_in_brackets, at, number
                break
        else:
            # Only once, or part of any long number would do.
            if start != second_try and (first := _FIRST_GROUP.match(match[0])):
                at = second_try = start + first.end()


def _readings(written: str, *, goes_on: bool) -> Iterator[str]:
    """The longest first. What follows a space may be something else, as in "… 24 hours a day"."""
    if not goes_on:
        yield written
    while last := _LAST_GROUP.search(written):
        written = written[: last.start()]
        yield written


def _number(written: str, before: _Before) -> str:
    groups = _DIGITS.findall(written)
    digits = "".join(groups)
    if not FEWEST_DIGITS <= len(digits) <= len("00") + MOST_DIGITS:
        return ""
    if "+" in written:
        return _with_country_code(written, digits, before.text)
    if _DATE.search(written) or _DECIMAL_OR_HOST.fullmatch(written):
        return ""
    if digits.startswith("00"):
        is_code = len(digits) > 10 and not before.names_something_else
        return _international(digits[2:], must_exist=True) if is_code else ""
    if len(digits) > MOST_NATIONAL_DIGITS or not _is_national(written, groups, before):
        return ""
    if re.fullmatch("1?[2-9][0-9]{9}", digits):
        return f"+1{digits[-10:]}"
    return digits


def _is_national(written: str, groups: list[str], before: _Before) -> bool:
    if before.names_a_phone:
        return True
    if sum(map(len, groups)) < 9:
        return False
    is_likely = _has_phone_layout(written, groups) or before.speaks_of_a_phone
    return is_likely and not before.names_something_else


def _with_country_code(written: str, digits: str, before: str) -> str:
    if before.rstrip(" ")[-1:].isdigit() and (written[1] == " " or before[-1] != " "):
        return ""  # A sum, or a time zone.
    if _DECIMAL_OR_HOST.fullmatch(written) and len(digits) < 11:
        return ""
    if number := _international(digits, must_exist=True):
        return number
    # A mistyped number is personal too, but a short one may be a gain, as in "+1 250 000".
    is_likely = len(digits) >= 10 and not written.startswith("+ ")
    return _international(digits, must_exist=False) if is_likely else ""


@brief_cache(megabytes=0.5)
def _international(digits: str, *, must_exist: bool) -> str:
    import phonenumbers  # It is large, and most processes never look for a number.

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return ""
    check = phonenumbers.is_valid_number if must_exist else phonenumbers.is_possible_number
    if not check(number):
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _has_phone_layout(written: str, groups: list[str]) -> bool:
    digits = "".join(groups)
    layout = tuple(map(len, groups))
    if _NORTH_AMERICAN.fullmatch(written if ")" in written else written.lstrip("(")):
        return True
    if not digits.startswith("0"):
        has_prefix = groups[0] in ("1", "8")  # For long distance, in America and Russia.
        return _exists_in(digits[1:] if has_prefix else digits, _LAYOUTS.get(layout, ()))
    if min(layout) < 2 or len(digits) > 12:
        return False
    if len(digits) == 9 and (len(groups) == 1 or "-" in written):
        return False  # Also an American postcode or bank code.
    return _exists_in(digits, _WITH_ZERO)


def _exists_in(digits: str, regions: tuple[str, ...]) -> bool:
    """Built from its parts, which takes a fraction of the time of `phonenumbers.parse`."""
    import phonenumbers

    for region in regions:
        code = phonenumbers.country_code_for_region(region)
        # Only in Italy is the first 0 part of the number.
        has_zero = region == "IT" and digits.startswith("0")
        number = phonenumbers.PhoneNumber(code, int(digits), italian_leading_zero=has_zero)
        if phonenumbers.is_valid_number_for_region(number, region):
            return True
    return False
