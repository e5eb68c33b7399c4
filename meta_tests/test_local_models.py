"""The real SmolLM2-135M-Instruct, in process and behind a third-party server."""

import asyncio
import os
import shutil
import signal
import socket
import sys
import time
import weakref
from pathlib import Path

import pytest

from benchmarks.local_generation import conversations, plain_generate
from meta_tests.running import TORCH_WATCH
from regimes.fixtures.conditions.condition import Condition
from regimes.fixtures.conditions.request import Request
from regimes.fixtures.items.catalogue import collector_paused
from regimes.fixtures.models.local.batching import Batcher, connect
from regimes.fixtures.models.local.generation import ChatModel, end_tokens
from regimes.fixtures.models.local.template import ChatTemplate, Unrenderable
from regimes.fixtures.models.roster import ROSTER, resolve_model

SOURCE = ROSTER["smollm2-135m"]["id"].removeprefix("local/")
REVISION = ROSTER["smollm2-135m"]["parameters"]["revision"]
FEW = ["-m", "regime2 and not extended", "--items=facts", "--sample=2", "-k", "test_claim"]
WITHOUT_TORCH = "import sys\nsys.modules['torch'] = None\n"


def replies(run):
    return run.observations[["item", "condition", "reply"]]


def test_recording_again_gives_the_shipped_replies_and_loads_the_model_once(workspace):
    shipped = replies(workspace.run(*FEW, "--model=smollm2-135m"))
    run = workspace.run(
        *FEW,
        "--model=smollm2-135m",
        "--record-mode=rewrite",
        "-n2",
        env=workspace.plugin(TORCH_WATCH),
    )
    assert "Recorded 10 calls" in run.output
    assert (workspace.folder / "torch-loads").read_text() == "x"
    assert replies(run).equals(shipped)


@pytest.fixture(scope="module")
def chat():
    return ChatModel(SOURCE, REVISION)


@pytest.fixture
def template(chat, monkeypatch):
    def with_source(source, **options):
        monkeypatch.setattr(chat.tokenizer, "chat_template", source)
        return ChatTemplate(chat.tokenizer, options)

    return with_source


def test_each_call_has_its_own_token_limit_and_half_an_emoji_does_no_harm(chat):
    async def ask_both():
        batcher, request = Batcher("small", chat), Request.plain("Tell me a long story. \ud83d")
        return await asyncio.gather(*(batcher.ask(request, {"max_tokens": n}) for n in (2, 5)))

    assert [(r.usage["output"], r.finish) for r in asyncio.run(ask_both())] == [
        (2, "length"),
        (5, "length"),
    ]


def test_markers_stay_in_the_reply_and_the_tokenisers_end_token_ends_it(chat, monkeypatch):
    monkeypatch.setattr(chat.model.generation_config, "eos_token_id", None)
    assert end_tokens(chat.model, chat.tokenizer) == {chat.tokenizer.eos_token_id}
    # A special token that is no end token stands in for </think>.
    written = chat.tokenizer.encode("Hmm<|im_start|>Split<|im_end|>")
    monkeypatch.setattr(chat, "_decode", lambda prompts, max_tokens: [(0, written)])
    ((_, reply),) = chat.answer([Request.plain("Where?").messages], 9)
    assert (reply.text, reply.finish) == ("Hmm<|im_start|>Split", "stop")


def test_a_template_gets_its_options_and_a_fixed_date(template):
    source = """{{ strftime_now("%d %B %Y") }} {{ enable_thinking }} {{ messages[0].content }}"""
    text = template(source, enable_thinking=False).text(Request.plain("Where?").messages)
    assert text == "01 January 2026 False Where?"


def test_a_tools_result_reaches_the_prompt_or_the_error_says_what_to_do(chat, template, facts):
    request = Condition("tool", ("{question}",), tool_result="{false}").request(facts[0])
    assert facts[0].documents["false"] in chat.template.text(request.messages)
    arguments = "{{ messages[1].tool_calls[0].function.arguments.query }}{{ messages[2].content }}"
    assert template(arguments).text(request.messages).startswith(facts[0].question)
    for source in ["{{ messages[0].content }}", "{{ raise_exception('Roles must alternate') }}"]:
        with pytest.raises(Unrenderable, match=r'lacks = \["tools"\]'):
            template(source).text(request.messages)


def test_batching_gives_the_text_of_plain_generate(chat):
    asked = conversations(12)
    ours = dict(chat.answer(asked, 24))
    assert [ours[index].text for index in range(len(asked))] == plain_generate(SOURCE, REVISION)(
        asked, 24
    )


def test_a_folder_is_known_by_its_content(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    keys = set()
    for weights in (b"first", b"later"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        keys.add(resolve_model(f"local/{tmp_path}", {}, {}, tmp_path).key([], {}))
    assert len(keys) == 2


def test_a_missing_extra_or_model_gives_one_message(workspace):
    recording = ["--record-mode=rewrite", "-k", "test_claim"]
    for marker, extra in [("regime2", "local"), ("interp", "interp")]:
        run = workspace.run(
            "-m", marker, "--model=smollm2-135m", *recording, env=workspace.plugin(WITHOUT_TORCH)
        )
        assert "Traceback" not in run.expect(3, f'pip install ".[{extra}]"').output
    run = workspace.run(
        "-m", "interp", "--model=gemma-2-2b", *recording, env={"HF_HUB_OFFLINE": "1"}
    )
    assert "Traceback" not in run.expect(3, "If the model is gated", "HF_TOKEN").output


def test_both_routes_record_the_same_replies_from_transformers_serve(workspace):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [shutil.which("transformers", path=Path(sys.executable).parent)]
    server = workspace.start(
        "serve", "--host=127.0.0.1", f"--port={port}", "--log-level=critical", command=command
    )

    def is_up():
        assert server.poll() is None, server.stdout.read()
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    entry = f'id = "openai/{SOURCE}@{REVISION}"\napi_base = "http://127.0.0.1:{port}/v1"\n'
    entry += "parameters = { max_tokens = 24 }\n"
    recorded = {}
    try:
        deadline = time.monotonic() + 120
        while not is_up():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        for route in ("direct", "litellm"):
            workspace.write("regimes.toml", f'[roster.served]\n{entry}route = "{route}"')
            run = workspace.run(*FEW, "--model=served", f"--store={route}", "--record-mode=once")
            assert "Recorded 10 calls" in run.output
            recorded[route] = run.observations[["item", "condition", "reply", "served", "outcome"]]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
    assert recorded["direct"].equals(recorded["litellm"])
    assert set(recorded["direct"]["outcome"]) & {"context", "memory"}
    assert SOURCE in recorded["direct"]["served"][0]


def test_a_model_is_let_go_before_the_next_is_loaded(monkeypatch, tmp_path):
    loaded, still_held, load = [], [], ChatModel.__init__

    def watched(chat, *arguments):
        still_held.extend(earlier() for earlier in loaded)
        load(chat, *arguments)
        loaded.append(weakref.ref(chat.model))

    async def use():
        async with connect(resolve_model("smollm2-135m", {}, {}, tmp_path)) as ask:
            await ask(Request.plain("Hello"), {"max_tokens": 1})

    monkeypatch.setattr(ChatModel, "__init__", watched)
    with collector_paused():
        asyncio.run(use())
        asyncio.run(use())
    assert still_held == [None]
