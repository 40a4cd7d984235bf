"""Everything that the site will give a person about an arena: pages, the API, files, commands."""

import html
import io
import re
import zipfile
from collections import deque
from contextlib import contextmanager
from itertools import product
from urllib.parse import parse_qs, urljoin, urlsplit

from click.testing import CliRunner
from django.db import transaction
from django.urls import Resolver404, resolve

from arena.cli import COMMANDS, main
from arena.contests.models import Prompt
from ratings.exports.files import KINDS
from tests.api.test_api import operations
from tests.routes import path_to, routes

# They run the site, set it up, fetch from models, or hand over the whole database.
COMMANDS_THAT_SHOW_NO_VOTES = (
    "serve demo web worker beat doctor manage password-link backup restore "
    "import rate add-model check-endpoint generate add-judge run-judges benchmarks tune"
)
# What differs between two requests, whoever voted. A label is keyed by the person on purpose.
_BY_CHANCE = re.compile(
    r'(?<=csrfmiddlewaretoken" value=")\w+|(?<=nonce=")[^"]+|(?<=seen=)\w+'
    r'|(?<=[Vv]oter )[0-9a-f]{8}\b|(?<=name="label" value=")\w+|(?<="downloaded_at": ")[^"]+'
    r"|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)


@contextmanager
def _without_effect():
    """An export may be logged, and the log is one of the pages."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _unzipped(data):
    if not data.startswith(b"PK"):
        return data.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(name + _unzipped(archive.read(name)) for name in archive.namelist())


def _text(response):
    said = f"{response.status_code} {response.get('Location')} {_unzipped(response.getvalue())}"
    return _BY_CHANCE.sub("*", said)


def _kinds_of(path):
    """A route is opened again for each query parameter that links give it."""
    address = urlsplit(path)
    try:
        match = resolve(address.path)
    except Resolver404:
        return set()
    names = parse_qs(address.query, keep_blank_values=True) or [None]
    return set() if match.namespace == "api" else {(match.url_name, name) for name in names}


def addresses(arena):
    """Of every route. One that takes a prompt gets a stored one and a live one."""
    live = arena.prompts.filter(status=Prompt.Status.LIVE).first()
    known = {"suggestion_id": arena.suggestions.waiting().first().pk}
    for name, parameters in routes():
        yield path_to(name, parameters, arena, **known)
        if "prompt_id" in parameters:
            one, other = live.answers.values_list("contestant", flat=True)
            yield path_to(
                name, parameters, arena, prompt_id=live.pk, contestant_id=one, rival_id=other
            )


def pages(client, start):
    waiting, seen = deque(start), set().union(*map(_kinds_of, start))
    while waiting:
        path = waiting.popleft()
        response = client.get(path, headers={"Authorization": "Bearer metrics"})
        yield f"GET {_BY_CHANCE.sub('*', path)}", (text := _text(response))
        for link in re.findall(r'<a [^>]*href="([/?][^"]*)"', text):
            target = urljoin(path, html.unescape(link))
            if new := _kinds_of(target) - seen:
                seen |= new
                waiting.append(target)


def api_replies(program, known):
    """Those that read. The others only return what they were sent, or a job."""
    for name, method, path in operations():
        if method == "GET":
            query = "?unblind=true&candidate=Alder&baseline=Birch&limit=1000"
            with _without_effect():
                text = _text(program.call(method, path.format(**known) + query))
            yield f"API {name}", text


def exports(client):
    asked = [*product(KINDS, ["csv", "jsonl"], [{}, {"with_files": ""}])]
    for what, file_format, more in [*asked, ("votes", "csv", {"name_voters": ""})]:
        with _without_effect():
            text = _text(client.send("export", what=what, format=file_format, unblind="", **more))
        yield f"export {what} {file_format} {list(more)}", text


def commands(arena, folder):
    lines = [
        "plan",
        "leaderboard",
        "leaderboard --format json",
        "judges --format json",
        "gate --candidate Alder --baseline Birch",
        "report -o out.html",
        "erase --comments",
        "erase --person sales0@example.com",
        "export --what votes -o out.csv --name-voters",
        *(f"export --what {what} -o out.jsonl.zip" for what in KINDS),
    ]
    walked = {line.split()[0] for line in lines}
    assert walked | set(COMMANDS_THAT_SHOW_NO_VOTES.split()) == set(COMMANDS)
    for line in lines:
        name, *options = line.split()
        options = [str(folder / each) if each.startswith("out.") else each for each in options]
        with _without_effect():
            result = CliRunner().invoke(main, [name, arena.slug, *options], catch_exceptions=False)
        text = result.output
        for written in folder.glob("out.*"):
            text += _unzipped(written.read_bytes())
            written.unlink()
        yield f"arena {line}", _BY_CHANCE.sub("*", text)
