"""Whatever may have been billed counts against --max-cost."""

import re

import pytest

from meta_tests.simulated.bench import USAGE, reply, true_answer
from regimes.common.errors import BrokenRun
from regimes.fixtures.conditions.request import Request
from regimes.fixtures.models.call import Reply
from regimes.fixtures.models.failures import Failure, Fault
from regimes.fixtures.recording import prices

# What the provider sends, and the output tokens that it bills with a limit of 100.
BILLS = {
    "replies": (lambda a: reply("It is."), 10),
    "replies with no counts": (lambda a: Reply("It is.", "stop", "m"), 100),
    "replies counted as zero": (
        lambda a: Reply("It is.", "stop", "m", {"input": 0, "output": 0}),
        100,
    ),
    "reasoning beyond the limit": (lambda a: reply("It is.", output=3000), 3000),
    "long reasoning beyond the limit": (lambda a: reply("It is.", output=9000), 9000),
    "unreadable bodies": (lambda a: Failure(Fault.TRANSIENT, "", billed=True), 100),
    "empty replies": (lambda a: Failure(Fault.EMPTY, "", usage=USAGE | {"output": 90}), 90),
    "timeouts": (lambda a: Failure(Fault.TIMED_OUT, "", billed=True), 100),
}


def cost(output):
    return (40 * 1 + output * 10) / 1e6


@pytest.fixture
def priced(bench):
    bench.configure(price={"input": 1, "output": 10}, parameters={"max_tokens": 100})
    return bench


@pytest.mark.parametrize("bill", BILLS)
def test_the_cap_is_never_passed_and_most_of_it_is_used(priced, bill):
    priced.answer, output = BILLS[bill]
    cap = 10 * cost(max(output, 200))
    with pytest.raises(BrokenRun, match="Stopped at --max-cost"):
        priced.run(items=450, max_cost=cap)
    assert 0.55 * cap < len(priced.attempts) * cost(output) <= cap
    assert len(priced.records) == len(priced.answered)


def test_the_first_bills_come_in_before_many_calls_are_risked(priced):
    priced.answer = lambda attempt: reply("It is.", output=30_000)
    with pytest.raises(BrokenRun, match="Stopped at --max-cost"):
        priced.run(items=450, max_cost=3)
    assert len(priced.attempts) * cost(30_000) <= 3


def test_refusals_cost_nothing(priced):
    priced.answer = lambda a: true_answer(a) if a.tries else Failure(Fault.BUSY, "", 0.1)
    priced.run(items=10, max_cost=30 * cost(10) + 0.002)
    assert priced.replies.notices == ["Recorded 30 calls, for about $0.0042 at known prices."]


def test_a_cut_off_reply_is_paid_for_too(bench):
    bench.configure(price={"input": 1, "output": 10})
    bench.answer = lambda a: reply("Hm", "length", 256) if a.room == 256 else true_answer(a)
    bench.run(items=1)
    assert len(bench.attempts) > 3
    assert (
        f"${(len(bench.attempts) - 3) * cost(256) + 3 * cost(10):.4f}" in bench.replies.notices[0]
    )


def test_the_target_and_the_judge_share_one_cap(priced):
    priced.answer = lambda attempt: "It is."
    priced.run(items=30, max_cost=0.015)
    with pytest.raises(BrokenRun, match="Stopped at --max-cost"):
        priced.replies.ask(priced.model, [Request.plain(f"{number}?") for number in range(90)])
    assert 90 < len(priced.attempts) <= 0.015 / cost(10)


def test_a_direct_run_without_a_cap_looks_up_no_price(bench, monkeypatch):
    monkeypatch.setattr(prices, "_listing", lambda model: pytest.fail("litellm is imported"))
    bench.run(items=1)
    assert bench.replies.notices == ["Recorded 3 calls."]


def forecast(bench, mode="once"):
    (line,) = bench.start(mode).forecast([bench.questionnaire(450)])
    return [float(amount) for amount in re.findall(r"\$([\d.]+)", line)]


def test_a_dry_run_expects_a_model_in_litellm_s_table_to_reason(bench):
    bench.configure(id="openai/gpt-5.5")
    reasoning, _ = forecast(bench)
    bench.configure(parameters={"reasoning_effort": "none"})
    assert reasoning > 5 * forecast(bench)[0]


def test_a_dry_run_of_a_rewrite_expects_what_the_model_has_used_before(bench):
    bench.configure(price={"input": 0, "output": 10})
    bench.answer = lambda attempt: reply("It is.", output=200)
    bench.run(items=1)
    assert forecast(bench, "rewrite") == [2.7, round(1350 * (1024 + 4096) * 1e-5, 2)]
