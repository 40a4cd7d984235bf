"""The form on which an admin types or edits one prompt."""

import re
from typing import Any

from django import forms

from arena.contests.attachments.forms import AttachmentsField
from arena.contests.models import Prompt
from arena.contests.prompt_limits import check_tags
from arena.contests.typed_history import read_history, with_plain_line_ends, write_history
from arena.errors import UserError
from arena.files.attachments.reading import AttachmentFile
from arena.files.limits import MAX_NAME_CHARS, MAX_TEXT_CHARS
from arena.text.checks import expectation
from arena.text.prompt_context import Message
from arena.web import LongTextField

TURN_BREAK = "--- next turn ---"
_TASK = ("text", "instructions", "reference", "history")
_UNDER_MORE = ("instructions", "reference", "history", "note")


def _optional_text(label: str, rows: int, help_text: str) -> LongTextField:
    return LongTextField(
        label=label, limit=MAX_TEXT_CHARS, rows=rows, required=False, help_text=help_text
    )


class PromptForm(forms.Form):
    text = LongTextField(
        label="Prompt",
        limit=MAX_TEXT_CHARS,
        rows=7,
        help_text="For several messages, each of which every model answers in turn, put a line "
        f"reading {TURN_BREAK} between them.",
    )
    category = forms.CharField(max_length=MAX_NAME_CHARS, required=False)
    difficulty = forms.CharField(max_length=MAX_NAME_CHARS, required=False)
    tags = forms.CharField(required=False, help_text="Separated by commas.")
    family = forms.CharField(
        max_length=MAX_NAME_CHARS,
        required=False,
        help_text="Give rewordings of one task the same family, so that they count as one task.",
    )
    expected = _optional_text(
        "Expected answer",
        2,
        "Optional, and never shown to voters. “Paris” passes any answer that contains "
        "it, “exact: Paris” only one that says nothing else, and “valid JSON” any that parses. "
        "A whole sentence is checked only with “contains:” or “exact:” before it.",
    )
    instructions = _optional_text(
        "Instructions", 3, "A system prompt for this task alone. Every model is given it."
    )
    reference = _optional_text(
        "Reference text", 4, "Something to answer from, such as a policy or a contract."
    )
    history = _optional_text(
        "Earlier conversation",
        5,
        "What was said before the prompt. Every model is given it unchanged, the assistant's side "
        "too, and writes only the next reply. Begin each message on a new line, with “User:” or "
        "“Assistant:”. A backslash before either word makes it plain text.",
    )
    note = _optional_text(
        "Note for voters and judges", 2, "What a good answer contains. Models never see it."
    )

    def __init__(self, data: Any, prompt: Prompt | None = None, labels_only: bool = False) -> None:
        super().__init__(data, initial=_as_typed(prompt) if prompt else {})
        self.fields["text"].widget.attrs["autofocus"] = True  # prompts are typed one after another
        self.fields["history"].widget.attrs["placeholder"] = (
            "User: My parcel has not come.\nAssistant: I am sorry. What is the order number?"
        )
        for name in _TASK:
            if labels_only:
                self.fields[name].disabled = True
            elif len(self.initial.get(name, "")) > MAX_TEXT_CHARS:  # many messages, from a file
                self.fields[name].disabled = True
                self.fields[name].help_text = "This is too long to edit here. It stays as it is."

    @property
    def more(self) -> list[forms.BoundField]:
        return [self[name] for name in _UNDER_MORE]

    @property
    def is_more_in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.more)

    def clean_text(self) -> list[str]:
        parts = re.split(rf"(?im)^ *{TURN_BREAK} *$", self.cleaned_data["text"])
        if not all(turns := [part.strip() for part in parts]):
            raise forms.ValidationError("One of the turns is empty.")
        return turns

    def clean_history(self) -> tuple[Message, ...]:
        try:
            return read_history(self.cleaned_data["history"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_tags(self) -> list[str]:
        tags = [tag.strip() for tag in self.cleaned_data["tags"].split(",") if tag.strip()]
        try:
            check_tags(tags)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        return tags

    def clean_expected(self) -> str:
        expected: str = self.cleaned_data["expected"]
        kind, text = expectation(expected)
        if expected and kind != "json" and not text:
            raise forms.ValidationError("After the colon, give the text to look for.")
        return expected

    def clean(self) -> None:
        """What was left alone stays as it is stored, even if it could not have been typed."""
        for name in filter(self._was_left_alone, self.initial):
            self.errors.pop(name, None)
            self.cleaned_data.pop(name, None)

    def _was_left_alone(self, name: str) -> bool:
        """A browser changes line ends. That is not an edit."""
        if self.fields[name].disabled or name not in self.data:
            return True
        sent, shown = (with_plain_line_ends(each[name]) for each in (self.data, self.initial))
        return sent.strip() == shown.strip()

    def changes(self) -> dict[str, Any]:
        """By the names of the prompt's fields. For a new prompt, it is all of them."""
        typed = self.cleaned_data.items()
        return {"turns" if name == "text" else name: value for name, value in typed}


def _as_typed(prompt: Prompt) -> dict[str, str]:
    plain = ("category", "difficulty", "family", "expected", "instructions", "reference", "note")
    return {
        "text": f"\n{TURN_BREAK}\n".join(prompt.turns),
        "history": write_history(prompt.context.history),
        "tags": ", ".join(prompt.tags),
        **{name: getattr(prompt, name) for name in plain},
    }


class FilesForm(forms.Form):
    """Apart from the texts, since files are only added or removed: two admins cannot clash."""

    attachments = AttachmentsField()

    @property
    def added(self) -> list[AttachmentFile]:
        return list(self.cleaned_data["attachments"])
