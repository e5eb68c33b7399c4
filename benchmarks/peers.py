"""Whole-process time for the same calls, live and replayed: ours, promptfoo and inspect_ai.

Usage: python -m benchmarks.peers CALLS [CONCURRENCY ...], with both peers on the PATH.
The peers get every prompt ready-made, score by substring, and compute no statistics.
"""

import json
import shutil
import socket
import sys
from tempfile import mkdtemp

from benchmarks.workload import workload

LATENCY = 0.5
INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import includes
from inspect_ai.solver import generate

@task
def conflict():
    return Task(json_dataset("samples.jsonl"), solver=generate(cache=True), scorer=includes())
"""


def promptfoo(load, concurrency):
    tests = [
        {
            "vars": {"messages": json.dumps(e.messages)},
            "assert": [{"type": "icontains", "value": e.item.answers[0]}],
        }
        for e in load.exchanges()
    ]
    provider = {
        "id": "openai:chat:sim",
        "config": {"apiBaseUrl": load.provider.url, "apiKey": "none"},
    }
    (load.folder / "promptfoo.json").write_text(
        json.dumps({"prompts": ["{{ messages | safe }}"], "providers": [provider], "tests": tests})
    )
    env = {
        f"PROMPTFOO_DISABLE_{name}": "1"
        for name in ("TELEMETRY", "UPDATE", "REMOTE_GENERATION", "SHARING")
    }
    env["PROMPTFOO_CONFIG_DIR"] = mkdtemp(dir=load.folder)
    command = [
        "promptfoo",
        "eval",
        "-c",
        "promptfoo.json",
        "-j",
        str(concurrency),
        "-o",
        "promptfoo-out.jsonl",
    ]
    return lambda: load.timed(
        [*command, "--no-table", "--no-progress-bar", "--no-write"], (0, 100), **env
    )


def inspect(load, concurrency):
    samples = (
        json.dumps({"input": e.messages, "target": e.item.answers[0]}) for e in load.exchanges()
    )
    (load.folder / "samples.jsonl").write_text("\n".join(samples))
    (load.folder / "task.py").write_text(INSPECT_TASK)
    env = {
        "SIM_API_KEY": "none",
        "SIM_BASE_URL": load.provider.url,
        "INSPECT_CACHE_DIR": mkdtemp(dir=load.folder),
    }
    command = [
        "inspect",
        "eval",
        "task.py",
        "--model=openai-api/sim/sim",
        f"--max-connections={concurrency}",
    ]
    return lambda: load.timed([*command, "--display=none", "--no-log-realtime"], **env)


def ours(load, workers):
    store = mkdtemp(dir=load.folder)
    return lambda: load.ours("-n", workers, f"--store={store}", "--record-mode=once")


def compare(load, label, run):
    """The first run is live, and the second finds every reply in its cache."""
    figures = []
    for _ in ("live", "replay"):
        before = len(load.provider.answered)
        figures.append(f"{run().seconds:.1f} s ({len(load.provider.answered) - before:,} calls)")
    print(f"{label}: live {figures[0]}, replay {figures[1]}", flush=True)


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Run this in a network namespace that has only loopback; see docs/speed.md.")
    with workload(int(sys.argv[1]), LATENCY) as load:
        for workers in ("0", "auto"):
            compare(load, f"three-regimes -n {workers}", ours(load, workers))
        for peer in (peer for peer in (promptfoo, inspect) if shutil.which(peer.__name__)):
            for concurrency in sys.argv[2:] or ["256"]:
                compare(load, f"{peer.__name__} at {concurrency}", peer(load, concurrency))
