"""The preparation that every model gets.

The LoRA settings, weight decay, batch size and epochs are the paper's. The learning rates are ours,
spread widely because a company's examples are often few. Each stays constant through its epochs.
"""

from pydantic import BaseModel, ConfigDict

AS_SHIPPED, FINE_TUNED = PROTOCOLS = ("as shipped", "fine-tuned")


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    learning_rates: tuple[float, ...] = (2e-5, 1e-4, 5e-4)
    epochs: int = 5
    batch_size: int = 8
    rank: int = 8
    alpha: int = 32
    dropout: float = 0.1
    weight_decay: float = 0.01
    seed: int = 0
    # Of an answer to one of an arena's prompts.
    max_tokens: int = 512
