"""Where a model runs, and making do with the memory there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import torch

from arena.tuning.learners import ModelError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A CPU gives no error when memory runs out, so no pass starts out larger than this.
TOKENS_IN_A_PASS = 4096
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def best_device() -> Any:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def number_type(device: Any) -> Any:
    is_cuda = device.type == "cuda"
    has_bfloat = is_cuda and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if has_bfloat else torch.float32


def check_room(parameters: int, device: Any) -> None:
    needed, free = parameters * number_type(device).itemsize, free_bytes(device)
    if needed > free:
        raise ModelError(
            f"Memory is short: its weights alone take {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB is free on {device}. Use a smaller model or a larger machine."
        )


def free_bytes(device: Any) -> int:
    if device.type == "cuda":
        torch.cuda.empty_cache()
        return int(torch.cuda.mem_get_info(device)[0])
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):
        free = min(free, int(_CONTAINER_LIMIT.read_text()))
    return free


def is_out_of_memory(error: BaseException) -> bool:
    """Only some devices have an exception of their own for it."""
    is_said = any(words in str(error) for words in ("out of memory", "allocate memory"))
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or is_said


class Passes:
    """Cuts a batch into passes that fit, and makes them smaller whenever one does not."""

    def __init__(self) -> None:
        self._most_tokens = TOKENS_IN_A_PASS

    def run(
        self, work: Callable[[list[Sequence[Item]]], Result], items: Sequence[Item], longest: int
    ) -> Result:
        """`work` gets all the passes, and must be safe to begin again."""
        while True:
            size = min(max(self._most_tokens // longest, 1), len(items))
            try:
                return work([items[start : start + size] for start in range(0, len(items), size)])
            except (MemoryError, RuntimeError) as error:
                if size == 1 or not is_out_of_memory(error):
                    raise
                self._most_tokens = size // 2 * longest
