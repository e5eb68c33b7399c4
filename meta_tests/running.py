"""Run the suite as a user would: in another process, from a folder of its own."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
# No test may reach a real provider with a real key.
_PRIVATE = re.compile(r"PYTEST_.*|.*_API_(KEY|BASE)|.*_BASE_URL")

# A plugin that notes each process that loads torch.
TORCH_WATCH = """
import sys

def note(event, arguments):
    if event == "import" and arguments[0] == "torch.nn":
        with open("torch-loads", "a") as file:
            file.write("x")

sys.addaudithook(note)
"""


def clean_environment(**extra):
    return (
        {name: value for name, value in os.environ.items() if not _PRIVATE.fullmatch(name)}
        | {"COLUMNS": "200"}
        | extra
    )


@dataclass
class Outcome:
    code: int
    output: str
    reports: Path

    def expect(self, code, *texts):
        __tracebackhide__ = True
        assert self.code == code, self.output[-4000:]
        for text in texts:
            assert text in self.output, self.output[-4000:]
        return self

    def json(self, name):
        return json.loads((self.reports / f"{name}.json").read_text())

    def verdict(self, claim):
        (row,) = (row for row in self.json("verdicts") if row["claim"] == claim)
        return row

    @property
    def observations(self):
        return pd.read_csv(self.reports / "observations.csv", dtype=str, keep_default_na=False)


class Workspace:
    def __init__(self, folder):
        self.folder, self.store = folder, folder / "regimes-store"

    def start(
        self, *arguments, command=(sys.executable, "-m", "regimes"), cwd=None, env=None, **more
    ):
        return subprocess.Popen(
            [*command, *map(str, arguments)],
            cwd=cwd or self.folder,
            env=clean_environment(**env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
            **more,
        )

    def finish(self, process):
        try:
            output, _ = process.communicate(timeout=200)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        return Outcome(process.returncode, output, self.folder / "reports")

    def command(self, *arguments, **how):
        return self.finish(self.start(*arguments, **how))

    def run(self, *arguments, **how):
        return self.command("run", *arguments, **how)

    def in_checkout(self, *arguments, **how):
        places = [
            f"--store={self.store}",
            f"--report-dir={self.folder / 'reports'}",
            "-pno:cacheprovider",
        ]
        return self.command(
            *places, *arguments, command=[sys.executable, "-m", "pytest"], cwd=ROOT, **how
        )

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def plugin(self, source):
        """Options and environment that load this source into the run, workers included."""
        self.write("planted.py", source)
        return {"PYTHONPATH": str(self.folder), "PYTEST_PLUGINS": "planted"}

    def stored(self, pattern):
        return {
            path.relative_to(self.store).as_posix(): path.read_bytes()
            for path in self.store.glob(pattern)
        }

    def recorded(self):
        return sum(text.count(b"\n") for text in self.stored("cassettes/*.jsonl").values())
