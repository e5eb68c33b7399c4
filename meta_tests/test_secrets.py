import json
import sys

import pytest
from aiohttp import web

from meta_tests.asking import answering, ask
from meta_tests.running import ROOT
from meta_tests.simulated.provider import completion, error
from regimes.common.errors import InputError
from regimes.fixtures.models.address import is_openai
from regimes.fixtures.models.call import call_key
from regimes.fixtures.models.failures import Fault
from regimes.fixtures.models.roster import approved_names, resolve_model

KEYS = {
    name: f"sk-planted-{name.lower()}"
    for name in ("OPENAI_API_KEY", "DEEPINFRA_API_KEY", "ANTHROPIC_API_KEY")
}
ACCOUNT = {name: "planted-account" for name in ("OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID")}
OWN_KEY = {"REGIMES_API_KEY": "sk-planted-for-this-endpoint"}
TOKEN = "planted9f8e7d6c"


@pytest.fixture
def environment(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    for name in (*KEYS, *OWN_KEY, "OPENAI_BASE_URL", "HOSTED_VLLM_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    return set_variables


def resolved(name, **entry):
    return resolve_model(name, {name: entry}, {}, ROOT)


def headers_sent(name, **entry):
    with answering(error(400)) as (address, seen):
        ask(resolved(name, api_base=address, **entry))
    return dict(seen[0][0].headers)


def all_that_is_kept(model):
    return json.dumps([model.as_table(), model.description(), model.endpoint, repr(model)])


@pytest.mark.parametrize("route", ["", "litellm"])
@pytest.mark.parametrize("provider", ["openai", "deepinfra", "hosted_vllm", "anthropic"])
def test_an_address_gets_its_own_key_and_nothing_of_a_providers(environment, provider, route):
    environment(**KEYS, **ACCOUNT)
    assert "planted" not in str(headers_sent(f"{provider}/sim", route=route))
    environment(**OWN_KEY)
    assert OWN_KEY["REGIMES_API_KEY"] in str(headers_sent(f"{provider}/sim", route=route))


def test_a_self_hosted_route_keeps_its_own_variable(environment):
    environment(HOSTED_VLLM_API_KEY="for-vllm", **OWN_KEY)
    assert headers_sent("hosted_vllm/sim")["Authorization"] == "Bearer for-vllm"


def test_a_route_without_its_key_does_not_borrow_openais(environment):
    with answering() as (address, seen):
        environment(OPENAI_API_KEY=KEYS["OPENAI_API_KEY"], DEEPINFRA_API_BASE=address)
        (failure,) = ask(resolved("deepinfra/sim"))
    assert (failure.kind, seen) == (Fault.BAD_KEY, [])


def test_the_organisation_goes_to_openai_alone(environment, monkeypatch):
    def organisation():
        with answering(completion("Malawi.")) as (address, seen):
            environment(OPENAI_BASE_URL=address, **KEYS, **ACCOUNT)
            ask(resolved("openai/sim"))
        assert seen[0][0].headers["Authorization"] == f"Bearer {KEYS['OPENAI_API_KEY']}"
        return seen[0][0].headers.get("OpenAI-Organization")

    assert organisation() is None
    monkeypatch.setattr("regimes.fixtures.models.hosted.is_openai", lambda address: True)
    assert organisation() == "planted-account"
    hosts = ["https://api.openai.com", "http://api.openai.com", "https://api.openai.com.example"]
    assert list(map(is_openai, hosts)) == [True, False, False]


@pytest.mark.parametrize("status", [200, 401])
def test_a_key_that_is_echoed_is_written_nowhere(workspace, provider, live, status):
    async def echo(request, body, tries):
        text = f"You sent {request.headers['Authorization']} to {request.path}"
        return web.json_response(completion(text)) if status == 200 else error(status, text)

    provider.interfere = echo
    outputs = [
        "--alluredir=allure",
        "--junitxml=junit.xml",
        "--showlocals",
        "--full-trace",
        "--log-level=DEBUG",
    ]
    run = workspace.run(
        *live,
        f"--api-base={provider.url}/{TOKEN}",
        "--sample=3",
        "--snapshot-update",
        *outputs,
        env=KEYS | OWN_KEY,
    )
    assert {attempt.headers["Authorization"] for attempt in provider.attempts} == {
        f"Bearer {OWN_KEY['REGIMES_API_KEY']}"
    }
    written = b"".join(path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())
    assert b"[redacted]" in written
    assert b"planted" not in written + run.output.encode()


@pytest.mark.parametrize(
    "entry",
    [
        {"api_base": "http://me:planted@127.0.0.1:9"},
        {"api_base": "http://127.0.0.1:9/v1?key=planted"},
        {"api_key_env": "sk-planted"},
        {"parameters": {"api_key": "planted"}},
        {"parameters": {"extra_body": {"api_key": "planted"}}},
        {"parameters": {"extra_body": {"providers": [{"accessToken": "planted"}]}}},
        {"parameters": {"extra_body": {"Authorization": "planted"}}},
        {"parameters": {"user": "sk-planted-0123456789abcdef"}},
        {"parameters": {"extra_body": {"note": "planted in a variable"}}},
    ],
)
def test_a_secret_that_would_be_stored_is_refused_without_being_quoted(environment, entry):
    environment(GATEWAY_TOKEN="planted in a variable")
    with pytest.raises(InputError) as refusal:
        resolved("openai/sim", **entry)
    assert "planted" not in str(refusal.value)


def test_parameters_that_only_sound_secret_are_sent():
    extra = {"prompt_cache_key": "a", "stop_token_ids": [2], "eos_token": "</s>", "min_token": 1}
    assert resolved("openai/sim", parameters={"extra_body": extra}).parameters


@pytest.mark.parametrize("ending", [f"/{TOKEN}/v1", f"/v1?t={TOKEN}", "/plantedword/v1"])
@pytest.mark.parametrize("given_by", ["variable", "api_base"])
def test_a_token_in_an_address_is_in_the_key_and_nowhere_else(environment, ending, given_by):
    async def echo(request):
        return error(404, f"Nothing at {request.path_qs}")

    with answering(echo) as (origin, seen):
        address = origin + ending
        environment(**KEYS, **({"OPENAI_BASE_URL": address} if given_by == "variable" else {}))
        model = resolved("openai/sim", api_base=address if given_by == "api_base" else "")
        (failure,) = ask(model)
    assert "planted" in seen[0][0].path_qs
    assert "planted" not in all_that_is_kept(model) + str(failure)
    assert model.key([], {}) == call_key("openai/sim", address, [], {})


@pytest.mark.parametrize(
    "path",
    ["/v1", "/team-a/v1/", "/llama-3-70b/v1", "/openai/deployments/x?api-version=2025-01-01"],
)
def test_an_approved_model_with_an_ordinary_address_is_found_again(path):
    model = resolved("openai/llama-3-70b", api_base=f"https://llm.example.org{path}")
    assert resolved(model.name, **model.as_table()).key([], {}) == model.key([], {})


def test_an_address_that_was_hidden_is_asked_for_and_never_called():
    stored = resolved("openai/sim", api_base=f"http://127.0.0.1:9/{TOKEN}").as_table()
    with pytest.raises(InputError, match="--api-base"):
        resolved("openai/sim", **stored)
    replays_by_name = resolved("openai/sim", **stored, endpoint_name="ours")
    with pytest.raises(InputError, match="--api-base"):
        ask(replays_by_name)


def test_an_id_takes_no_entrys_behaviour_but_finds_its_approval():
    def by_name(name, own=None):
        return resolve_model(name, own or {}, {}, ROOT)

    assert by_name("openai/gpt-5.5").parameters == {}
    assert by_name("gpt-5.5").parameters["reasoning_effort"] == "none"
    assert approved_names("openai/gpt-5.5", {}) == ["openai/gpt-5.5", "gpt-5.5"]
    assert by_name("anthropic/claude-sonnet-4-6").name == "claude-sonnet-4-6"
    assert by_name("HuggingFaceTB/SmolLM2-135M-Instruct").shipped
    ours = {"id": "openai/ours", "api_base": "http://127.0.0.1:9"}
    assert by_name("openai/ours", {"ours": ours}).api_base == ours["api_base"]
    with pytest.raises(InputError, match="--model ours"):
        by_name("openai/ours", {"ours": ours | {"parameters": {"top_p": 0.5}}})


USER_TEST = """
import os, pytest, urllib3

@pytest.mark.vcr
def test_ask():
    body = {"model": "sim", "messages": [{"role": "user", "content": os.environ["ASK"]}]}
    headers = {"Authorization": "Bearer planted", "x-api-key": "planted"}
    assert urllib3.request("POST", os.environ["URL"] + "?key=planted", json=body, headers=headers).status == 200
"""


def test_a_users_vcr_test_keeps_no_key_and_matches_on_the_prompt(workspace, provider):
    workspace.write("test_mine.py", USER_TEST)
    workspace.write("regimes.toml", "")

    def run(question, *arguments):
        return workspace.command(
            "test_mine.py",
            *arguments,
            command=[sys.executable, "-m", "pytest"],
            env={"URL": provider.url, "ASK": question},
        )

    run("one", "--record-mode=once").expect(0)
    (cassette,) = workspace.folder.glob("cassettes/*/*.yaml")
    assert "planted" not in cassette.read_text()
    run("one").expect(0)
    run("two").expect(1, "CannotOverwriteExistingCassette")
    assert len(provider.attempts) == 1
