from dataclasses import replace

import pytest

from arena.generation.providers import transport
from arena.generation.providers.client import ask, list_models
from arena.generation.providers.types import Chat, Connection, ProviderError
from tests.llama import KEY, MODEL, llama_server  # noqa: F401

pytestmark = pytest.mark.slow

QUESTION = Chat(MODEL, ("What is the capital of France?",), max_tokens=16, temperature=0)


@pytest.fixture(params=["llamacpp", "responses", "anthropic"])
def connection(request, llama_server):  # noqa: F811
    return Connection(request.param, llama_server, KEY)


def test_a_real_model_answers(connection):
    seen = []
    reply = ask(connection, QUESTION, on_text=seen.append)
    assert "Paris" in reply.text
    assert reply.version == MODEL
    assert reply.input_tokens > 10
    assert 0 < reply.output_tokens <= 16
    assert len(seen) > 1


def test_a_real_model_reads_the_system_prompt_and_the_conversation(connection):
    def tokens_read(**changes):
        # llama.cpp may hang up after a stream. A run would retry, but this is a single attempt.
        transport.close_idle_connections()
        return ask(connection, replace(QUESTION, max_tokens=1, **changes)).input_tokens

    alone = tokens_read()
    messages = ("My name is Ada. " * 4, "Hello, Ada. " * 4, *QUESTION.messages)
    assert tokens_read(messages=messages) > alone + 32
    assert tokens_read(system="Answer in few words. " * 10) > alone + 20


def test_a_real_server_obeys_an_extra_field_beside_an_effort(connection):
    stop = "stop_sequences" if connection.service == "anthropic" else "stop"
    reply = ask(connection, replace(QUESTION, effort="low", extra_fields={stop: ["Paris"]}))
    assert reply.finish == "complete"
    assert "Paris" not in reply.text


def test_a_real_model_is_cut_off_at_its_limit(connection):
    reply = ask(connection, Chat(MODEL, ("Tell a long story.",), max_tokens=3, temperature=0))
    assert (reply.finish, reply.output_tokens) == ("cut_off", 3)


def test_a_real_server_lists_its_model(connection):
    assert list_models(connection) == [MODEL]


def test_a_real_server_refuses_a_wrong_key(connection):
    with pytest.raises(ProviderError, match="refused the key"):
        ask(Connection(connection.service, connection.url, "wrong"), QUESTION)


def test_a_prompt_too_long_for_a_real_model_fails_alone(connection):
    with pytest.raises(ProviderError, match="context") as caught:
        ask(connection, Chat(MODEL, ("word " * 3000,)))
    assert caught.value.permanent
    assert not caught.value.blocks_endpoint
