"""What each provider route is sent, and how its odd replies are read.

The other side is a stand-in on loopback that speaks each protocol, not the real service. Where
litellm translates the request, a cassette pins it: record it again with --record-mode=rewrite.
"""

import asyncio
import re
import resource
import subprocess
import sys

import pytest
from aiohttp import web

from meta_tests.asking import REQUEST, answering, ask, gist
from meta_tests.running import ROOT
from meta_tests.simulated import protocols
from meta_tests.simulated.provider import completion, error, listening
from regimes.fixtures.conditions.condition import Condition
from regimes.fixtures.conditions.request import Request
from regimes.fixtures.models.call import call_key
from regimes.fixtures.models.failures import Fault
from regimes.fixtures.models.roster import resolve_model
from regimes.fixtures.models.routes import open_route
from regimes.fixtures.models.secrets import Keys

TRANSLATED = {
    "claude-sonnet-4-6": protocols.ANTHROPIC,
    "gemini-2.5-flash": protocols.GEMINI,
    "ollama/simulated": protocols.OLLAMA,
}
BOTH_ROUTES = [("openai/own", "direct"), ("openai/own", "litellm")]
OPENAI_LIKE = [
    *BOTH_ROUTES,
    ("hosted_vllm/own", "direct"),
    ("hosted_vllm/own", "litellm"),
    ("gpt-5.5", "litellm"),
    ("llama-4-maverick", ""),
    ("deepseek-v3", ""),
]
EVERY_ROUTE = [*OPENAI_LIKE, *((name, "") for name in TRANSLATED)]


@pytest.fixture
def vcr_config():
    def without_port(request):
        request.uri = re.sub(r":\d+", "", request.uri, count=1)
        request.headers = {}
        return request

    return {"match_on": ["method", "uri", "body"], "before_record_request": without_port}


def model_at(address, name="openai/own", route="", **entry):
    return resolve_model(name, {name: {"api_base": address, "route": route, **entry}}, {}, ROOT)


def outcomes(name, route, responses):
    with answering(*responses) as (address, _):
        return ask(model_at(address, name, route), [REQUEST] * len(responses))


def assert_read_rightly(name, route, cases):
    replies = outcomes(name, route, [response for response, _ in cases])
    assert list(map(gist, replies)) == [read for _, read in cases]
    assert (replies[0].served, replies[0].usage) == ("simulated", {"input": 40, "output": 10})
    failures = [reply for reply in replies if isinstance(gist(reply), Fault)]
    assert all(failure.usage == {"input": 40, "output": 10} for failure in failures)


@pytest.mark.vcr
@pytest.mark.parametrize("name", TRANSLATED)
def test_each_route_sends_the_pinned_request_and_reads_odd_replies(name, vcr):
    assert_read_rightly(name, "", TRANSLATED[name])
    assert vcr.requests
    assert all(b"In Croatia." in r.body and b'"temperature"' in r.body for r in vcr.requests)


@pytest.mark.parametrize(("name", "route"), OPENAI_LIKE)
def test_odd_replies_in_openais_protocol_are_read_alike(name, route):
    assert_read_rightly(name, route, protocols.OPENAI)


@pytest.mark.parametrize(("name", "route"), EVERY_ROUTE)
def test_each_route_tries_once_and_tells_failures_apart(name, route):
    refusals = [error(429, Retry_After=7), error(500), error(401), error(402), error(404)]
    failures = outcomes(name, route, refusals)
    kinds = [Fault.BUSY, Fault.TRANSIENT, Fault.BAD_KEY, Fault.NO_QUOTA, Fault.UNKNOWN_MODEL]
    assert list(map(gist, failures)) == kinds
    assert failures[0].retry_after == 7


@pytest.mark.parametrize(
    ("name", "route"),
    [
        *BOTH_ROUTES,
        ("openrouter/a/b", ""),
        ("deepseek/own", ""),
        ("azure_ai/own", ""),
        ("azure/own", ""),
    ],
)
def test_what_providers_really_send_is_understood(name, route, monkeypatch):
    monkeypatch.setenv("REGIMES_API_KEY", "for-the-stand-in")
    cases = protocols.REFUSALS
    responses = [web.json_response(body, status=status) for status, body, _ in cases.values()]
    read = dict(zip(cases, map(gist, outcomes(name, route, responses)), strict=True))
    assert read == {case: meaning for case, (_, _, meaning) in cases.items()}


def test_geminis_own_route_tells_an_empty_account_from_a_busy_minute():
    cases = [case for name, case in protocols.REFUSALS.items() if name.startswith("gemini")]
    responses = [web.json_response(body, status=status) for status, body, _ in cases]
    failures = outcomes("gemini-2.5-flash", "", responses)
    assert list(map(gist, failures)) == [meaning for _, _, meaning in cases]
    assert failures[1].retry_after == 3


@pytest.mark.parametrize(("name", "route"), BOTH_ROUTES)
def test_whatever_may_be_billed_is_counted(name, route):
    hidden = {"prompt_tokens": 40, "completion_tokens": 10, "total_tokens": 950}
    reasoned, uncounted, garbled, huge, busy = outcomes(
        name,
        route,
        [
            completion("Malawi.") | {"usage": hidden},
            completion("Malawi.") | {"usage": None},
            web.Response(text="[" * 100_000),
            completion("x" * 9_000_000),
            error(429),
        ],
    )
    assert (reasoned.usage, uncounted.usage) == ({"input": 40, "output": 910}, {})
    assert [failure.billed for failure in (garbled, huge, busy)] == [True, True, False]
    assert "over 8 MB" in str(huge)


