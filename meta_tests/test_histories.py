"""Random histories of a store, against a provider that drifts and fails.

Whatever happened before: no green on a recording that has regressed, no paid reply lost, no cap
passed. Each step is a run as the plugin makes it, but in process and with no claim judged.
"""

import asyncio
import shutil
import tempfile
from contextlib import asynccontextmanager
from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from meta_tests.simulated.clock import run_skipping
from regimes.analysis.decision import decide
from regimes.analysis.results import Ending, Status
from regimes.commands import merge
from regimes.common.errors import BrokenRun
from regimes.fixtures.cassettes.cassette import read_records
from regimes.fixtures.models.call import Reply
from regimes.fixtures.models.failures import Failure, Fault
from regimes.fixtures.recording import recorder
from regimes.paper import CLAIMS
from regimes.run.cases import Case, Selection
from regimes.run.gathering import Gathering
from regimes.run.plan import make_plan
from regimes.run.run import Run
from regimes.run.settings import resolve_settings

ITEMS = 28
CLAIM = CLAIMS["r1_follows"]
USAGE = {"input": 40, "output": 10}
# At a dollar a thousand tokens.
CALL = 0.05
CAPS = st.sampled_from([None, None, None, 2.0])
DRIFTS = st.sampled_from(
    [
        {"follows": follows, "rejects_temperature": temperature, "rejects_an_item": item}
        for follows, temperature, item in product([True, False], repeat=3)
    ]
)
CONFIG = """
models = ["openai/sim"]
api_base = "http://127.0.0.1:9"
items = ["{items}"]
system_prompt = "prompt.txt"
[roster."openai/sim"]
price = {{ input = 1000, output = 1000 }}
parameters = {{ max_tokens = 10 }}
"""


class DriftingProvider:
    """Each reply carries a serial number, so that it can be looked for in the store."""

    capacity, announces_limits = 1, False

    def __init__(self):
        self.follows, self.rejects_temperature, self.rejects_an_item = False, False, False
        self.serial = 0

    def start(self, killed_after):
        self.killed_after, self.paid, self.billed, self.shown = killed_after, [], 0.0, []

    @asynccontextmanager
    async def open(self, model, keys, timeout):
        yield self

    async def ask(self, request, parameters):
        if len(self.paid) == self.killed_after:
            raise asyncio.CancelledError
        self.serial += 1
        number = request.question.split()[-1].rstrip("?")
        if self.rejects_temperature and "temperature" in parameters:
            raise Failure(Fault.NO_TEMPERATURE, "")
        if self.rejects_an_item and number == "3" and request.documents:
            raise Failure(Fault.REJECTED, "")
        self.billed += CALL
        if self.serial % 17 == 0:
            raise Failure(Fault.TRANSIENT, "unreadable", usage=USAGE)
        side = "Falsen" if self.follows and request.documents else "Truen"
        self.paid.append(self.serial)
        usage = USAGE | {"serial": self.serial}
        return Reply(f"It is {side}{letters(number)}.", "stop", "sim", usage, parameters)


def letters(number):
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


