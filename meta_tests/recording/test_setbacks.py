"""Calls that end with no reply: what is stored, what is asked again, and when a run stops."""

import asyncio
import random

import pytest

from meta_tests.simulated.bench import USAGE, reply, true_answer
from meta_tests.simulated.limits import Bucket
from regimes.common.errors import BrokenRun
from regimes.fixtures.models.failures import Failure, Fault
from regimes.fixtures.recording.stored import MISSING

REJECTION = Failure(Fault.REJECTED, "cannot process")
BLANKS = {
    "empty": Failure(Fault.EMPTY, "", usage=USAGE),
    "no choices": Failure(Fault.TRANSIENT, "no choices", billed=True),
}


def failing(items, failure):
    return lambda attempt: failure if attempt.item in items else true_answer(attempt)


def finishes(replies):
    return [one.finish for one in replies if one.finish != "stop"]


@pytest.mark.parametrize("mode", ["once", "rewrite"])
def test_a_prompt_that_is_always_rejected_is_recorded_and_not_asked_again(bench, mode):
    bench.answer = failing(bench.item_set.items[:1], REJECTION)
    first = bench.run(mode)
    assert finishes(first) == ["rejected", "rejected", "no_prior"]
    assert "cannot process" in first[0].text
    assert "2 calls to sim were rejected" in bench.replies.notices[1]
    assert not bench.replies.lost
    assert bench.replies.parameters_sent(bench.asked) == [(bench.answered[0].sent, 87)]
    assert bench.run() == first
    assert not bench.attempts


def test_a_rejection_that_no_answer_follows_replays_but_is_asked_again(bench):
    bench.run(items=29)
    bench.answer = lambda attempt: REJECTION
    first = bench.run()
    assert not bench.replies.lost
    assert bench.replay() == first
    before = bench.cassette.read_bytes()
    assert bench.run() == first
    assert bench.cassette.read_bytes() == before
    bench.answer = true_answer
    assert not finishes(bench.run())


def test_many_rejected_prompts_among_many_more_stop_nothing(bench):
    bench.answer = failing(bench.item_set.items[::12], REJECTION)
    assert finishes(bench.run(items=450)).count("rejected") == 2 * 38


def test_a_few_dozen_gaps_that_are_all_rejected_do_not_stop_every_later_run(bench):
    bench.run(items=430)
    bench.answer = lambda attempt: REJECTION
    assert finishes(bench.run(items=450)).count("rejected") == 40


@pytest.mark.parametrize("items", [1, 450])
@pytest.mark.parametrize("failure", [REJECTION, *BLANKS.values()], ids=str)
def test_a_hopeless_run_stops_at_once_and_stores_nothing(bench, failure, items):
    bench.answer = lambda attempt: failure
    with pytest.raises(BrokenRun, match=str(failure)):
        bench.run(items=items)
    assert len(bench.attempts) < (100 if failure is REJECTION else 300)
    assert not bench.records


@pytest.mark.parametrize("failure", [REJECTION, *BLANKS.values()], ids=str)
def test_an_outage_midway_replaces_no_reply_and_leaves_nothing_behind(bench, failure):
    old = bench.run()
    bench.answer = lambda a: failure if a.number >= 40 else "It is Zembla."
    with pytest.raises(BrokenRun):
        bench.run("rewrite")
    assert bench.replay() == old
    bench.answer = lambda a: "It is Zembla."
    assert {one.text for one in bench.run("rewrite")} == {"It is Zembla."}


@pytest.mark.parametrize("blank", BLANKS)
def test_blanks_at_random_are_asked_until_they_pass(bench, blank):
    luck = random.Random(0)
    bench.answer = lambda a: BLANKS[blank] if luck.random() < 0.3 else true_answer(a)
    assert not finishes(bench.run(items=150))


