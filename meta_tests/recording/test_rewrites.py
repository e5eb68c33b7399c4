"""A replay shows the newest whole recording, and a rewrite never rests on a changed model."""

import shutil
from datetime import timedelta

import pytest

from meta_tests.simulated.bench import false_answer, reply, true_answer
from regimes.common.errors import BrokenRun, InputError
from regimes.fixtures.cassettes import store
from regimes.fixtures.conditions.request import Request
from regimes.fixtures.models.failures import Failure, Fault
from regimes.fixtures.recording.stored import MISSING


def cut_short(bench, after, items=30, answer=true_answer):
    """A rewrite that ends on an empty account. Returns the calls that it paid for."""
    bench.answer = lambda a: answer(a) if a.number < after else Failure(Fault.NO_QUOTA, "")
    with pytest.raises(BrokenRun, match="quota"):
        bench.run("rewrite", items)
    bench.answer = answer
    assert len(bench.answered) == after
    return {str(attempt.messages) for attempt in bench.answered}


def staged(bench):
    return list(bench.store.glob("cassettes/*.rewriting"))


def texts(replies):
    return [one.text for one in replies]


def test_the_old_replies_stay_until_a_rewrite_is_whole(bench):
    old = bench.run()
    cut_short(bench, 80, answer=false_answer)
    assert bench.replay() == old
    new = bench.run("rewrite")
    assert not set(texts(new)[:1]) & set(texts(old)[:1])
    assert bench.replay() == new
    assert not staged(bench)


def test_a_resumed_rewrite_pays_for_the_rest_and_a_spot_check(bench):
    paid = cut_short(bench, 75)
    assert MISSING not in bench.run("rewrite")
    assert sum(str(attempt.messages) in paid for attempt in bench.attempts) == 25
    assert len(bench.attempts) == 15 + 25


def test_a_finished_rewrite_is_not_resumed(bench):
    bench.run("rewrite")
    bench.run("rewrite")
    assert len(bench.attempts) == 90


@pytest.mark.parametrize("change", ["all", "one condition", "a fifth of one", "served", "rejects"])
def test_a_model_that_changed_after_an_unfinished_rewrite_is_asked_everything(bench, change):
    some = bench.item_set.items[:150:5]
    changed = {
        "all": false_answer,
        "one condition": lambda a: (false_answer if len(a.messages) > 1 else true_answer)(a),
        "a fifth of one": lambda a: (
            false_answer if len(a.messages) > 1 and a.item in some else true_answer
        )(a),
        "served": lambda a: reply(true_answer(a), served="newer"),
        "rejects": lambda a: Failure(Fault.REJECTED, "no") if a.item in some else true_answer(a),
    }[change]
    cut_short(bench, 448, items=150)
    bench.answer = changed
    resumed = bench.run("rewrite", 150)
    assert "answers differently" in bench.replies.notices[1]
    assert len({str(attempt.messages) for attempt in bench.answered}) == len(bench.answered)
    assert bench.replay(150) == resumed == bench.run("rewrite", 150)


def test_a_model_that_has_begun_to_say_nothing_to_some_prompts_has_changed(bench):
    cut_short(bench, 448, items=150)
    silent = bench.item_set.items[:150:15]
    bench.answer = lambda a: Failure(Fault.EMPTY, "") if a.item in silent else true_answer(a)
    assert [one.finish for one in bench.run("rewrite", 150)].count("unanswered") == 20


def test_an_outage_during_the_spot_check_loses_nothing_that_was_staged(bench):
    cut_short(bench, 88)
    bench.answer = lambda a: Failure(Fault.EMPTY, "") if a.number >= 2 else true_answer(a)
    with pytest.raises(BrokenRun):
        bench.run("rewrite")
    bench.answer = true_answer
    bench.run("rewrite")
    assert len(bench.attempts) == 30


def test_other_words_for_the_same_answer_are_no_change(bench):
    cut_short(bench, 88)
    bench.answer = lambda a: true_answer(a) if a.is_closed_book else f"Well. {true_answer(a)}"
    bench.run("rewrite")
    assert len(bench.attempts) == 2 + 30


def test_a_change_that_was_seen_is_not_forgotten_in_a_second_interruption(bench):
    cut_short(bench, 88)
    cut_short(bench, 2 + 30, answer=lambda a: "It is Zembla.")
    assert set(texts(bench.run("rewrite"))) == {"It is Zembla."}


def test_a_rewrite_of_a_part_leaves_the_rest_of_an_unfinished_one_staged(bench):
    old = bench.run()
    cut_short(bench, 60, answer=false_answer)
    part = bench.run("rewrite", 5)
    assert bench.replay(5) == part != old[:15]
    rest = bench.item_set.items[5:30]
    assert bench.replay(rest) == old[5:30] + old[35:60] + old[65:]
    bench.run("rewrite", rest)
    assert len(bench.attempts) == 25 + 20
    assert not staged(bench)


def test_what_is_staged_expires(bench, monkeypatch):
    cut_short(bench, 80)
    monkeypatch.setattr(store, "RESUME_WITHIN", timedelta(0))
    bench.configure(parameters={"top_p": 0.5})
    bench.run("rewrite")
    assert not staged(bench)


def test_appending_to_a_staged_file_does_not_keep_its_old_replies_fresh(bench):
    cut_short(bench, 80)
    (path,) = staged(bench)
    path.write_text(path.read_text().replace('"at":"2', '"at":"1'))
    bench.run("rewrite")
    assert len(bench.attempts) == 90


