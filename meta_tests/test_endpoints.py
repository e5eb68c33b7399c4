"""An HTTP endpoint as the target."""

import datetime
import json
from dataclasses import replace

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from meta_tests.asking import DOCUMENT, HISTORY, REQUEST, answering, ask, gist
from meta_tests.running import ROOT
from meta_tests.simulated.provider import error
from regimes.common.errors import InputError
from regimes.fixtures.models.failures import Fault
from regimes.fixtures.models.json_shapes import filled
from regimes.fixtures.models.roster import resolve_model

BODY = {"query": "{question}", "passages": "{documents}"}
ENTRY = {"url": "http://127.0.0.1:9/ask", "body": BODY, "reply": "data.answer", "version": "1"}


def resolved(**changes):
    return resolve_model("service", {"service": ENTRY | changes}, {}, ROOT)


def test_a_whole_placeholder_keeps_its_type_and_text_stays_text():
    body = {
        "q": "{question}",
        "input": [{"docs": "{documents}", "turns": "{history}"}, 3, True],
        "each": ["first", {"text": "{document}"}],
        "prompt": 'Use {documents} for "{question}" as {"a": {"b": 1}}, {{question}}',
    }
    with answering({"data": {"answer": "Malawi."}}) as (address, seen):
        (reply,) = ask(resolved(url=address, body=body), [replace(REQUEST, documents=["A", "B"])])
    assert (reply.text, reply.served) == ("Malawi.", "1")
    assert seen[0][1] == {
        "q": "Where is Split?",
        "input": [{"docs": ["A", "B"], "turns": HISTORY}, 3, True],
        "each": ["first", {"text": "A"}, {"text": "B"}],
        "prompt": 'Use A\n\nB for "Where is Split?" as {"a": {"b": 1}}, {question}',
    }


@given(st.lists(st.sampled_from(["{question}", "{documents}", "{", "}", '"', "\\1", "$X", "7"])))
def test_nothing_in_a_question_is_expanded(pieces):
    request = replace(REQUEST, question="".join(pieces))
    expected = [request.question, f"{request.question} {DOCUMENT}"]
    assert filled(["{question}", "{question} {documents}"], request) == expected


@pytest.mark.parametrize(
    ("path", "response"),
    [
        ("choices[0].text", {"choices": [{"text": "Malawi."}]}),
        ("turns.-1", {"turns": ["Hello", "Malawi."]}),
        ("[0].0", [{"0": "Malawi."}]),
        ("", web.Response(text="Malawi.")),
    ],
)
def test_the_reply_is_found_by_its_path(path, response):
    with answering(response) as (address, _):
        assert gist(ask(resolved(url=address, reply=path))[0]) == ("Malawi.", "stop")


def test_what_is_no_answer_says_why():
    responses = [
        ({"data": {"text": "x"}}, Fault.TRANSIENT, "'answer' should be, it has the keys text"),
        ({"data": {"answer": ["x"]}}, Fault.TRANSIENT, "not text, but a list of 1"),
        ({"data": {"answer": ""}}, Fault.EMPTY, "empty"),
        (web.Response(text="<html>"), Fault.TRANSIENT, "not JSON"),
        (error(429), Fault.BUSY, "429"),
        (error(404), Fault.WRONG_ADDRESS, "404"),
    ]
    with answering(*(response for response, _, _ in responses)) as (address, _):
        failures = ask(resolved(url=address), [REQUEST] * len(responses))
    for failure, (_, kind, message) in zip(failures, responses, strict=True):
        assert failure.kind is kind
        assert message in str(failure)


@pytest.mark.parametrize(
    ("changes", "lacks"),
    [
        ({}, {"history", "instruction"}),
        ({"body": BODY | {"system": "Do so: {instruction}"}}, {"history"}),
        ({"body": {"chat": "{messages}"}}, set()),
        ({"body": [{"key": "chat", "value": "{messages}", "search_key": "{question}"}]}, set()),
        ({"body": {"chat": "{messages}"}, "lacks": "history"}, {"history"}),
    ],
)
def test_it_lacks_what_its_body_cannot_carry(changes, lacks):
    assert resolved(**changes).lacks == lacks


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"body": {"query": "{question}"}}, "cannot carry the documents"),
        ({"body": {"query": "{{question}}", "d": "{documents}"}}, "cannot carry the question"),
        ({"body": BODY | {"past": "{histroy}"}}, "Did you mean 'history'"),
        ({"body": BODY | {"day": datetime.date(2026, 1, 1)}}, "quote it"),
        ({"body": BODY | {"api_key": "planted"}}, "body.api_key would be stored"),
        ({"headers": {"X-Api-Key": "planted"}}, "from a variable"),
        ({"url": "http://me:planted@127.0.0.1:9"}, "credential"),
        ({"url": "localhost:8000"}, "must be a URL"),
        ({"version": "$NO_SUCH_SHA"}, "needs the variable NO_SUCH_SHA"),
    ],
)
def test_a_wrong_entry_is_refused(changes, message):
    with pytest.raises(InputError, match=message) as refusal:
        resolved(**changes)
    assert "planted" not in str(refusal.value)


def test_a_secret_is_sent_never_kept_and_not_needed_in_a_replay(monkeypatch):
    async def echo(request):
        return web.json_response({"data": {"answer": request.headers["Authorization"]}})

    with answering(echo) as (address, seen):
        entry = {"url": address, "headers": {"Authorization": "Bearer ${SERVICE_PASS}"}}
        replayed = resolved(**entry)
        with pytest.raises(InputError, match="SERVICE_PASS"):
            ask(replayed)
        monkeypatch.setenv("SERVICE_PASS", "planted-secret")
        (reply,) = ask(model := resolved(**entry))
    assert seen[0][0].headers["Authorization"] == "Bearer planted-secret"
    assert reply.text == "Bearer [redacted]"
    assert "planted" not in json.dumps([model.as_table(), model.description(), repr(model)])
    assert model.key([], {}) == replayed.key([], {})


@pytest.mark.parametrize("url", ["$SERVICE/ask", "http://127.0.0.1:9/$SHORT?code=planted"])
def test_a_token_in_the_url_is_not_kept(monkeypatch, url):
    monkeypatch.setenv("SERVICE", "http://127.0.0.1:9/planted123")
    monkeypatch.setenv("SHORT", "planted")
    model = resolved(url=url)
    assert "planted" not in json.dumps([model.as_table(), model.description(), repr(model)])


def test_a_changed_endpoint_has_other_keys_and_one_without_a_version_never_replays(monkeypatch):
    monkeypatch.setenv("GIT_SHA", "abc")
    changes = [
        {},
        {"version": "$GIT_SHA"},
        {"url": "http://127.0.0.1:9/other"},
        {"body": BODY | {"top_k": 3}},
        {"reply": "data.draft"},
        {"headers": {"X-Variant": "b"}},
    ]
    models = [resolved(**change) for change in changes]
    assert len({model.key([], {}) for model in models}) == len(changes)
    assert len({str(model.description()) for model in models}) == len(changes)
    assert all(model.replayable for model in models)
    assert not resolved(version="").replayable
    moved = [resolved(url=url, endpoint_name="ours") for url in (ENTRY["url"], "$UNSET")]
    assert moved[0].key([], {}) == moved[1].key([], {})
