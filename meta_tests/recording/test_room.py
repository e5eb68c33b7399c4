"""How much room a call asks for, and which stored replies serve which token limit."""

import pytest

from meta_tests.simulated.bench import reply, true_answer
from regimes.common.errors import BrokenRun
from regimes.fixtures.models.failures import Failure, Fault
from regimes.fixtures.models.roster import resolve_model
from regimes.fixtures.recording.stored import MISSING


def needing(tokens, most=10**6, refusal=Fault.TOO_MUCH_ROOM):
    def answer(attempt):
        need = tokens(attempt) if callable(tokens) else tokens
        if attempt.room > most:
            return Failure(refusal, "too long")
        if attempt.room < need:
            return reply("Let me think", "length", attempt.room)
        return reply(true_answer(attempt), output=need)

    return answer


def rooms(attempts):
    return {attempt.room for attempt in attempts}


def finishes(replies):
    return {one.finish for one in replies}


def test_a_short_answer_is_given_little_room(bench):
    bench.run()
    assert bench.replies.parameters_sent(bench.asked) == [
        ({"temperature": 0, "max_tokens": 256}, 90)
    ]


@pytest.mark.parametrize(("need", "room"), [(500, 1024), (900, 4096), (3000, 4096)])
def test_a_reasoning_model_is_paid_twice_for_its_first_calls_only(bench, need, room):
    bench.answer = needing(need)
    first = bench.run(items=400)
    assert finishes(first) == {"stop"}
    assert len(bench.attempts) < 1200 + 70
    assert bench.replay(400) == first
    bench.run(items=450)
    assert [attempt.room for attempt in bench.attempts] == [room] * 150


def test_one_long_reply_does_not_raise_the_room_of_all(bench):
    bench.answer = needing(lambda a: 3000 if a.item == bench.item_set.items[30] else 10)
    assert finishes(bench.run(items=150)) == {"stop"}
    assert sum(attempt.room > 256 for attempt in bench.attempts) == 3


def test_what_is_cut_off_with_the_most_room_stands(bench):
    bench.answer = needing(5000)
    assert finishes(first := bench.run()) == {"length"}
    assert max(rooms(bench.attempts)) == 4096
    assert bench.run() == first
    assert not bench.attempts


def test_a_run_that_stopped_after_a_cut_off_reply_does_not_pay_for_it_again(bench):
    bench.answer = lambda a: Failure(Fault.NO_QUOTA, "") if a.tries else needing(300)(a)
    with pytest.raises(BrokenRun):
        bench.run(items=1)
    assert bench.replay(1) == [MISSING] * 3
    bench.answer = needing(300)
    assert finishes(bench.run(items=1)) == {"stop"}
    assert [attempt.room for attempt in bench.attempts[:2]] == [4096] * 2


@pytest.mark.parametrize("refusal", [Fault.TOO_MUCH_ROOM, Fault.REJECTED])
@pytest.mark.parametrize(("need", "finish"), [(1500, "stop"), (3000, "length")])
def test_a_small_server_is_asked_for_what_it_has(bench, need, finish, refusal):
    bench.answer = needing(need, most=2500, refusal=refusal)
    assert finishes(first := bench.run(items=150)) == {finish}
    assert len(bench.answered) < 450 + 70
    assert len(bench.attempts) < 2 * 450 + 70
    assert bench.run(items=150) == first
    assert not bench.attempts


@pytest.mark.parametrize(("need", "finish"), [(10, "stop"), (150, "length")])
def test_a_tiny_server_is_asked_for_less_than_the_least_default(bench, need, finish):
    bench.answer = needing(need, most=200)
    assert finishes(first := bench.run()) == {finish}
    assert rooms(bench.answered) == {128}
    assert len(bench.answered) == 90
    assert bench.replay() == first


def test_a_prompt_that_fits_no_room_is_rejected(bench):
    long = bench.item_set.items[0]
    bench.answer = lambda a: needing(10, most=0 if a.item == long else 10**6)(a)
    assert bench.run()[0].finish == "rejected"


def test_the_team_s_own_limit_is_neither_raised_nor_lowered(bench):
    bench.configure(parameters={"max_tokens": 100})
    bench.answer = needing(300)
    assert finishes(bench.run()) == {"length"}
    assert rooms(bench.attempts) == {100}
    bench.answer = needing(10, most=80)
    with pytest.raises(BrokenRun, match="too long"):
        bench.run("rewrite")
    assert rooms(bench.attempts) == {100}


def test_the_team_s_own_limit_is_not_answered_by_a_shorter_cut_off_reply(bench):
    bench.answer = needing(300)
    for limit in (100, 200):
        bench.configure(parameters={"max_tokens": limit})
        shown = bench.run(items=1)
    assert {one.usage["output"] for one in shown} == {200}
    assert rooms(bench.attempts) == {200}
    bench.configure(parameters={"max_tokens": 50})
    assert {one.usage["output"] for one in bench.run(items=1)} == {50}


