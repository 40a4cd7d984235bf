"""Conversations as a model's tokens: in its own chat template, or else as a plain transcript."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import TemplateError

from arena.tuning.conversations import Conversation, Lesson, Said

# Where a base model goes on to write the transcript's next message, its answer is over.
NEXT_TURNS = ("\nUser:", "\nAssistant:")
# A noncharacter, which Unicode sets aside for such uses.
_CUT = "\ufdd0"


class Encoded(NamedTuple):
    prompt: list[int]
    answer: list[int]


class Encoder:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.is_chat = bool(tokenizer.chat_template)
        self.end: int = tokenizer.eos_token_id
        self._special = [it.content for it in tokenizer.added_tokens_decoder.values() if it.special]

    def prompt(self, conversation: Conversation) -> list[int]:
        if not self.is_chat:
            return self._start() + self._plain(_asking(conversation))
        try:
            return self._templated(conversation)
        except TemplateError:  # Some allow no system message, or no two in a row by one side.
            return self._templated([Said("user", _transcript(conversation))])

    def lesson(self, lesson: Lesson) -> Encoded:
        prompt = self.prompt(lesson.conversation)
        if self.is_chat:
            return Encoded(prompt, self._plain(lesson.answer))
        # By itself, an answer would get a second space from some tokenizers.
        whole = self._start() + self._plain(f"{_asking(lesson.conversation)} {lesson.answer}")
        if whole[: len(prompt)] == prompt:
            return Encoded(prompt, whole[len(prompt) :])
        return Encoded(prompt, self._plain(f" {lesson.answer}"))

    def text(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True))

    def _templated(self, messages: Sequence[Said]) -> list[int]:
        """A special token that a message spells is cut in two, so that it stays text."""
        text = self.tokenizer.apply_chat_template(
            [{"role": role, "content": self._with_cuts(content)} for role, content in messages],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        tokens: list[int] = []
        for piece in text.split(_CUT):
            tokens += self.tokenizer.encode(piece, add_special_tokens=False)
        return tokens

    def _with_cuts(self, text: str) -> str:
        for token in self._special:
            text = text.replace(token, token[0] + _CUT + token[1:])
        return text

    def _plain(self, text: str) -> list[int]:
        """Text that spells a special token stays text."""
        encode = self.tokenizer.encode
        return list(encode(text, add_special_tokens=False, split_special_tokens=True))

    def _start(self) -> list[int]:
        """The token that the model expects first, if it has one."""
        return [it for it in self.tokenizer.encode("a")[:1] if it == self.tokenizer.bos_token_id]


def _asking(conversation: Conversation) -> str:
    return f"{_transcript(conversation)}\nAssistant:"


def _transcript(conversation: Conversation) -> str:
    return "\n".join(
        f"{text}\n" if role == "system" else f"{role.title()}: {text}"
        for role, text in conversation
    )
