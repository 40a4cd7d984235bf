"""Remove the reasoning that some models write inline before their answer."""

import re

from arena.text.code_spans import blank_out_code
from arena.text.control_tokens import final_channel, strip_control_tokens

# <reasoning> is left out on purpose: prompts ask for it as a field of structured output.
_TAG = re.compile(
    r"""
    (?i:<(?:think|thinking|thought|seed:think)>) | \[THINK\] | ◁think▷ | <\|begin_of_thought\|>
    | <\|START_THINKING\|> | <\|channel>thought | (?:<\|start\|>assistant)?<\|channel\|>analysis
    | (?P<closing>
        (?i:</(?:think|thinking|thought|seed:think)>) | \[/THINK\] | ◁/think▷ | <\|end_of_thought\|>
        | <\|END_THINKING\|> | <channel\|>
    )
    """,
    re.X,
)
_BEFORE_A_WORD = re.compile(r"[\w,:] |.[\"'(]")
_AFTER_A_WORD = re.compile(r"[ .,\"')]|<\|")
# This is how promptfoo writes Anthropic's thinking blocks before the answer.
_SIGNED_THINKING = re.compile(
    r"\A(?:(?:Thinking: .*?\nSignature: ?\S*|Redacted Thinking: \S+)(?:\n\n|\Z))+", re.S
)
# Every tag, token and heading that is removed has one of these, and most answers have none.
_SIGNS = ("<", "[|", "◁", "THINK]", "INST]", "Thinking: ", "analysis", "assistantfinal")


def strip_reasoning(text: str) -> str:
    """Return the answer alone, without control tokens or outer blank space."""
    if not any(sign in text for sign in _SIGNS):
        return text.strip()  # The patterns take far longer to find nothing.
    answer = _outside_reasoning_tags(final_channel(strip_signed_thinking(text)))
    return strip_control_tokens(answer.strip()).strip()


def strip_signed_thinking(text: str) -> str:
    return _SIGNED_THINKING.sub("", text)


def has_reasoning(text: str) -> bool:
    """A control token alone is no sign of it."""
    return strip_reasoning(text) != strip_control_tokens(text.strip()).strip()


def _outside_reasoning_tags(text: str) -> str:
    """Return the text that no pair of tags encloses.

    A chat template may have written the opening tag itself, so all that comes before a lone
    closing tag is reasoning. So is all that follows an opening tag which is never closed.
    """
    if not _TAG.search(text):
        return text
    answer: list[str] = []
    position = 0
    thinking = mentioned = False
    for tag in _TAG.finditer(blank_out_code(text)):
        if not tag["closing"]:
            mentioned = not thinking and _is_word_in_sentence(tag, position)
            if not (thinking or mentioned):
                answer.append(text[position : tag.start()])
                thinking = True
        elif mentioned:
            mentioned = False
        else:
            if not thinking:
                answer.clear()
            thinking, position = False, tag.end()
    if not thinking:
        answer.append(text[position:])
    return "".join(answer)


def _is_word_in_sentence(tag: re.Match[str], answer_start: int) -> bool:
    """True for the tag in "wrap it in <think> tags"."""
    before = tag.string[max(answer_start, tag.start() - 2) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 2]
    return bool(_BEFORE_A_WORD.fullmatch(before) and _AFTER_A_WORD.match(after))