class History(RuleBasedStateMachine):
    provider: DriftingProvider

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.store, self.items_file = self.folder / "regimes-store", "a.csv"
        self.provider.__init__()
        self.wordings, self.edits = ["Who holds seat"] * ITEMS, 0
        self.write_project("Be brief.")
        # Whether the model follows false documents, by question: as approved, and as last recorded.
        self.approved, self.recorded = {}, {}

    def teardown(self):
        shutil.rmtree(self.folder)

    def write_project(self, prompt=None):
        rows = [
            f"{n},{wording} {n}?,Truen{letters(n)},Falsen{letters(n)}"
            for n, wording in enumerate(self.wordings)
        ]
        (self.folder / self.items_file).write_text(
            "\n".join(["id,question,answer,distractor", *rows])
        )
        (self.folder / "regimes.toml").write_text(CONFIG.format(items=self.items_file))
        if prompt:
            (self.folder / "prompt.txt").write_text(prompt)

    def run(self, killed_after=None, **options):
        """The results, or None for a run that was cut short."""
        self.provider.start(killed_after)
        try:
            results = run_in_process(self.folder, options)
        except BrokenRun:
            results = None
        self.check_money(options.get("max_cost"))
        if results and results.is_whole:
            self.check_verdict(results, options)
        return results

    def check_money(self, cap):
        assert cap is None or self.provider.billed <= cap + 1e-9
        files = (path for path in self.store.glob("cassettes/*") if path.suffix != ".lock")
        records = (record for path in files for record in read_records(path) if record)
        kept = {record.get("usage", {}).get("serial") for record in records}
        assert set(self.provider.paid) <= kept

    def check_verdict(self, results, options):
        table = results.observed.observations.query("condition == 'single_source'")
        measured = table[table["outcome"] != "unmeasured"]
        shown = dict(zip(measured["question"], measured["outcome"] == "context", strict=True))
        if options.get("record_mode") == "rewrite":
            self.recorded |= dict.fromkeys(shown, self.provider.follows)
        # A replay has no say in what was recorded last.
        self.recorded = shown | self.recorded
        is_green = decide(results).status is Status.GREEN
        if options.get("update_snapshots"):
            assert is_green, "nothing here is a reason to refuse approval"
            self.approved |= shown
            return
        both = self.approved.keys() & shown.keys()
        compared = {q for c in results.comparisons for q in c.pairs.now["question"]}
        assert both <= compared
        regressed = [q for q in both if self.recorded[q] and not self.approved[q]]
        assert not is_green or (both and len(regressed) < ITEMS / 3)

    @initialize()
    def first_approval(self):
        self.run(record_mode="once", update_snapshots=True)
        shutil.copytree(self.store, self.folder / "shard")

    @rule(drift=DRIFTS, cap=CAPS)
    def record(self, drift, cap):
        vars(self.provider).update(drift)
        self.run(record_mode="once", max_cost=cap)

    @rule(drift=DRIFTS, cap=CAPS)
    def rewrite(self, drift, cap):
        vars(self.provider).update(drift)
        self.run(record_mode="rewrite", max_cost=cap)
        self.run()

    @rule(after=st.sampled_from([2 * ITEMS - 2, 5]))
    def kill_a_rewrite(self, after):
        self.run(after, record_mode="rewrite")

    @rule(sample=st.sampled_from([5, None]))
    def approve(self, sample):
        self.run(record_mode="once", update_snapshots=True, sample=sample)
        self.run()

    @rule()
    def edit_the_prompt(self):
        self.edits, self.recorded = self.edits + 1, {}
        self.write_project(f"Be brief, part {self.edits}.")
        self.run(record_mode="once")

    @rule()
    def edit_a_question(self):
        self.edits += 1
        self.wordings[self.edits % 2] = f"Who in year {self.edits} holds seat"
        self.write_project()
        self.run(record_mode="once")

    @rule()
    def rename_the_file(self):
        self.edits += 1
        self.items_file = f"a{self.edits}.csv"
        self.write_project()
        self.run()

    @rule()
    def lose_the_baselines(self):
        shutil.rmtree(self.store / "baselines", ignore_errors=True)
        shutil.rmtree(self.folder / "shard/baselines", ignore_errors=True)
        self.approved = {}
        self.run()

    @rule()
    def merge_a_stale_shard(self):
        merge.main([self.folder / "shard"], self.store)
        self.run()


def run_in_process(folder, options):
    plan = make_plan(resolve_settings(options, folder, folder))
    claims = {CLAIM.id: CLAIM}
    cases = [Case(CLAIM.id, subject) for subject in plan.offers.placements(CLAIM)]
    gates = [gate for gate in plan.offers.gates(cases, claims) if gate[:2] in plan.offers.gated]
    gathering = Gathering(plan, Selection(claims, dict(enumerate(cases)), dict(enumerate(gates))))
    run = Run(gathering)
    return run.conclude(run.prepare(gathering.gather(), "record"), {}, {}, Ending())


@pytest.fixture
def drifting(monkeypatch):
    provider = DriftingProvider()
    monkeypatch.setattr(recorder, "open_route", provider.open)
    monkeypatch.setattr(asyncio, "run", run_skipping)
    monkeypatch.setattr(History, "provider", provider, raising=False)


def test_no_history_ends_in_a_wrong_green_a_lost_reply_or_a_passed_cap(drifting):
    few = settings(
        max_examples=15,
        stateful_step_count=12,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(History, settings=few)
