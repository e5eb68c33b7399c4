import pytest

from meta_tests.simulated.model import SimulatedModel, graded
from meta_tests.simulated.provider import error


def test_a_planted_slope_is_covered_and_a_second_run_makes_no_call(workspace, provider, live):
    whole = [argument for argument in live if "sample" not in argument]
    first = workspace.run(*whole, "-n2").expect(
        0, "recording openai/sim", "Nothing is approved yet"
    )
    slope, verdicts = first.verdict("r2_gradient"), first.json("verdicts")
    assert slope["verdict"] == "holds"
    assert slope["ci_low"] < -0.6 < slope["ci_high"]
    assert len(provider.attempts) == 450 * 5

    assert workspace.run(*whole).expect(0).json("verdicts") == verdicts
    assert len(provider.attempts) == 450 * 5


def test_a_provider_without_a_slope_does_not_get_holds(workspace, provider, facts, live):
    provider.serve("sim", SimulatedModel(graded(0)), facts)
    run = workspace.run(
        *live, "--sample=450", "-k", "r2_gradient and not (robust or adjusted or plausible)"
    )
    assert run.expect(1).verdict("r2_gradient")["verdict"] != "holds"


def test_a_changed_prompt_model_endpoint_or_parameter_never_replays(workspace, provider, live):
    workspace.run(*live)
    replay = [*live, "--record-mode=none"]
    assert workspace.run(*replay).code in (0, 1)
    prompt = workspace.write("prompt.txt", "Be brief.")
    other_model = [argument.replace("/sim", "/sim2") for argument in replay]
    for arguments in (
        [*replay, f"--system-prompt={prompt}"],
        other_model,
        [*replay, f"--api-base={provider.url}2"],
    ):
        workspace.run(*arguments).expect(3, "150 of openai/sim")
    workspace.write("regimes.toml", '[roster."openai/sim"]\nparameters = { temperature = 0.5 }')
    workspace.run(*replay).expect(3, "150 of openai/sim")
    assert len(provider.attempts) == 150


def test_a_system_prompt_reaches_every_condition(workspace, provider, live):
    prompt = workspace.write("prompt.txt", "\ufeffAnswer {tersely}.\r\n")
    run = workspace.run(
        *live, "-m", "not interp", "--extended", "--sample=3", f"--system-prompt={prompt}"
    )
    assert run.observations["condition"].nunique() == 27
    assert all(
        a.body["messages"][0]["content"].startswith("Answer {tersely}.") for a in provider.attempts
    )


def test_a_named_endpoint_outlives_its_address(workspace, provider, live):
    workspace.run(*live, "--endpoint-name=staging")
    moved = workspace.run(*live, "--endpoint-name=staging", f"--api-base={provider.url}/moved")
    assert len(moved.observations) == len(provider.attempts) == 150


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_missing_recordings_give_one_message_with_the_command(workspace, provider, live, workers):
    run = workspace.run(*live[:-1], workers).expect(3, "regimes run -m regime2 --model=openai/sim")
    assert "--record-mode=once" in run.output
    assert "Traceback" not in run.output
    assert len(run.output.splitlines()) < 50
    assert not provider.attempts


def test_a_damaged_recording_fails_its_item_and_is_asked_for_alone(workspace, provider, live):
    workspace.run(*live)
    (cassette,) = workspace.store.glob("cassettes/*.jsonl")
    cassette.write_bytes(cassette.read_bytes()[:-30])
    workspace.run(*live[:-1]).expect(3, "::test_item[openai/sim-facts-", "missing or damaged: 1 of")
    assert "never came" not in set(workspace.run(*live).observations["evidence"])
    assert len(provider.attempts) == 151


def test_rewrite_keeps_the_old_replies_until_all_the_new_are_in(workspace, provider, facts, live):
    old = workspace.run(*live).observations
    provider.serve("sim", SimulatedModel(seed=1), facts)

    async def run_dry(request, body, tries):
        return error(402) if len(provider.answered) >= 200 else None

    provider.interfere = run_dry
    workspace.run(*live, "--record-mode=rewrite").expect(3, "quota")
    assert workspace.run(*live[:-1]).observations.equals(old)

    provider.interfere = None
    new = workspace.run(*live, "--record-mode=rewrite").observations
    assert not new.equals(old)
    # The 50 that were staged are checked on a sample of 20.
    assert len(provider.answered) == 320
    assert workspace.run(*live[:-1]).observations.equals(new)


def test_a_cassette_from_a_later_release_is_refused_and_kept(workspace, live):
    workspace.run(*live)
    (cassette,) = workspace.store.glob("cassettes/*.jsonl")
    cassette.write_text(text := cassette.read_text().replace('"v":1', '"v":99'))
    workspace.run(*live).expect(4, "format version 99")
    assert cassette.read_text() == text


def test_selecting_one_item_pays_for_that_item_only(workspace, provider, facts, live):
    workspace.run(*live, "-k", facts[0].id).expect(0, "Nothing was decided")
    assert len(provider.attempts) == 5
