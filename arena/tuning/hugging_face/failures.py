"""The libraries' errors, as what to do about them."""

from collections.abc import Iterator

from huggingface_hub import errors

from arena.tuning.hugging_face.memory import is_out_of_memory

LONGEST_QUOTE = 300
_SIGN_IN = "run `hf auth login` or set HF_TOKEN"
# The first that fits counts: a gated model's error is also one of a model that was not found.
_BY_TYPE = {
    errors.GatedRepoError: (
        f"It is gated. Accept its terms on its Hugging Face page, then {_SIGN_IN}."
    ),
    errors.RepositoryNotFoundError: (
        "No folder has this name, and Hugging Face shows no such model. Check the spelling. "
        f"If it is private, {_SIGN_IN}."
    ),
    errors.HFValidationError: "No folder has this name, and it is no name on Hugging Face either.",
    errors.LocalEntryNotFoundError: (
        "No folder has this name, and Hugging Face could not be reached or did not give it out. "
        "Check the spelling and the network, or give the model's folder."
    ),
}
# transformers has no types for these.
_BY_WORDS = {
    "trust_remote_code": "It needs code of its own, which is never run. Choose another model.",
    "model.safetensors": (
        "It has no weights as safetensors, and other formats can run code. "
        "Choose a copy that has them."
    ),
}


def explain(error: Exception) -> str:
    causes = list(_causes(error))
    if any(map(is_out_of_memory, causes)):
        return (
            "Memory is short, even for one example at a time. "
            "Use a smaller model, shorter examples or a larger machine."
        )
    by_type = (it for kind, it in _BY_TYPE.items() if any(isinstance(c, kind) for c in causes))
    by_words = (it for words, it in _BY_WORDS.items() if words in str(error))
    quote = " ".join(str(error).split())[:LONGEST_QUOTE]
    return next(by_type, "") or next(by_words, "") or f"{type(error).__name__}: {quote}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
