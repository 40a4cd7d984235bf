"""Running the web server, the workers and the scheduler, together or apart."""

import ipaddress
import socket
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

from django.conf import settings
from django.db import connection

from arena.errors import UserError
from arena.jobs import on_call
from arena.runtime.data_dir import remember_address
from arena.runtime.supervisor import Part, hand_over

SCHEDULER = Part("scheduler", ["scheduler"])


def workers(*, with_scheduler: bool) -> list[Part]:
    """A process each, so that no job can slow refits down or run them out of memory."""
    ratings = ["--queues=ratings", "--concurrency=3", "--hostname=ratings"]
    jobs = ["--queues=jobs", "--concurrency=64", "--hostname=jobs"]
    return [
        Part("ratings worker", ["ratings+scheduler" if with_scheduler else "ratings", *ratings]),
        Part("job worker", ["jobs", *jobs], called_by=on_call.folder()),
    ]


def run_parts(greeting: str, parts: Sequence[Part]) -> NoReturn:
    connection.close()
    hand_over(parts, f"{greeting} Press Ctrl-C to stop.")


def run_site(
    host: str,
    port: int,
    greeting: Callable[[str], Iterable[str]],
    processes: int,
    others: Sequence[Part],
) -> NoReturn:
    """Serve until told to stop. `greeting` gets the site's address and gives lines to print."""
    host = _claimable_address(host, port)
    local_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    shown_host = f"[{local_host}]" if ":" in local_host else local_host
    url = settings.ARENA_URL or f"http://{shown_host}:{port}"
    remember_address(url)
    lines = ["", f"Blind Arena is running at {url}", *greeting(url), "", "Press Ctrl-C to stop."]
    connection.close()
    web = Part("web server", ["web", host, str(port), str(processes)])
    hand_over([web, *others], "\n".join(lines), (local_host, port))


def _claimable_address(host: str, port: int) -> str:
    """granian shares a port that is in use instead of failing, so try it first."""
    try:
        family, _, _, _, address = socket.getaddrinfo(
            "127.0.0.1" if host == "localhost" else host, port, type=socket.SOCK_STREAM
        )[0]
        if not (ipaddress.ip_address(address[0]).is_loopback or settings.ARENA_URL):
            raise UserError(
                "To serve other machines, set ARENA_URL to the address that people will open, "
                f"such as http://{socket.gethostname()}:{port}."
            )
        socket.create_server(address, family=family).close()
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise UserError(
            f"Cannot listen on {host}:{port} ({reason}). Choose another with --port or --host."
        ) from error
    return str(address[0])
