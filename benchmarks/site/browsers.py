"""A crowd's browsers, in one thread, so that they leave the processor to the site.

Each keeps its connection alive. A request is timed from when it was due, so that a slow reply
also counts against the requests that it held up.
"""

import asyncio
import random
import re
import time
from collections.abc import Sequence

from testbed.crowd import Voter, Watcher, posted

PATIENCE_SECONDS = 45


class Browser:
    def __init__(self, visitor: Voter | Watcher) -> None:
        self.visitor = visitor
        self._link: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def act(self, due: float | None = None) -> None:
        started, page = due or time.monotonic(), None
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                page = await self._ask(*self.visitor.next_request())
        except (OSError, asyncio.IncompleteReadError):
            self.close()
        self.visitor.seconds.append(time.monotonic() - started)
        self.visitor.errors += page is None
        self.visitor.read(page)

    def close(self) -> None:
        if self._link:
            self._link[1].close()
        self._link = None

    async def _ask(self, path: str, form: dict[str, str]) -> str | None:
        if not self._link or self._link[0].at_eof():  # the server closes idle connections
            self.close()
            self._link = await asyncio.open_connection("127.0.0.1", self.visitor.port)
        (reader, writer), body = self._link, posted(form)
        headers = {"Host": "127.0.0.1", "HX-Request": "true", "Content-Length": len(body)}
        lines = [
            f"{'POST' if form else 'GET'} {self.visitor.home}{path} HTTP/1.1",
            *(f"{name}: {value}" for name, value in (headers | self.visitor.headers).items()),
        ]
        writer.write("\r\n".join([*lines, "", body]).encode())
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)\ncontent-length: (\d+)", head)
        text = await reader.readexactly(int(length[1])) if length else b""
        return text.decode() if head.split()[1] in (b"200", b"204") else None


async def one_at_a_time(browsers: Sequence[Browser], pause: float = 0) -> None:
    for browser in browsers:
        await asyncio.sleep(pause)
        await browser.act()


async def all_at_once(
    browsers: Sequence[Browser], seconds: float, chance: random.Random, every: float | None = None
) -> None:
    """Each acts on a clock of its own. Without `every`, they poll as often as the page says."""

    async def repeat(browser: Browser, due: float) -> None:
        while due < end:
            await asyncio.sleep(due - time.monotonic())
            await browser.act(due)
            due += every or browser.visitor.pace

    start = time.monotonic()
    end = start + seconds
    await asyncio.gather(
        *(repeat(each, start + chance.uniform(0, every or 2)) for each in browsers)
    )
