"""A model by its name or folder: first its tokenizer and its shape, and later its weights."""

import hashlib
import sys
from functools import cached_property
from pathlib import Path

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from arena.tuning.conversations import Lesson, Said
from arena.tuning.hugging_face import memory
from arena.tuning.hugging_face.lora import LoraLearner
from arena.tuning.hugging_face.tokens import Encoder
from arena.tuning.learners import ModelError
from arena.tuning.recipe import Recipe

_WRITERS = ("CausalLM", "LMHeadModel", "ConditionalGeneration")
_PROBE = Lesson((Said("user", "Hello"),), "Hello")
_NOT_A_WRITER = "It is not a model that continues a text, as GPT-2 and Llama do. Choose another."


class Candidate:
    def __init__(self, source: str) -> None:
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        self.is_folder = Path(source).is_dir()
        if self.is_folder and not (Path(source) / "config.json").exists():
            raise ModelError("Its folder has no config.json. Give the folder of a whole model.")
        self._source, self._device = source, memory.best_device()
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
        is_writer = all(name.endswith(_WRITERS) for name in config.architectures or ())
        if getattr(config, "is_encoder_decoder", False) or not is_writer:
            raise ModelError(_NOT_A_WRITER)
        self._encoder = Encoder(AutoTokenizer.from_pretrained(source, trust_remote_code=False))
        if self._encoder.end is None or not self._encoder.lesson(_PROBE).answer:
            raise ModelError("Its tokenizer is missing, or has no token to end an answer with.")
        with torch.device("meta"):  # which takes no memory
            shape = AutoModelForCausalLM.from_config(config, trust_remote_code=False)
        self.parameters: int = shape.num_parameters()
        self.device = str(self._device)
        positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        self.most_tokens: int = positions or self._encoder.tokenizer.model_max_length

    def tokens(self, lesson: Lesson) -> int:
        encoded = self._encoder.lesson(lesson)
        return len(encoded.prompt) + len(encoded.answer) + 1

    def load(self, recipe: Recipe) -> LoraLearner:
        memory.check_room(self.parameters, self._device)
        model, report = AutoModelForCausalLM.from_pretrained(
            self._source,
            trust_remote_code=False,
            use_safetensors=True,
            dtype=memory.number_type(self._device),
            device_map={"": self._device},
            output_loading_info=True,
        )
        if missing := sorted(report["missing_keys"]):  # They would be filled in at random.
            raise ModelError(f"Some of its weights are missing, such as {missing[0]}.")
        return LoraLearner(model, self._encoder, recipe, self.most_tokens)

    @cached_property
    def revision(self) -> str:
        if not self.is_folder:
            return Path(try_to_load_from_cache(self._source, "config.json")).parent.name
        digest = hashlib.sha256()
        for path in sorted(Path(self._source).glob("*.safetensors")):
            with path.open("rb") as weights:
                digest.update(hashlib.file_digest(weights, "sha256").digest())
        return digest.hexdigest()
