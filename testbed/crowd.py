"""Staff who vote and managers who watch, over plain HTTP on loopback."""

import http.client
import random
import re
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode

SLUG = "trial"
CSRF = "c" * 32

_ENROL = """
import json
from django.test import Client
from arena.accounts.models import User
from arena.contests.lifecycle import named_arena, open_arena
arena, sessions = named_arena("{slug}"), []
for number, role in enumerate({roles}):
    user = User.objects.create(email=f"{{role}}{{number}}@{slug}.example", password="!")
    arena.memberships.create(user=user, role=role)
    (client := Client()).force_login(user)
    sessions.append(client.session.session_key)
open_arena(arena)
print(json.dumps(sessions))
"""
_STORED = """
import json
from votes.models import Vote
battles = Vote.objects.exclude(battle=None).values_list("battle", flat=True)
print(json.dumps(list(map(str, battles))))
"""


def sample_answer(prompt, model, characters=None):
    """About as formatted as a real one, and as long unless a length is given."""
    paragraph = "The **quick** answer is to check the order, and then write to the customer. " * 4
    items = 1 + characters // len(paragraph) if characters else 3 + (prompt + model) % 4
    return (f"Reply {model} to {prompt}.\n\n" + f"- {paragraph}\n" * items)[:characters]


def load_sample(installation, prompts=30, models=6, slug=SLUG):
    rows = [
        f'{p},Task {p},Model {m},"{sample_answer(p, m)}"'
        for p in range(prompts)
        for m in range(models)
    ]
    answers = installation.write("answers.csv", "\n".join(["prompt_id,prompt,model,answer", *rows]))
    installation.run("import", slug, answers)


def enrol(installation, roles, slug=SLUG):
    """Open the arena to new people with these roles, and return their sessions."""
    return installation.python(_ENROL.format(slug=slug, roles=roles))


def stored_votes(installation):
    return installation.python(_STORED)


def posted(form):
    """With its token, as the page sends it."""
    return urlencode(form | {"csrfmiddlewaretoken": CSRF}) if form else ""


class Visitor:
    def __init__(self, port, session, slug=SLUG, keeps_alive=False):
        self.port, self.home = port, f"/arenas/{slug}/"
        self.seconds, self.errors = [], 0
        self._kept_link = self._new_link() if keeps_alive else None
        self.headers = {
            "Cookie": f"arena_session={session}; csrftoken={CSRF}",
            "Content-Type": "application/x-www-form-urlencoded",
        }

    def ask(self, path, whole_page=False, **form):
        """The reply's text, or None after counting an error."""
        link = self._kept_link or self._new_link()
        headers = self.headers if whole_page else self.headers | {"HX-Request": "true"}
        started = time.perf_counter()
        try:
            link.request("POST" if form else "GET", self.home + path, posted(form), headers)
            reply = link.getresponse()
            text = reply.read().decode() if reply.status in (200, 204) else None
        except (OSError, http.client.HTTPException):
            text = None
        if text is None or not self._kept_link:
            link.close()
        self.seconds.append(time.perf_counter() - started)
        self.errors += text is None
        return text

    def _new_link(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=45)


class Voter(Visitor):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.battle, self.acknowledged = None, {}

    def act(self):
        """Vote. After an error the battle stays on the page, so the same vote is sent again."""
        self.read(self.send())

    def next_request(self):
        if not self.battle:
            return "vote/", {}
        return f"battles/{self.battle}/vote/", {"choice": random.Random(self.battle).choice("ab")}

    def read(self, page):
        if page is not None:
            if self.battle and "notice error" not in page:
                self.acknowledged[self.battle] = time.monotonic()
            found = re.search(r"battles/([\w-]+)/vote/", page)
            self.battle = found and found[1]

    def send(self):
        path, form = self.next_request()
        return self.ask(path, **form)


class Watcher(Visitor):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.stamp, self.votes, self.sightings = "", 0, []
        self.pace = 0

    def act(self):
        path, _ = self.next_request()
        self.read(self.ask(path))

    def next_request(self):
        return f"leaderboard/?seen={self.stamp}", {}

    def read(self, page):
        if page:
            self.pace = int(re.search(r"every (\d+)ms", page)[1]) / 1000
            self.stamp = re.search(r"seen=(\w+)", page)[1]
            if found := re.search(r"<span>([\d,]+) votes? on", page):
                self.votes = int(found[1].replace(",", ""))
                self.sightings.append((time.monotonic(), self.votes))


@contextmanager
def acting(visitors, every=None):
    """Each acts on a clock of its own, however slow the replies, until the block ends.

    Without `every`, they poll as often as the page says.
    """
    done = threading.Event()

    def repeat(visitor, due):
        while not done.wait(max(0, due - time.monotonic())):
            visitor.act()
            due = max(due + (every or visitor.pace), time.monotonic())

    chance, now = random.Random(0), time.monotonic()
    threads = [
        threading.Thread(
            target=repeat, args=[each, now + chance.uniform(0, every or 2)], daemon=True
        )
        for each in visitors
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()


def acknowledged(voters):
    return {battle: when for voter in voters for battle, when in voter.acknowledged.items()}
