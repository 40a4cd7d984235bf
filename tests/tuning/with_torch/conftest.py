import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig, PreTrainedTokenizerFast

from tests.tuning.parrots import examples

TEMPLATE = (
    "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No system') }}"
    "{% endif %}[{{ m.role }}]\n{{ m.content }}<end>{% endfor %}[assistant]\n"
)
SHAPES = {
    "plain": (GPT2Config, {}),
    "chat": (LlamaConfig, {"intermediate_size": 64}),
}


def make_model(folder, kind):
    """A tiny one, with random weights."""
    pieces = ByteLevelBPETokenizer()
    texts = [f"User: {row['prompt']}\nAssistant: {row['answer']}" for row in examples()]
    pieces.train_from_iterator(texts, vocab_size=320, special_tokens=["<end>"], show_progress=False)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token="<end>")
    tokenizer.chat_template = TEMPLATE if kind == "chat" else None
    tokenizer.save_pretrained(folder)
    make_config, own = SHAPES[kind]
    size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    ends = {"bos_token_id": 0, "eos_token_id": 0, "max_position_embeddings": 96}
    config = make_config(vocab_size=len(tokenizer), initializer_range=0.2, **size, **ends, **own)
    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session", params=SHAPES)
def tiny(request, tmp_path_factory):
    return make_model(tmp_path_factory.mktemp(request.param), request.param)


@pytest.fixture
def own_model(tmp_path):
    return make_model(tmp_path / "ours", "plain")