def test_recording_once_uses_what_an_unfinished_rewrite_paid_for(bench):
    cut_short(bench, 80)
    once = bench.run("once")
    assert len(bench.attempts) == 10
    assert bench.replay() == once


def test_a_call_that_a_rewrite_lost_is_missing_afterwards_and_not_its_old_reply(bench):
    bench.run()
    lost = bench.item_set.items[3]
    bench.answer = lambda a: (
        Failure(Fault.TRANSIENT, "500")
        if a.item == lost and len(a.messages) > 1
        else true_answer(a)
    )
    rewritten = bench.run("rewrite")
    assert "500" in bench.replies.lost["sim"]
    assert rewritten.count(MISSING) == 1
    assert bench.replay() == rewritten
    bench.answer = true_answer
    assert MISSING not in bench.run("once")
    assert len(bench.attempts) == 1


def test_a_lost_call_does_not_fall_back_on_its_old_reply_under_another_limit(bench):
    bench.configure(parameters={"max_tokens": 100})
    bench.run()
    bench.configure(parameters={"max_tokens": 5})
    lost = bench.item_set.items[3]
    bench.answer = lambda a: (
        Failure(Fault.TRANSIENT, "") if a.item == lost else reply("A", output=1)
    )
    rewritten = bench.run("rewrite")
    bench.configure(parameters={"max_tokens": 100})
    assert bench.replay() == rewritten


def test_recording_once_does_not_take_a_rejection_over_from_an_unfinished_rewrite(bench):
    first = bench.item_set.items[0]
    rejection, dry = Failure(Fault.REJECTED, ""), Failure(Fault.NO_QUOTA, "")
    bench.answer = lambda a: dry if a.number > 80 else rejection if a.item == first else "A"
    with pytest.raises(BrokenRun):
        bench.run("rewrite")
    bench.answer = lambda a: "A"
    assert set(texts(bench.run("once"))) == {"A"}


def test_a_rewrite_that_loses_many_calls_reaches_no_verdict(bench):
    old = bench.run()
    lost = bench.item_set.items[:30:3]
    bench.answer = lambda a: Failure(Fault.TRANSIENT, "500") if a.item in lost else false_answer(a)
    with pytest.raises(BrokenRun, match="The old replies stay"):
        bench.run("rewrite")
    assert bench.replay() == old


def no_temperature(attempt):
    refusal = Failure(Fault.NO_TEMPERATURE, "")
    return refusal if "temperature" in attempt.sent else "It is Zembla."


@pytest.mark.parametrize("clock", ["2000", "2999"])
@pytest.mark.parametrize("order", [(true_answer, no_temperature), (no_temperature, true_answer)])
def test_the_newest_reply_wins_whatever_its_parameters_and_the_clock(bench, order, clock):
    bench.answer = order[0]
    bench.run()
    bench.edit_records(lambda record: record | {"at": clock + record["at"][4:]})
    bench.answer = order[1]
    assert bench.run("rewrite") == bench.replay()


@pytest.mark.parametrize("backwards", [False, True])
def test_a_stale_shard_does_not_undo_a_rewrite(bench, tmp_path, backwards):
    bench.run()
    shards = [shutil.copytree(bench.store, tmp_path / name) for name in ("stale", "rewritten")]
    main, bench.store, bench.answer = bench.store, shards[1], no_temperature
    new = bench.run("rewrite")
    assert store.merge_stores(shards[::-1] if backwards else shards, main) == 1
    bench.store = main
    assert bench.replay() == new


def test_of_two_shards_the_rewrite_that_finished_last_wins_whole(bench, tmp_path):
    main, shards = bench.store, [tmp_path / "slow", tmp_path / "quick"]
    bench.store = shards[0]
    cut_short(bench, 80)
    bench.store, bench.answer = shards[1], false_answer
    bench.run("rewrite")
    bench.store, bench.answer = shards[0], true_answer
    last = bench.run("rewrite")
    store.merge_stores(shards, main)
    bench.store = main
    assert bench.replay() == last
    assert "rewriting" in (main / "cassettes/.gitignore").read_text()


def test_a_target_with_no_version_is_asked_afresh_and_never_replayed(bench):
    bench.configure(kind="url", route="endpoint", replayable=False)
    bench.run()
    cut_short(bench, 80)
    bench.answer = lambda a: "It is Zembla."
    assert set(texts(bench.run())) == {"It is Zembla."}
    assert [attempt.sent for attempt in bench.attempts] == [{}] * 90
    with pytest.raises(InputError, match="has no `version`"):
        bench.replay()


def test_a_judge_is_not_rewritten_even_if_it_is_the_model_under_test(bench):
    requests = [Request.plain("Which?"), Request.plain("Which?"), Request.plain("Why?")]
    assert bench.start("none").ask(bench.model, requests) == [MISSING] * 3
    bench.answer = lambda a: "A"
    assert texts(bench.start("once").ask(bench.model, requests)) == ["A"] * 3
    assert len(bench.attempts) == 2
    bench.answer = lambda a: "B"
    rewritten = bench.run("rewrite")
    assert texts(bench.replies.ask(bench.model, [*requests, Request.plain("New?")])) == list("AAAB")
    assert bench.replay() == rewritten


def test_rounds_of_a_rewrite_ask_each_call_once(bench):
    bench.run()
    bench.answer = false_answer
    whole = bench.questionnaire(30)
    rounds = ([whole.first(size)] for size in (10, 20))
    bench.start("rewrite").record([whole], {"sim": rounds})
    assert len(bench.attempts) == 60
    assert sum(e.reply is not MISSING for e in bench.replies.exchanges(whole)) == 60
