"""Models through transformers and peft. Only this package needs the `tune` extra.

No code that comes with a model is run: remote code is off, and weights must be safetensors, since
loading a pickle can run code. A chat template is filled in by Jinja's sandbox.
"""

import os

# The libraries read these when they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
# Or transformers would ask a service on the hub to convert a model that has only pickles.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
