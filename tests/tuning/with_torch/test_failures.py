import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from safetensors.torch import load_file, save_file

from arena.tuning.hugging_face.lora import LoraLearner
from tests.tuning.parrots import examples, tune, write_examples


@pytest.fixture
def refusal(own_model, tmp_path):
    def refusal(rows=None):
        path = write_examples(tmp_path, rows)
        return tune(path, own_model, "--epochs=1", "-o", tmp_path / "out", succeeds=False)

    return refusal


def configure(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


class Hub(BaseHTTPRequestHandler):
    """Refuses as Hugging Face does, to someone who has not signed in."""

    def do_HEAD(self):
        self.send_response(401)
        self.send_header("X-Error-Code", "GatedRepo" if "gated" in self.path else "RepoNotFound")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_HEAD

    def log_message(self, *arguments):
        pass


def test_gated_and_misspelt_models_are_explained_and_the_good_one_is_tuned(own_model, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own_hub = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        models = ["maker/gated", "maker/mispelt", "./no/such/folder", own_model]
        arguments = [write_examples(tmp_path), *models, "--epochs=1", "-o", tmp_path / "out"]
        done = subprocess.run(
            [sys.executable, "-m", "arena", "tune", *arguments],
            env=os.environ | own_hub | {"NO_PROXY": "127.0.0.1", "HF_TOKEN": ""},
            capture_output=True,
            text=True,
        )
        hub.shutdown()
    assert done.returncode == 1
    assert "maker/gated failed. It is gated. Accept its terms" in done.stderr
    assert "maker/mispelt failed. No folder has this name" in done.stderr
    assert "./no/such/folder failed. No folder has this name" in done.stderr
    assert "fine-tuned" in done.stdout


def test_a_models_own_code_is_never_run(own_model, refusal, tmp_path):
    (own_model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    configure(own_model, model_type="own", auto_map=classes)
    assert "It needs code of its own, which is never run" in refusal()
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_are_not_loaded(own_model, refusal):
    weights = own_model / "model.safetensors"
    torch.save(load_file(weights), own_model / "pytorch_model.bin")
    weights.unlink()
    assert "It has no weights as safetensors" in refusal()


def test_missing_weights_are_not_made_up(own_model, refusal):
    weights = load_file(own_model / "model.safetensors")
    kept = {name: each.clone() for name, each in weights.items() if "ln_f" not in name}
    save_file(kept, own_model / "model.safetensors", {"format": "pt"})
    assert "Some of its weights are missing" in refusal()


def test_a_model_without_its_tokenizer_is_refused(own_model, refusal):
    for path in own_model.glob("tokenizer*"):
        path.unlink()
    assert "Its tokenizer is missing" in refusal()


def test_a_classifier_is_refused(own_model, refusal):
    configure(own_model, architectures=["GPT2ForSequenceClassification"])
    assert "not a model that continues a text" in refusal()


def test_a_model_too_large_for_memory_is_refused_before_it_is_loaded(own_model, refusal):
    configure(own_model, n_embd=2**20)
    assert "Memory is short: its weights alone take" in refusal()


def test_running_out_of_memory_while_training_is_explained(refusal, monkeypatch):
    monkeypatch.setattr(LoraLearner, "_losses", lambda *_: torch.empty(2**58))
    assert "Memory is short, even for one example at a time" in refusal()


def test_an_example_that_is_too_long_is_named(refusal):
    output = refusal([*examples(), {"prompt": "§" * 100, "answer": "long"}])
    assert "row 62: the example is too long" in output
    assert "ours reads at most 96" in output
