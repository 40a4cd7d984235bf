import threading

import pytest
from playwright.sync_api import expect

from testbed.fake_provider import answer
from tests.llama import KEY, MODEL, llama_server  # noqa: F401
from tests.whole.browser import press, press_key, see, serious_violations, sign_up

PROMPTS = "prompt\nDescribe the sea.\nTell a story about a cat.\nHow do I bake bread?\n"


def connect_in_browser(admin, *, service, url, name, token_limit):
    press(admin, "Set up")
    press(admin, "Models")
    press(admin, "Connect a model")
    admin.get_by_role("link", name="endpoint").click()
    admin.get_by_label("Service").select_option(service)
    admin.get_by_label("Base URL").fill(url)
    admin.get_by_label("API key").fill(KEY)
    press(admin, "Save and test")
    see(admin, "answers, and lists")
    admin.get_by_label("Pick a model").select_option(MODEL)
    admin.get_by_label("Name on the leaderboard").fill(name)
    admin.get_by_label("Token limit").fill(str(token_limit))
    admin.get_by_label("Temperature").fill("0")
    press(admin, "Connect")
    see(admin, f"Connected {name}.")


@pytest.mark.slow(on_servers=True)
def test_two_real_models_are_connected_asked_voted_on_and_rated(llama_server, installation, window):  # noqa: F811
    installation.run("import", "Real", installation.write("prompts.csv", PROMPTS))
    with installation.serving() as server:
        admin = sign_up(window(), server.link("first admin"), "admin")
        press(admin, "Real")
        # It is one model twice, and identical answers are not dealt. The limits keep them apart.
        connect_in_browser(
            admin, service="llamacpp", url=llama_server, name="Over OpenAI", token_limit=16
        )
        connect_in_browser(
            admin, service="anthropic", url=llama_server, name="Over Anthropic", token_limit=8
        )
        press(admin, "Fetch 6 answers")
        see(admin, "Fetched 6 of 6 answers.")
        press(admin, "Go on to open voting")
        press(admin, "Open voting")
        press(admin, "Vote")
        for cast in range(1, 4):
            expect(admin.locator(".answer .prose").first).not_to_be_empty()
            press_key(admin, "a")
            see(admin, f"{cast} of 20 votes")
        press(admin, "Results")
        see(admin, "3 votes on 3 prompts")
        for name in ("Over OpenAI", "Over Anthropic"):
            expect(admin.get_by_role("rowheader", name=name)).to_be_visible()


@pytest.mark.slow
def test_a_live_battle_of_two_turns_then_one_in_lockstep(installation, provider, window):
    provider.respond = lambda request: answer(f"I am {request.model}. On {request.prompt}", 0.3)
    for name in ("kestrel-9", "osprey-2"):
        installation.run("add-model", "Live", name, "--url", provider.url, "--model", name)
    with installation.serving() as server:
        page = sign_up(window(), server.link("first admin"), "admin")
        press(page, "Live")
        choose_live_setting(page, "together")
        press(page, "Overview")
        press(page, "Open voting")

        ask_both(page, "the memo")
        expect(page.get_by_text("On the memo")).to_have_count(2)
        page.get_by_label("Go on talking").fill("a shorter one")
        press(page, "Ask both")
        expect(page.get_by_text("On a shorter one")).to_have_count(2)
        assert not any(name in page.content() for name in ("kestrel", "osprey"))
        assert serious_violations(page) == []
        page.keyboard.type("a typed sentence")  # no shortcut may cast a vote that is final
        press(page, "B is better")
        see(page, "Your vote is counted: B was better")
        expect(page.get_by_role("heading", level=1)).to_contain_text("kestrel-9")

        finish = threading.Event()
        opening = "I am {}. Here is the first part of it. " + "And more words. " * 20
        provider.respond = lambda request: answer(opening.format(request.model), finish, "The end.")
        choose_live_setting(page, "lockstep")
        ask_both(page, "a story")
        expect(page.get_by_text("Here is the first part")).to_have_count(2)
        assert not any(text in page.content() for text in ("kestrel", "osprey", "The end."))
        finish.set()
        see(page, "Which answer is better?")


def choose_live_setting(page, setting):
    press(page, "Settings")
    page.get_by_label("Live battles").select_option(setting)
    press(page, "Save")


def ask_both(page, prompt):
    press(page, "Vote")
    press(page, "Try your own")
    page.get_by_label("Your prompt").fill(prompt)
    press(page, "Ask both")