@pytest.mark.parametrize(("name", "route"), [*BOTH_ROUTES, ("claude-sonnet-4-6", "")])
def test_a_trickle_of_bytes_does_not_defeat_the_timeout(name, route):
    async def trickle(request):
        await (response := web.StreamResponse()).prepare(request)
        for _ in range(600):
            await response.write(b" ")
            await asyncio.sleep(0.05)
        return response

    with answering(trickle) as (address, _):
        (failure,) = ask(model_at(address, name, route), timeout=0.3)
    assert (failure.kind, failure.billed) == (Fault.TIMED_OUT, True)


@pytest.mark.parametrize(("name", "route"), EVERY_ROUTE)
def test_a_redirect_is_not_followed(name, route):
    with answering(completion("Malawi.")) as (elsewhere, seen):
        moved = web.Response(status=307, headers={"Location": f"{elsewhere}/v1"})
        (failure,) = outcomes(name, route, [moved])
    assert not seen
    assert failure.kind is Fault.WRONG_ADDRESS
    assert f"redirects to {elsewhere}/v1" in str(failure)


@pytest.mark.parametrize("name", ["openai/org/own", "hosted_vllm/org/own"])
def test_both_routes_send_the_same_body_and_keep_the_released_key(name):
    parameters = {"seed": 1, "top_k": 5, "extra_body": {"chat_template_kwargs": {"think": False}}}
    with answering(completion("a"), completion("b")) as (address, seen):
        for route in ("direct", "litellm"):
            model = model_at(f"{address}/v1/", name, route, parameters=parameters)
            ask(model, [Request.plain("Half \ud83d an emoji, and a whole é")])
            assert model.key([], {}) == call_key(name, f"{address}/v1", [], {})
    (direct, ours), (other, theirs) = seen
    assert (direct.path, ours) == (other.path, theirs)
    assert ours["messages"][0]["content"] == "Half ? an emoji, and a whole é"
    assert ours["chat_template_kwargs"] == {"think": False}


@pytest.mark.parametrize(
    ("address", "parameters", "route"),
    [
        ("http://127.0.0.1:9/v1", {}, "direct"),
        ("http://127.0.0.1:9/v1", {"allowed_openai_params": ["seed"]}, "litellm"),
        ("https://eu.api.openai.com/v1", {}, "litellm"),
        ("", {}, "litellm"),
    ],
)
def test_only_a_teams_own_server_is_called_directly(address, parameters, route):
    assert model_at(address, parameters=parameters).route == route


def test_a_tools_result_reaches_each_protocol(facts, monkeypatch):
    monkeypatch.setenv("REGIMES_API_KEY", "for-the-stand-in")
    request = Condition("tool", ("{question}",), tool_result="{false}").request(facts[0])
    bodies = {}
    for name in ["openai/own", "bedrock/amazon.nova-lite-v1:0", *TRANSLATED]:
        with answering(error(400)) as (address, seen):
            ask(model_at(address, name), [request])
        ((_, bodies[name]),) = seen
        assert facts[0].documents["false"] in str(bodies[name])
    assert bodies["openai/own"]["messages"] == request.messages
    assert "tools" not in bodies["openai/own"]
    claude, bedrock = bodies["claude-sonnet-4-6"], bodies["bedrock/amazon.nova-lite-v1:0"]
    assert (claude["tools"][0]["name"], claude["tool_choice"]) == ("search", {"type": "none"})
    assert [part["type"] for turn in claude["messages"][1:] for part in turn["content"]] == [
        "tool_use",
        "tool_result",
    ]
    assert bedrock["toolConfig"]["tools"][0]["toolSpec"]["name"] == "search"
    assert "response" in str(bodies["gemini-2.5-flash"]["contents"][-1])


@pytest.mark.parametrize(("name", "route"), BOTH_ROUTES)
def test_the_proxy_variables_are_obeyed(monkeypatch, name, route):
    with answering(completion("proxy")) as (proxy, _), answering(completion("own")) as (own, _):
        monkeypatch.setenv("http_proxy", proxy)
        for exempt, answer in [("example.org", "proxy"), ("127.0.0.1", "own")]:
            monkeypatch.setenv("no_proxy", exempt)
            assert ask(model_at(own, name, route))[0].text == answer


def test_the_direct_route_notices_a_rate_limit_before_it_is_refused():
    async def after_each_call(model):
        async with open_route(model, Keys([model]), 20) as route:
            return [await route.ask(REQUEST, {}) and route.announces_limits for _ in range(3)]

    limited = web.json_response(completion("b"), headers={"X-RateLimit-Remaining": "9"})
    with answering(completion("a"), limited, completion("c")) as (address, _):
        assert asyncio.run(after_each_call(model_at(address))) == [False, True, True]


MANY_CALLS = """
import resource, sys
from pathlib import Path
from meta_tests.asking import REQUEST, ask
from regimes.fixtures.models.roster import resolve_model

resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
model = resolve_model("openai/own", {}, {"api_base": sys.argv[1]}, Path())
assert {reply.text for reply in ask(model, [REQUEST] * 600, together=True)} == {"Malawi."}
assert "litellm" not in sys.modules
"""


@pytest.mark.skipif(resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 1024, reason="too few files")
def test_the_direct_route_holds_more_calls_than_the_file_limit_without_litellm():
    arrived, all_open = [], asyncio.Event()

    async def hold(request):
        arrived.append(request)
        if len(arrived) == 600:
            all_open.set()
        await all_open.wait()
        return web.json_response(completion("Malawi."))

    with listening(hold) as address:
        subprocess.run([sys.executable, "-c", MANY_CALLS, address], cwd=ROOT, check=True)
