"""A Celery broker in a folder, with a file per message.

kombu's own `filesystem` transport creates a message before writing it, so a consumer can
read it empty and lose it. Here a message appears by rename, whole, and is claimed by rename.
"""

import contextlib
import logging
import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> Path:
        client: Any = self.connection.client
        return Path(client.transport_options["folder"], queue)

    def _waiting(self, queue: str) -> list[Path]:
        folder = self._folder(queue)
        try:  # Ten times a second, at which rate `glob` would be much of an idle site's work.
            with os.scandir(folder) as files:
                return sorted(
                    folder / each.name for each in files if each.name.endswith(".message")
                )
        except FileNotFoundError:
            return []

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        self._folder(queue).mkdir(parents=True, exist_ok=True)
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(".message"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._waiting(queue):
            try:
                claimed = path.rename(path.with_suffix(".claimed"))
            except FileNotFoundError:
                continue
            try:
                return json.loads(claimed.read_bytes())
            except ValueError:
                # Only a power cut does this, and the sweep sends the job again.
                logger.warning("Dropped the unreadable message %s.", path.name)
            finally:
                claimed.unlink()
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))

    def _purge(self, queue: str) -> int:
        waiting = self._waiting(queue)
        for path in waiting:
            with contextlib.suppress(FileNotFoundError):
                path.unlink()
        return len(waiting)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1
    global_state = virtual.BrokerState()
    default_connection_params = {}  # or kombu warns that a folder has no host name

    def __init__(self, client: Any, **kwargs: Any) -> None:
        super().__init__(client, **kwargs)
        # Queues are declared once per process, whichever connection uses them later.
        self.state = self.global_state
