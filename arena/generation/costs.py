"""What a conversation will cost, in dollars. A model with no prices counts as free."""

from collections.abc import Sequence
from itertools import accumulate

from arena.generation import picture_tokens
from arena.generation.model_settings import ModelSettings
from arena.text.prompt_context import NO_CONTEXT, Attached, Context

TYPICAL_OUTPUT_TOKENS = 500
TYPICAL_BYTES_PER_TOKEN = 4
TOKENS_AROUND_A_MESSAGE = 30
# The tags around a reference text or a document, or a picture's caption.
BYTES_AROUND_A_SOURCE = 60


def likely_context_tokens(model_id: str, context: Context) -> float:
    pictures = sum(picture_tokens.likely_tokens(model_id, each) for each in context.pictures)
    return _text_bytes(context) / TYPICAL_BYTES_PER_TOKEN + pictures


def most_context_tokens(model_id: str, context: Context) -> float:
    pictures = sum(picture_tokens.most_tokens(model_id, each) for each in context.pictures)
    return _text_bytes(context) + pictures


def _text_bytes(context: Context) -> int:
    messages = [context.instructions, *(message.text for message in context.history)]
    sources = [context.reference, *(file.name for file in context.attachments)]
    size = sum(len(text.encode()) + TOKENS_AROUND_A_MESSAGE for text in messages if text)
    size += sum(each.text_bytes for each in context.documents)
    return size + sum(len(text.encode()) + BYTES_AROUND_A_SOURCE for text in sources if text)


def bytes_sent(turns: Sequence[str], context: Context) -> int:
    """Of a prompt's own text, over all its turns. Each sends everything before it again."""
    so_far = accumulate(len(turn.encode()) for turn in turns)
    return len(turns) * _text_bytes(context) + sum(so_far)


def _each_turn(
    model: ModelSettings,
    history: Sequence[str],
    turns: Sequence[str],
    context_tokens: float,
    output_tokens: float,
    bytes_per_token: float,
) -> list[float]:
    """Each turn sends everything before it again."""
    if model.prices is None:
        return [0.0] * len(turns)

    def tokens(text: str) -> float:
        return len(text.encode()) / bytes_per_token

    sent = tokens(model.system_prompt) + context_tokens
    for message, reply in zip(history[::2], history[1::2], strict=True):
        sent += tokens(message) + TOKENS_AROUND_A_MESSAGE + min(tokens(reply), model.max_tokens)
    dollars = []
    for turn in turns:
        sent += tokens(turn) + TOKENS_AROUND_A_MESSAGE
        dollars.append(model.prices.cost(sent, output_tokens))
        sent += output_tokens
    return dollars


def likely_cost(
    model: ModelSettings,
    turns: Sequence[str],
    output_tokens: float | None = None,
    history: Sequence[str] = (),
    context: Context = NO_CONTEXT,
) -> float:
    in_context = likely_context_tokens(model.model_id, context) if context else 0
    expected = min(output_tokens or TYPICAL_OUTPUT_TOKENS, model.max_tokens)
    return sum(_each_turn(model, history, turns, in_context, expected, TYPICAL_BYTES_PER_TOKEN))


def highest_costs(
    model: ModelSettings,
    turns: Sequence[str],
    history: Sequence[str] = (),
    context: Context = NO_CONTEXT,
) -> list[float]:
    """Of each turn, with every answer as long as is allowed. No token is shorter than a byte."""
    in_context = most_context_tokens(model.model_id, context) if context else 0
    return _each_turn(model, history, turns, in_context, model.max_tokens, bytes_per_token=1)


def likely_cost_by_size(
    model: ModelSettings,
    turns: int,
    size: float,
    pictures: Sequence[Attached],
    output_tokens: float | None,
) -> float:
    """As `likely_cost`, for a prompt that is known only by its `bytes_sent`."""
    seen = sum(picture_tokens.likely_tokens(model.model_id, each) for each in pictures)
    each_turn = seen + size / turns / TYPICAL_BYTES_PER_TOKEN
    expected = min(output_tokens or TYPICAL_OUTPUT_TOKENS, model.max_tokens)
    return sum(_each_turn(model, (), [""] * turns, each_turn, expected, TYPICAL_BYTES_PER_TOKEN))


def highest_cost_by_size(
    model: ModelSettings, turns: int, size: float, pictures: Sequence[Attached]
) -> float:
    """As the sum of `highest_costs`, for a prompt that is known only by its `bytes_sent`."""
    seen = sum(picture_tokens.most_tokens(model.model_id, each) for each in pictures)
    each_turn = seen + size / turns
    return sum(_each_turn(model, (), [""] * turns, each_turn, model.max_tokens, bytes_per_token=1))