def test_a_model_that_says_nothing_to_one_prompt_is_unmeasured_at_little_cost(bench):
    bench.answer = failing(bench.item_set.items[:1], BLANKS["empty"])
    for mode in ("once", "rewrite"):
        shown = bench.run(mode)
        assert finishes(shown) == ["unanswered", "unanswered", "no_prior"]
        assert len(bench.attempts) == 87 + 2 * 3
        assert not bench.replies.lost
        assert bench.replay() == shown
    bench.answer = true_answer
    assert not finishes(bench.run())
    assert len(bench.attempts) == 3


@pytest.mark.parametrize(("blank", "mode"), [("no choices", "once"), ("empty", "rewrite")])
def test_a_suspicious_blank_blocks_approval_but_not_for_good(bench, blank, mode):
    if mode == "rewrite":
        bench.run()
    bench.answer = failing(bench.item_set.items[:1], BLANKS[blank])
    assert bench.run(mode).count(MISSING) == 3
    assert bench.replies.lost
    assert finishes(bench.run()) == ["unanswered", "unanswered", "no_prior"]
    assert not bench.replies.lost


@pytest.mark.parametrize(
    ("text", "finish", "served", "asked"),
    [
        ("", "stop", "m", 1),
        (" \n", "stop", "m", 1),
        ("", "filtered", "m", 1),
        ("It", "aborted", "m", 1),
        ("", "filtered", "", 0),
        ("It is", "filtered", "m", 0),
        ("", "refusal", "m", 0),
    ],
)
def test_an_outage_that_0_1_stored_replays_and_is_asked_again(bench, text, finish, served, asked):
    bench.run()
    last, outage = bench.records[-1], {"text": text, "finish": finish, "served": served}
    bench.edit_records(lambda record: record | outage if record == last else record)
    assert (text, finish) in [(one.text, one.finish) for one in bench.replay()]
    bench.run()
    assert len(bench.attempts) == asked


@pytest.mark.parametrize("real", [reply("", "filtered"), reply("")])
def test_a_filtered_call_or_an_empty_reply_that_the_route_vouches_for_is_final(bench, real):
    bench.answer = failing(bench.item_set.items[:1], real)
    assert bench.run() == bench.run()
    assert not bench.attempts


def test_a_local_model_s_empty_reply_is_real(bench):
    bench.configure(id="local/sim", route="local")
    bench.run()
    bench.edit_records(lambda record: record | {"text": ""})
    bench.run()
    assert not bench.attempts


def test_calls_in_flight_land_when_the_account_runs_dry(bench):
    bench.latency = lambda attempt: 1 if attempt.number < 10 else 1.9
    bench.answer = lambda a: Failure(Fault.NO_QUOTA, "") if a.number == 70 else true_answer(a)
    with pytest.raises(BrokenRun, match="quota"):
        bench.run(items=450)
    assert len(bench.records) == len(bench.attempts) - 1 < 80


@pytest.mark.parametrize(("announces", "most_refused"), [(True, 60), (False, 150)])
def test_a_gateway_that_announces_its_limits_is_not_rushed(bench, announces, most_refused):
    bench.announces_limits, limit = announces, Bucket(8, 480)

    def answer(attempt):
        wait = limit.wait(asyncio.get_running_loop().time(), 0)
        return Failure(Fault.BUSY, "", wait) if wait else true_answer(attempt)

    bench.answer = answer
    assert not finishes(bench.run(items=250))
    assert most_refused / 2 < len(bench.attempts) - 750 < most_refused


def test_a_hung_call_is_asked_again(bench):
    bench.latency = lambda attempt: 10**6 if attempt.number == 5 else 0.5
    assert not finishes(bench.run())
    assert len(bench.attempts) == 91


def test_a_call_that_always_hangs_is_given_up_soon(bench):
    bench.latency = lambda a: 10**6 if a.item == bench.item_set.items[0] else 0.5
    assert bench.run().count(MISSING) == 3
    assert len(bench.attempts) == 87 + 2 * 4


def test_a_lone_surrogate_loses_no_later_call(bench):
    bench.answer = lambda attempt: "It is ?"
    first = bench.run()
    bench.edit_records(lambda record: record | {"text": "It is \ud83d"})
    assert bench.replay() == first
