import sys

import pytest
from aiohttp import web

from meta_tests.simulated.provider import completion, error

KEYS = {
    name: f"sk-planted-{name.lower()}"
    for name in ("OPENAI_API_KEY", "DEEPINFRA_API_KEY", "ANTHROPIC_API_KEY")
}
OWN_KEY = {"REGIMES_API_KEY": "sk-planted-for-this-endpoint"}


def keys_seen(provider):
    return {
        attempt.headers.get("Authorization", "").removeprefix("Bearer ")
        for attempt in provider.attempts
    }


@pytest.mark.parametrize("route", ["openai", "deepinfra", "hosted_vllm"])
def test_no_provider_key_goes_to_another_address(workspace, provider, live, route):
    workspace.run(*(a.replace("openai/", f"{route}/") for a in live), "--sample=1", env=KEYS)
    assert provider.answered
    assert "planted" not in str(provider.attempts)


def test_a_route_without_its_key_does_not_borrow_openais(workspace, provider):
    env = {"OPENAI_API_KEY": KEYS["OPENAI_API_KEY"], "DEEPINFRA_API_BASE": provider.url}
    run = workspace.run(
        "-m", "regime2", "--model=deepinfra/sim", "--sample=1", "--record-mode=once", env=env
    )
    run.expect(3, "the key is missing")
    assert "planted" not in str(provider.attempts)


@pytest.mark.parametrize("status", [200, 400, 401])
def test_a_key_that_is_echoed_is_written_nowhere(workspace, provider, live, status):
    async def echo(request, body, tries):
        text = f"You sent {request.headers['Authorization']}"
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
        *live, "--sample=3", "-n2", "--snapshot-update", *outputs, env=KEYS | OWN_KEY
    )
    assert keys_seen(provider) == {OWN_KEY["REGIMES_API_KEY"]}
    written = b"".join(path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file())
    assert b"[redacted]" in written
    assert b"planted" not in written + run.output.encode()


def test_a_key_in_the_address_or_the_parameters_is_refused(workspace, provider, live):
    run = workspace.run(*live, "--api-base=" + provider.url.replace("//", "//me:planted@")).expect(
        4, "credential"
    )
    assert "planted" not in run.output
    workspace.write("regimes.toml", '[roster."openai/sim"]\nparameters = { api_key = "planted" }')
    assert "planted" not in workspace.run(*live).expect(4, "cannot be set").output
    assert not provider.attempts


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

    def run(question, *arguments):
        return workspace.command(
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
