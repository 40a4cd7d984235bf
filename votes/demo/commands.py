import os
from collections.abc import Iterator

import click

from arena.runtime.commands import port_option
from arena.runtime.data_dir import create_data_dir
from arena.runtime.startup import open_installation


@click.command()
@port_option
def demo(port: int) -> None:
    """Serve a sample arena, apart from your real data."""
    os.environ["ARENA_DATA_DIR"] = str(create_data_dir() / "demo")
    os.environ["ARENA_DEMO"] = "true"
    for name in ("ARENA_URL", "ARENA_OIDC_URL", "ARENA_MAIL_URL", "DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    open_installation()
    from django.conf import settings

    from arena.accounts.links import demo_path
    from arena.runtime.serving import run_site, workers
    from votes.demo.seeding import seed_demo

    people = seed_demo()

    def greeting(url: str) -> Iterator[str]:
        yield f"This is the demo. To start it afresh, delete {settings.ARENA_DATA_DIR}"
        yield "\nOpen a link to sign in. Use a private window to be two people at once."
        for title, user in people.items():
            yield f"  {title:<8} {url}{demo_path(user)}"

    run_site("127.0.0.1", port, greeting, 1, workers(with_scheduler=True))