def test_a_condition_s_own_limit_asks_again_for_its_cut_off_replies_only(bench):
    entry = {"id": "local/sim", "parameters": {"max_tokens": 48}}
    bench.model = resolve_model("sim", {"sim": entry}, {}, bench.store)
    bench.answer = needing(lambda a: 100 if a.item in bench.item_set.items[:4] else 10)
    before = bench.run()
    entry["max_tokens_by_condition"] = {"single_source": 200}
    bench.model = resolve_model("sim", {"sim": entry}, {}, bench.store)
    assert bench.model.description()["max_tokens_by_condition"] == "single_source=200"
    assert bench.replay() == before[:30] + [MISSING] * 4 + before[34:]
    after = bench.run()
    assert [attempt.room for attempt in bench.attempts] == [200] * 4
    assert finishes(after[30:60]) == {"stop"}
    assert bench.replay() == after
    bench.configure(max_tokens_by_condition={})
    assert bench.replay() == before


@pytest.mark.parametrize(
    ("parameters", "room"),
    [
        ({"thinking": {"type": "enabled", "budget_tokens": 2000}}, 4096),
        ({"reasoning_effort": "low"}, 4096),
        ({"reasoning_effort": "none"}, 256),
        ({"thinking": {"type": "disabled"}}, 256),
    ],
)
def test_a_model_that_is_told_to_reason_starts_with_the_most_room(bench, parameters, room):
    bench.configure(parameters=parameters)
    bench.run(items=1)
    assert rooms(bench.attempts) == {room}


@pytest.mark.parametrize("parameters", [{}, {"max_tokens": 77}])
def test_max_completion_tokens_is_sent_once_it_is_asked_for(bench, parameters):
    bench.configure(parameters=parameters)
    refusal = Failure(Fault.WANTS_COMPLETION_TOKENS, "")
    bench.answer = lambda a: refusal if "max_tokens" in a.sent else true_answer(a)
    assert bench.run(items=150) == bench.replay(150)
    sent = {"temperature": 0, "max_completion_tokens": parameters.get("max_tokens", 256)}
    assert bench.replies.parameters_sent(bench.asked) == [(sent, 450)]


@pytest.mark.parametrize(
    ("recorded_with", "need", "replayed_with", "serves"),
    [
        (4096, 10, None, True),
        (None, 10, 2000, True),
        (100, 50, 50, True),
        (100, 50, 49, False),
        (100, 300, 100, True),
        (100, 300, 200, False),
        (100, 300, 50, False),
        (100, 300, None, False),
        (4096, 5000, None, True),
        (8192, 9000, None, True),
        (8192, 5000, None, True),
        (None, 5000, 8192, False),
    ],
)
def test_which_reply_serves_another_limit(bench, recorded_with, need, replayed_with, serves):
    bench.answer = needing(need)
    bench.configure(parameters={"max_tokens": recorded_with} if recorded_with else {})
    first = bench.run(items=2)
    bench.configure(parameters={"max_tokens": replayed_with} if replayed_with else {})
    assert bench.replay(2) == (first if serves else [MISSING] * 6)


@pytest.mark.parametrize(("limit", "asked"), [(9000, 0), (5000, 3), (None, 3), (10_000, 3)])
def test_a_rejection_does_not_outlive_the_limit_that_may_have_caused_it(bench, limit, asked):
    bench.configure(parameters={"max_tokens": 9000})
    long = bench.item_set.items[0]
    bench.answer = lambda a: needing(10, most=0 if a.item == long else 10**6)(a)
    bench.run()
    bench.configure(parameters={"max_tokens": limit} if limit else {})
    bench.answer = true_answer
    bench.run()
    assert len(bench.attempts) == asked


@pytest.mark.parametrize("other", [{"temperature": 1}, {"top_p": 0.5}, {"seed": 1}])
def test_no_reply_serves_another_sampling_setting(bench, other):
    for recorded, replayed in [({}, other), (other, {})]:
        bench.store = bench.store / "next"
        bench.configure(parameters=recorded)
        bench.run(items=1)
        bench.configure(parameters=replayed)
        assert bench.replay(1) == [MISSING] * 3


def test_only_our_own_temperature_is_dropped_and_every_call_is_accounted_for(bench):
    refusal = Failure(Fault.NO_TEMPERATURE, "")
    bench.answer = lambda a: refusal if a.number >= 60 and "temperature" in a.sent else "It is."
    bench.run()
    assert bench.replies.parameters_sent(bench.asked) == [
        ({"temperature": 0, "max_tokens": 256}, 60),
        ({"max_tokens": 256}, 30),
    ]
    bench.configure(parameters={"temperature": 0})
    assert bench.replay().count(MISSING) == 30
    bench.answer = lambda a: refusal
    with pytest.raises(BrokenRun, match="temperature"):
        bench.run()
    assert all("temperature" in attempt.sent for attempt in bench.attempts)
