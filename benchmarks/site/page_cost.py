"""What `large_pages` times. It runs inside an installation."""

import json
import resource
import time

from django.test import Client
from django.urls import reverse

from arena.accounts.models import User
from arena.generation.connecting import connect_by_name, endpoint_for
from arena.generation.providers.services import service_for
from arena.generation.providers.types import Connection
from benchmarks.site import many_prompts

NEVER_CALLED = "http://127.0.0.1:9/v1"


def unanswered(prompts: int) -> None:
    arena = many_prompts.fill(prompts)
    service = service_for("openai", NEVER_CALLED).key
    endpoint = endpoint_for(Connection(service, NEVER_CALLED, ""), 8).name
    for name in "ABC":
        settings = {"max_tokens": 100, "input_price": 1, "output_price": 2}
        connect_by_name(arena, endpoint=endpoint, name=name, model_id=name, **settings)
    print(0)


def measure(slug: str, page: str) -> None:
    """Prints the seconds of the page and of the list of prompts, and the peak in megabytes."""
    admin = Client(headers={"Host": "127.0.0.1"})
    admin.force_login(User.objects.get_or_create(email="admin@example.com", is_site_admin=True)[0])

    def seconds(name: str) -> float:
        started = time.perf_counter()
        assert admin.get(reverse(name, args=[slug])).status_code == 200
        return time.perf_counter() - started

    seconds("prompts")  # loads the code and the templates
    found = seconds(page), seconds("prompts")
    print(json.dumps([*found, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))
