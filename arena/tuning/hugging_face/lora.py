"""A model with a LoRA adapter on every linear layer but the last, which learns only answers."""

import inspect
import math
import warnings
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import load_file
from transformers import GenerationConfig

from arena.tuning.conversations import Conversation, Lesson
from arena.tuning.hugging_face.memory import Passes
from arena.tuning.hugging_face.tokens import NEXT_TURNS, Encoded, Encoder
from arena.tuning.learners import Reply
from arena.tuning.recipe import Recipe

MOST_GRADIENT_NORM = 1.0
_NOT_COUNTED = -100  # torch's mark for a position without a loss


class LoraLearner:
    def __init__(self, model: Any, encoder: Encoder, recipe: Recipe, most_tokens: int) -> None:
        self._encoder, self._recipe, self._most_tokens = encoder, recipe, most_tokens
        self._takes = set(inspect.signature(model.forward).parameters)
        own_ends = model.generation_config.eos_token_id
        self._ends = {encoder.end, *(own_ends if isinstance(own_ends, list) else [own_ends])}
        self._ends.discard(None)
        # A model's own settings, such as sampling or a penalty, would differ between models.
        model.generation_config = GenerationConfig(
            do_sample=False, eos_token_id=sorted(self._ends), pad_token_id=encoder.end
        )
        self._model = _with_adapter(model, recipe)
        self._weights = [each for each in self._model.parameters() if each.requires_grad]
        self._untrained = deepcopy(self._adapter())
        self._training, self._reading, self._writing = Passes(), Passes(), Passes()
        self.reset()

    def reset(self, learning_rate: float = 0) -> None:
        # A new adapter adds exactly nothing: one of its two factors is zero.
        peft.set_peft_model_state_dict(self._model, self._untrained)
        self._optimizer = torch.optim.AdamW(
            self._weights, lr=learning_rate, weight_decay=self._recipe.weight_decay
        )

    def learn(self, batch: Sequence[Lesson], seed: int) -> None:
        encoded = map(self._encoder.lesson, batch)
        ended = [Encoded(it.prompt, [*it.answer, self._encoder.end]) for it in encoded]
        count = sum(len(it.answer) for it in ended)

        def gather_gradients(passes: list[Sequence[Encoded]]) -> None:
            torch.manual_seed(seed)
            self._optimizer.zero_grad()
            for some in passes:
                (self._losses(some).sum() / count).backward()

        # Only the adapter's dropout: the model's own is no part of the recipe, and few have one.
        for name, module in self._model.named_modules():
            module.training = "lora_dropout" in name
        self._training.run(gather_gradients, ended, _longest(ended))
        torch.nn.utils.clip_grad_norm_(self._weights, MOST_GRADIENT_NORM)
        self._optimizer.step()

    def bits(self, lessons: Sequence[Lesson]) -> list[float]:
        def read(passes: list[Sequence[Encoded]]) -> list[float]:
            return [it / math.log(2) for some in passes for it in self._losses(some).tolist()]

        encoded = list(map(self._encoder.lesson, lessons))
        self._model.eval()
        with torch.no_grad():
            return self._reading.run(read, encoded, _longest(encoded))

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> list[Reply | None]:
        prompts = list(map(self._encoder.prompt, conversations))
        rooms = [min(self._most_tokens - len(prompt), max_tokens) for prompt in prompts]
        replies: dict[int, Reply] = {}
        self._model.eval()
        # Those with equal room go together, so that a long prompt cuts no other's answer short.
        for room in {room for room in rooms if room > 0}:
            places = [place for place, each in enumerate(rooms) if each == room]
            written = self._write([prompts[place] for place in places], room)
            replies.update(zip(places, written, strict=True))
        return list(map(replies.get, range(len(prompts))))

    def answer_tokens(self, lesson: Lesson) -> int:
        return len(self._encoder.lesson(lesson).answer)

    def save_checkpoint(self, path: Path) -> None:
        torch.save({"adapter": self._adapter(), "optimizer": self._optimizer.state_dict()}, path)

    def load_checkpoint(self, path: Path) -> None:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        peft.set_peft_model_state_dict(self._model, saved["adapter"])
        self._optimizer.load_state_dict(saved["optimizer"])

    def save_adapter(self, folder: Path) -> None:
        self._model.save_pretrained(str(folder), save_embedding_layers=False)

    def load_adapter(self, folder: Path) -> None:
        peft.set_peft_model_state_dict(self._model, load_file(folder / "adapter_model.safetensors"))

    def _adapter(self) -> Any:
        # Left to itself, peft would ask the hub each time whether the embeddings have grown.
        return peft.get_peft_model_state_dict(self._model, save_embedding_layers=False)

    def _losses(self, batch: Sequence[Encoded]) -> Any:
        """In nats, of each answer. All end at the last position, so only those need logits."""
        inputs = self._inputs([it.prompt + it.answer[:-1] for it in batch])
        targets = self._padded([it.answer for it in batch], _NOT_COUNTED)
        width = targets.shape[1]
        optional = {
            "position_ids": (inputs["attention_mask"].cumsum(-1) - 1).clamp(min=0),
            "logits_to_keep": width,
            "use_cache": False,
        }
        inputs |= {name: value for name, value in optional.items() if name in self._takes}
        logits = self._model(**inputs).logits[:, -width:].float()
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), targets.flatten(), ignore_index=_NOT_COUNTED, reduction="none"
        )
        return losses.view_as(targets).sum(-1)

    def _write(self, prompts: list[list[int]], room: int) -> list[Reply]:
        stops = {"stop_strings": list(NEXT_TURNS), "tokenizer": self._encoder.tokenizer}

        def write(passes: list[Sequence[list[int]]]) -> list[Reply]:
            replies: list[Reply] = []
            for some in passes:
                inputs = self._inputs(some)
                whole = self._model.generate(
                    **inputs, max_new_tokens=room, **({} if self._encoder.is_chat else stops)
                )
                replies += map(self._reply, some, whole[:, max(map(len, some)) :].tolist())
            return replies

        return self._writing.run(write, prompts, max(map(len, prompts)) + room)

    def _reply(self, prompt: list[int], written: list[int]) -> Reply:
        end = next((at for at, token in enumerate(written) if token in self._ends), len(written))
        text, has_ended = self._encoder.text(written[:end]), end < len(written)
        for mark in () if self._encoder.is_chat else NEXT_TURNS:
            if mark in text:
                text, has_ended = text.partition(mark)[0], True
        return Reply(text.strip(), len(prompt), end, is_cut_off=not has_ended)

    def _inputs(self, rows: Sequence[list[int]]) -> dict[str, Any]:
        return {
            "input_ids": self._padded(rows, self._encoder.end),
            "attention_mask": self._padded([[1] * len(row) for row in rows], 0),
        }

    def _padded(self, rows: Sequence[list[int]], filler: int) -> Any:
        width = max(map(len, rows))
        filled = [[filler] * (width - len(row)) + row for row in rows]
        return torch.tensor(filled, device=self._model.device)


def _with_adapter(model: Any, recipe: Recipe) -> Any:
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        target_modules="all-linear",
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        lora_dropout=recipe.dropout,
    )
    torch.manual_seed(recipe.seed)
    with warnings.catch_warnings():  # Neither is anything that a user could act on.
        warnings.filterwarnings("ignore", "fan_in_fan_out|`is_gradient_checkpointing`")
        return peft.get_peft_model(model, config)


def _longest(batch: Sequence[Encoded]) -> int:
    return max(len(it.prompt) + len(it.answer) for it in batch)
