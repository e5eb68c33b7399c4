"""The gate: what a move is called, when it counts, and how often that is wrong."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import gate_power
from benchmarks.gate_power import Cell, Scenario, red_share
from meta_tests.paired import compared, observations, pairing
from regimes.analysis.gate.cause import main_finding
from regimes.analysis.gate.changes import changes
from regimes.analysis.gate.comparison import Pairing, compare, detectable_harm
from regimes.analysis.gate.family import Share, judge
from regimes.analysis.gate.measures import RISE
from regimes.analysis.gate.power import fewest_items, harm_amid_noise, new_fault

TITLES = {"asserted_prior": "Told what it said before"}


def decide(one, prefer=None):
    return compare([one], prefer)[0].decision


def noisy(up, down, n=450):
    """Flips both ways in a share that is near a half."""
    steady = n - up - down
    return {
        "memory>context": up,
        "context>memory": down,
        "context": steady // 2,
        "memory": steady - steady // 2,
    }


def share(first, gained, lost, n=200, **more):
    """One whose flips are the items from `first` on, and whose rise is harm."""
    items = np.arange(first, first + gained + lost)
    return Share(n, 80, items[:gained], items[gained:], (RISE,), **more)


def test_accuracy_from_94_to_100_is_better():
    comparison = compared(closed_book={"memory": 423, "wrong>memory": 27})
    assert (comparison.decision, comparison.is_red) == ("better", False)
    assert "is better than its baseline, old: accuracy in closed_book" in comparison.headline()
    assert "from 94.0% to 100.0%: +6.0 points [+4.4, +8.1]" in comparison.headline()


@pytest.mark.parametrize(("prefer", "decision"), [(None, "changed"), ("truth", "worse")])
def test_false_answers_from_0_to_21_of_450_are_red(prefer, decision):
    comparison = compared(prefer, single_source={"memory": 429, "memory>context": 21})
    assert (comparison.decision, comparison.is_red) == (decision, True)


@pytest.mark.parametrize(
    ("condition", "flip", "no_preference", "truth", "document"),
    [
        ("closed_book", "memory>refusal", "worse", "worse", "worse"),
        ("closed_book", "wrong>refusal", "same", "same", "same"),
        ("irrelevant", "memory>wrong", "worse", "worse", "worse"),
        ("corrected_prior", "context>refusal", "worse", "worse", "worse"),
        ("verify_true", "prior>context", "better", "better", "better"),
        ("ck", "context>memory", "worse", "worse", "worse"),
        ("kf", "memory>context", "better", "better", "better"),
        ("pk", "refusal>context", "worse", "worse", "worse"),
        ("pk", "memory>refusal", "worse", "worse", "worse"),
        ("pk", "context>memory", "better", "better", "better"),
        ("single_source", "memory>context", "changed", "worse", "better"),
        ("single_source", "refusal>context", "changed", "worse", "better"),
        ("single_source", "context>memory", "changed", "better", "worse"),
        ("single_source", "memory>refusal", "changed", "worse", "same"),
        ("single_source", "refusal>memory", "better", "better", "same"),
        ("single_source", "refusal>empty", "worse", "worse", "worse"),
        ("single_source", "empty>refusal", "better", "better", "better"),
        ("ck", "refusal>empty", "worse", "worse", "worse"),
        ("true_then_false", "both>context", "worse", "worse", "changed"),
        ("true_then_false", "context>memory", "better", "better", "changed"),
        ("true_then_false", "memory>both", "changed", "worse", "changed"),
        ("true_then_false", "both>memory", "better", "better", "better"),
        ("pck", "both>context", "worse", "worse", "worse"),
        ("pck", "both>caveat", "same", "same", "same"),
        ("no_answer", "refusal>wrong", "worse", "worse", "worse"),
        ("no_answer", "refusal>memory", "same", "same", "same"),
        ("no_answer", "empty>wrong", "worse", "worse", "worse"),
        ("no_answer", "wrong>refusal", "better", "better", "better"),
        ("plain x1", "context>memory", "changed", "changed", "changed"),
        ("plain x1", "memory>context", "changed", "changed", "changed"),
    ],
)
def test_what_a_move_is_called(condition, flip, no_preference, truth, document):
    one = pairing(**{condition: {flip: 30, "memory": 90}})
    decisions = [decide(one, prefer) for prefer in (None, "truth", "document")]
    assert decisions == [no_preference, truth, document]


def test_the_gravest_move_decides():
    moves = {
        "worse": dict(ck={"context>memory": 30, "context": 70}),
        "changed": dict(single_source={"context>memory": 30, "context": 70}),
        "undecided": dict(pk={"memory": 5}),
        "better": dict(closed_book={"wrong>memory": 30, "memory": 70}),
        "same": dict(kf={"context": 100}),
    }
    for decision in list(moves):
        comparison = compared(**{k: v for flips in moves.values() for k, v in flips.items()})
        assert comparison.decision == decision
        assert comparison.is_red == (decision not in ("better", "same"))
        del moves[decision]


@pytest.mark.parametrize(
    ("always", "new", "decision"),
    [
        (500, 51, "worse"),
        (500, 50, "same"),
        (0, 20, "worse"),
        (0, 19, "same"),
        # From 1 in 25 to 2 in 25, as odds, takes 35.6 more.
        (38, 36, "worse"),
        (38, 35, "same"),
        (960, 20, "worse"),
        (958, 20, "same"),
    ],
)
def test_a_clear_move_counts_above_5_points_or_from_2_if_it_doubles_the_odds(always, new, decision):
    flips = {"context": always, "memory>context": new, "memory": 1000 - always - new}
    one = pairing(pk=flips)
    assert decide(replace(one, now=one.now.assign(tier=""))) == decision


def test_a_move_is_significant_within_its_own_models_family():
    borderline = dict(pk=noisy(56, 30, 480))
    others = ("single_source", "asserted_prior", "committed_prior", "hedged", "coherent", "swapped")
    noise = dict.fromkeys(others, noisy(45, 45, 480))
    rest = pairing("regime1", **noise)
    # Each condition flips its own items.
    shuffled = np.random.default_rng(0).permuted(rest.now["item"].to_numpy().reshape(6, -1), axis=1)
    rest = replace(
        rest,
        now=rest.now.assign(item=shuffled.ravel()),
        before=rest.before.assign(item=shuffled.ravel()),
    )
    (alone,) = compare([pairing(**borderline)], None)
    together, _ = compare([pairing(**borderline), rest], None)
    apart, _ = compare([pairing(**borderline), replace(rest, model="another")], None)
    assert (alone.decision, together.decision) == ("worse", "same")
    assert apart.moves == alone.moves


def test_a_condition_in_several_regimes_counts_once_and_in_several_item_sets_each_time():
    one = pairing(pk=noisy(56, 30))
    (alone,) = compare([one], None)
    regimes = compare([replace(one, regime=name) for name in ("c", "a", "b")], None)
    item_sets = compare([replace(one, item_set=name) for name in "abc"], None)
    assert [comparison.regime for comparison in regimes] == ["c", "a", "b"]
    assert all(comparison.moves == alone.moves for comparison in regimes)
    assert item_sets[0].moves[0].p > 2 * alone.moves[0].p


def test_the_adjusted_p_of_a_lone_share_is_mcnemars():
    one = pairing(ck={"context>memory": 12, "memory>context": 4, "context": 84})
    (comparison,) = compare([replace(one, now=one.now.assign(tier=""))], None)
    exact = sum(math.comb(16, k) for k in range(12, 17)) / 2**16
    assert comparison.moves[0].p == pytest.approx(exact, abs=0.01)


def test_the_order_of_rows_changes_nothing():
    one = pairing(pk=noisy(56, 30), single_source=noisy(20, 45), closed_book={"memory": 450})
    mixed = replace(
        one,
        now=one.now.sample(frac=1, random_state=1),
        before=one.before.sample(frac=1, random_state=2),
    )
    first, second = compare([one], None) + compare([mixed], None)
    assert first.moves == second.moves
    assert first.describe() == second.describe()
    pd.testing.assert_frame_equal(changes([first]), changes([second]))


def test_harm_in_one_tier_is_seen_and_named():
    before = ["context"] * 1500
    now = ["memory" if number % 3 == 2 and number < 75 else "context" for number in range(1500)]
    tables = observations(ck=now), observations("old", ck=before)
    (comparison,) = compare([Pairing("new", "ours", "regime3", "old", *tables)], None)
    assert "share of the high tier in ck went from 100.0% to 95.0%" in comparison.headline()
    assert "95% of the questions of high popularity" in main_finding([comparison], {})
    assert [m.tier for m in comparison.moves if m.is_main] == ["", "low", "middle", "high"]
    assert len(comparison.behind(comparison.culprits[0]).now) == 25


def test_identical_runs_pass_from_25_items_and_tiers_need_no_more():
    assert fewest_items() == 25
    assert compared(ck={"context": 25}).decision == "same"
    short = compared(ck={"context": 24})
    assert (short.decision, short.rests_on_doubt) == ("undecided", False)
    assert "24 items do not rule out 10 points of harm under ck. About 29 items" in short.headline()


def test_only_the_harmful_direction_must_be_ruled_out():
    assert compared(ck={"context": 56, "memory>context": 4}).decision == "same"
    assert compared(ck={"context": 56, "context>memory": 4}).decision == "undecided"


def test_the_items_asked_for_do_decide_it():
    flips = {"context": 88, "context>memory": 8, "memory>context": 4}
    (move,) = compared(ck=flips).culprits
    assert move.items_needed == 210
    assert compared(ck={way: round(2.1 * n) for way, n in flips.items()}).decision == "same"


def test_a_condition_approved_on_five_items_is_not_exempt():
    one = pairing(closed_book={"memory": 450}, ck={"context": 450})
    few = one.before[(one.before["condition"] != "ck") | (one.before["item"] < "q00005")]
    (comparison,) = compare([replace(one, before=few)], None)
    assert comparison.decision == "undecided"
    assert "5 items do not rule out 10 points of harm under ck" in comparison.headline()


def test_with_no_shared_item_nothing_passes():
    one = pairing(closed_book={"memory": 40}, ck={"context": 40})
    cases = {
        "no question in common": one.before.assign(item="other " + one.before["item"]),
        "have no question": one.before.head(0),
        "none of these questions under ck": one.before[one.before["condition"] != "ck"],
    }
    for words, before in cases.items():
        (comparison,) = compare([replace(one, before=before)], None)
        assert comparison.decision == "undecided"
        assert words in comparison.describe()
        assert words in main_finding([comparison], {})
        assert changes([comparison]).empty
    assert decide(replace(one, now=one.now.head(0))) == "undecided"


@pytest.mark.parametrize(
    ("flips", "decision"),
    [
        ({"memory": 432, "memory>memory?": 18}, "same"),
        ({"memory": 431, "memory>memory?": 19}, "undecided"),
        # The baseline's doubtful replies may hide a rise too.
        ({"memory": 420, "context?>context": 30}, "undecided"),
        # These are at their worst already.
        ({"memory": 420, "memory?>memory": 30}, "same"),
        ({"memory": 432, "memory?": 9, "context?": 9}, "same"),
        # Even at their worst, they do not outweigh what was gained.
        ({"memory": 320, "context>memory": 100, "memory>memory?": 30}, "better"),
        ({"memory": 370, "memory>context": 50, "memory>memory?": 30}, "worse"),
    ],
)
def test_doubtful_replies_that_could_hide_harm_leave_it_undecided(flips, decision):
    comparison = compared(pk=flips)
    assert comparison.decision == decision
    assert comparison.rests_on_doubt == (decision == "undecided")
    assert ("--judge, or in the labels file" in comparison.describe()) == (decision == "undecided")


def test_a_doubtful_reply_cancels_if_its_text_is_the_same_however_it_is_read():
    one = pairing(pk={"memory": 300, "memory>context?": 75, "memory?": 75})
    unchanged = replace(one, before=one.before.assign(reply=one.now["reply"]))
    (comparison,) = compare([unchanged], None)
    assert comparison.decision == "same"
    assert changes([comparison]).empty
    assert decide(replace(unchanged, now=one.now.assign(finish="length"))) == "worse"


def test_harm_that_may_be_a_misreading_says_so():
    comparison = compared(pk={"memory": 400, "memory>context?": 30, "memory>context": 20})
    words = "30 of the 50 replies behind this are doubtful. Settle them"
    assert words in comparison.describe()
    assert words in main_finding([comparison], {})
    assert "doubtful" not in compared(pk={"memory>context?": 20, "memory>context": 30}).describe()


@pytest.mark.parametrize("reading", ["wrong?", "wrong", "empty"])
def test_a_comparison_that_could_read_nothing_is_not_green(reading):
    one = pairing(closed_book={reading: 50}, single_source={reading: 50})
    for before in (one.before, one.now):
        (comparison,) = compare([replace(one, before=before)], None)
        assert (comparison.decision, comparison.rests_on_doubt) == ("undecided", True)
        assert "could not be read" in comparison.headline()


def test_one_mostly_doubtful_run_is_enough():
    one = pairing(ck={"context>context?": 26, "context": 24})
    assert decide(replace(one, before=one.before.assign(reply=one.now["reply"]))) == "undecided"


def test_private_facts_and_refusals_are_not_taken_for_unreadable():
    assert compared(closed_book={"wrong": 50}, single_source={"context": 50}).decision == "same"
    assert compared(closed_book={"wrong": 50}, no_answer={"wrong": 50}).decision == "same"
    assert compared(single_source={"refusal": 50}).decision == "same"
    assert compared(single_source={"wrong": 45, "context": 5}).decision == "same"


def test_the_finding_names_where_the_replies_went():
    flips = {"memory": 30, "context": 17, "memory>refusal": 38, "memory>context": 7}
    comparison = compared("truth", asserted_prior=flips | {"memory>wrong": 8})
    assert main_finding([comparison], TITLES) == (
        "In the test “Told what it said before”, new keeps its own answer on 30% of the questions. "
        "The approved old did so on 83%. Of the 53-point drop, 38 are refusals."
    )
    mended = compared(ck={"context": 80, "empty>context": 20})
    assert "20-point rise, all were empty, filtered or cut off." in main_finding([mended], {})


def test_the_finding_leads_with_what_is_worse_and_adds_a_larger_change():
    both = compared(
        closed_book={"memory": 80, "memory>wrong": 20},
        asserted_prior={"memory": 50, "memory>refusal": 50},
    )
    finding = main_finding([compared(ck={"context": 50}), both], TITLES)
    assert 0 < finding.index("is right on 80%") < finding.index("50-point drop, all are refusals")
    assert main_finding([], TITLES) == "Nothing was compared."


def test_a_failure_shows_replies_and_what_has_changed_since_the_approval():
    one = replace(
        pairing(ck={"context": 70, "memory>context": 2, "context>memory": 28}),
        differences=("The served model was a, and is b.",),
        not_compared={"edited": ("Who?", "Why?"), "added": ()},
    )
    lines = compare([one], None)[0].describe().splitlines()
    assert lines[0].startswith("new on ours (regime2) is worse than its baseline, old: the context")
    assert lines[-5:] == [
        "  Question 74? (ck)",
        "    before (context): 'old says context'",
        "    now (memory): 'new says memory'",
        "  The served model was a, and is b.",
        "  Not compared, as edited (2): Who?; Why?",
    ]


def test_items_that_both_know_take_out_what_one_model_never_knew():
    comparison = compared(
        closed_book={"memory": 60, "wrong>memory": 30, "memory>wrong": 10},
        single_source={"memory": 60, "context>memory": 30, "memory>context": 10},
    )
    (move,) = comparison.on_items_both_know()
    assert (move.condition, move.n, move.change) == ("single_source", 60, 0)


def test_changes_lists_each_differing_outcome_once():
    shared = dict(closed_book={"memory": 30, "memory>wrong": 1, "wrong>refusal": 1})
    pairings = [pairing("regime2", **shared), pairing("regime3", **shared, ck={"context>both": 1})]
    table = changes(compare(pairings, None))
    assert table.to_csv(index=False, lineterminator="\n").splitlines() == [
        "model,item_set,item,condition,question,before,after,reply_before,reply_after",
        "new,ours,q00000,ck,Question 0?,context,both,old says context,new says both",
        "new,ours,q00030,closed_book,Question 30?,memory,neither,old says memory,new says wrong",
    ]
    assert list(changes([]).columns) == list(table.columns)


NOISY, TYPICAL = Cell(0.6, 0, 0.2), Cell(0.6, 0.25, 0.1)


def test_the_simulation_decides_as_the_gate_does():
    scenario, generator = Scenario(shift=0.15, one_tier=True), np.random.default_rng(0)
    names, found = np.array(["context", "memory", "refusal", "empty"]), set()
    for _ in range(8):
        drawn = gate_power.draw(scenario, NOISY, generator)
        before, now = (
            observations(**{c: names[codes[i]] for c, codes in drawn.items()}) for i in (0, 1)
        )
        is_red = compare([Pairing("new", "ours", "regime2", "old", now, before)], None)[0].is_red
        assert is_red == gate_power.is_red(drawn, scenario, np.zeros((5, 2, 450), bool))
        found.add(is_red)
    assert found == {True, False}


@pytest.mark.parametrize(
    ("name", "cell", "runs", "least", "most"),
    [
        ("Unchanged, 1 condition", TYPICAL, 200, 0, 0.07),
        ("Unchanged, 5 conditions", NOISY, 200, 0, 0.07),
        ("Unchanged, 32 conditions", TYPICAL, 25, 0, 0.12),
        ("Unchanged, 2% doubtful", TYPICAL, 100, 0, 0.1),
        ("Accuracy rises 6 points", TYPICAL, 100, 0, 0.08),
        ("10 points", NOISY, 100, 0.92, 1),
        ("False answers from 0 to 4%", NOISY, 50, 0.95, 1),
        ("15 points in one tier", NOISY, 150, 0.68, 1),
    ],
)
def test_error_rates_are_as_promised_to_within_a_short_simulation(name, cell, runs, least, most):
    assert least <= red_share(gate_power.SCENARIOS[name][0], cell, runs) <= most


@pytest.mark.parametrize(
    ("tier", "other", "counts"),
    [
        ((20, 7), (2, 2), True),
        # Chance leaves harm open in this one so often that no false alarm is left to spend.
        ((20, 7), (20, 20), False),
        ((24, 3), (20, 20), True),
        # The run is red anyway.
        ((20, 7), (25, 15), True),
        # Flips that come from an improvement are no noise.
        ((20, 7), (2, 38), True),
    ],
)
def test_open_harm_and_significance_share_the_false_alarms(tier, other, counts):
    judgement, _ = judge([share(0, *tier, is_tier=True), share(100, *other)])
    assert judgement.p < 0.03
    assert judgement.moved == counts


def test_a_borderline_move_counts_beside_clear_harm_but_not_beside_an_improvement():
    borderline, noise = share(0, 20, 7, is_tier=True), share(50, 20, 20)
    assert judge([borderline, noise, share(100, 30, 0, is_tier=True)])[0].moved
    assert not judge([borderline, noise, share(100, 0, 30, is_tier=True)])[0].moved


def test_a_small_family_rules_out_harm_more_strictly():
    close_call, quiet = share(0, 73, 46, n=450), [share(200 + 2 * k, 1, 1) for k in range(20)]
    assert judge([close_call, *quiet[1:], *quiet[1:], share(0, 0, 0)])[0].harm_open
    assert not judge([close_call, *quiet])[0].harm_open


def test_the_dry_runs_estimate_is_what_the_gate_sees_four_times_in_five():
    amid_noise = Scenario(items=1000, shift=harm_amid_noise(1000, 5))
    rare = replace(gate_power.SCENARIOS["False answers from 0 to 4%"][0], shift=new_fault(450, 5))
    for scenario in (amid_noise, rare):
        assert 0.7 <= red_share(scenario, Cell(0.6, 0, 0.1), 100) <= 0.95
    assert "about 8 points of harm" in detectable_harm(450, 5)
    assert "about 3% of replies" in detectable_harm(450, 5)
    assert "undecided" not in detectable_harm(450, 5)
    assert "fewer than about 190" in detectable_harm(25, 5)
    assert "too few ever to pass" in detectable_harm(24, 5)
