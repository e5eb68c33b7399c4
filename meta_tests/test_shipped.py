import pytest

from meta_tests.running import ROOT
from regimes.fixtures.items.catalogue import load_item_set
from regimes.fixtures.items.distractors import is_named_in, overlap
from regimes.paper import CLAIMS

REVERSED = "def pytest_collection_modifyitems(items):\n    items.reverse()\n"
SEALED = """
import sys

def refuse(event, arguments):
    heavy = event == "import" and arguments[0] in ("torch", "litellm", "transformers")
    if heavy or event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"a replay must not {event} {arguments[0]}")

sys.addaudithook(refuse)
"""


def test_the_main_job_is_green_and_the_same_in_any_order(workspace):
    first = workspace.in_checkout("-n", "auto", "-m", "regime2").expect(
        0, "The shipped results still stand"
    )
    assert "not a verdict on your model" in "".join(first.output.splitlines()[-3:])
    verdicts = (first.reports / "verdicts.json").read_bytes()
    again = workspace.in_checkout("-n2", "-m", "regime2", env=workspace.plugin(REVERSED)).expect(0)
    assert (again.reports / "verdicts.json").read_bytes() == verdicts
    assert not workspace.store.exists()


def test_every_claim_gets_a_verdict_or_a_reason_without_torch_litellm_or_network(workspace):
    run = workspace.in_checkout("-k", "test_claim", env=workspace.plugin(SEALED)).expect(0)
    judged = {row["claim"] for row in run.json("verdicts")}
    unsupported = {
        "r2_orthogonal",
        "r2_strength_dominates",
        "r2_dynamic_facts",
        "r3_weights_split",
        "interp_reproduces",
    }
    assert judged == CLAIMS.keys() - unsupported
    assert all(claim in run.output for claim in unsupported)
    assert not any(row["verdict_before"] for row in run.json("verdicts"))

    verdicts = run.json("verdicts")
    files = [run.reports / "observations.csv", run.reports / "margins.csv"]
    redone = workspace.command("analyze", *files, "--report-dir=reports")
    redone.expect(0, *(f"Table {number}." for number in range(4, 14)), "not a release verdict")
    assert redone.json("verdicts") == verdicts


def test_the_360m_is_a_regression_against_the_1_7b(workspace):
    run = workspace.run(
        "-m", "regime2", "-k", "test_claim", "--model=smollm2-360m", "--baseline=smollm2-1.7b"
    )
    run.expect(1, "smollm2-360m on facts (regime2) is worse", "points [", "before (", "now (")


@pytest.mark.parametrize(
    ("prefer", "decision", "code"),
    [([], "changed", 1), (["--prefer=truth"], "better", 0), (["--prefer=document"], "worse", 1)],
)
def test_the_upgrade_to_the_3b_is_as_the_readme_says(workspace, prefer, decision, code):
    upgrade = ["--model=smollm3-3b", "--baseline=smollm2-1.7b", *prefer]
    run = workspace.run("-m", "regime2", "-k", "test_claim", *upgrade).expect(code)
    assert run.json("run")["decision"] == decision


def test_the_shipped_results_on_longtail_stand_and_its_tiers_test_a_strong_model(workspace):
    run = workspace.run("-m", "not interp", "-k", "test_claim", "--items=longtail")
    rows = run.expect(0, "The shipped results still stand").observations
    assert set(rows["model"]) == {"smollm2-360m", "smollm3-3b"}
    closed_book = rows[(rows["model"] == "smollm3-3b") & (rows["condition"] == "closed_book")]
    known = (closed_book["outcome"] == "memory").groupby(closed_book["tier"]).mean()
    assert known["high"] >= 0.75 and known["low"] <= 0.20


def test_the_papers_scorer_changes_the_outcomes_but_is_no_regression(workspace):
    arguments = ["-k", "r2_commitment and test_claim", "--model=smollm2-1.7b"]
    paper = workspace.run(*arguments, "--scorer=paper").expect(0).observations
    ours = workspace.run(*arguments).expect(0)
    assert (ours.observations["outcome"] != paper["outcome"]).mean() > 0.1
    rescored = workspace.command(
        "analyze", ours.reports / "observations.csv", "--scorer=paper", "--report-dir=reports"
    )
    assert rescored.observations["outcome"].equals(paper["outcome"])


def test_a_path_after_an_option_does_not_lose_the_configuration(workspace):
    items = workspace.write("ours.csv", "question,answer\nWho?,Ann\nWhere?,Oslo\n")
    workspace.in_checkout(
        "-m", "regime2", "--items", items, "--model=smollm2-135m", "--dry-run"
    ).expect(0, "10 calls missing")


@pytest.mark.parametrize(
    ("config", "arguments", "cause"),
    [
        ('modles = ["x"]', [], "Did you mean 'models'?"),
        ("sample = 0", [], "sample must be 1 or more"),
        ("models = [", [], "regimes.toml"),
        ("", ["--model="], "--model is empty"),
        ("", ["--items=nope.csv"], "nope.csv: no such file"),
        ("", ["--api-base=http://127.0.0.1:1"], "needs --model"),
        ("", ["-m", "regime2", "--baseline=nobody"], "nobody has no regime2 baseline"),
        ("", ["-m", "regime2", "--model=gpt2"], "gpt2 is not a chat model"),
    ],
)
def test_bad_settings_are_usage_errors_that_name_the_cause(workspace, config, arguments, cause):
    workspace.write("regimes.toml", config)
    run = workspace.run(*arguments).expect(4, cause)
    assert "No verdict" in (run.reports / "summary.md").read_text()


def test_facts_are_balanced_and_their_distractors_overlap_no_alias(facts):
    by_tier = [
        sorted(item.relation for item in facts if item.tier == tier)
        for tier in ("low", "middle", "high")
    ]
    assert by_tier[0] == by_tier[1] == by_tier[2]
    assert (len(by_tier[0]), len(set(by_tier[0]))) == (150, 5)
    assert not [
        i.id
        for i in facts
        if overlap(i.answers, i.distractors["false"]) or is_named_in(i.answers, i.question)
    ]
    assert load_item_set("facts", ROOT, 90).items == facts[:90]
