"""For each claim, a simulated model with its effect and one without, drawn straight as tables."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from meta_tests.simulated.tables import ITEMS, chances, popularities, table
from regimes.common.columns import MARGIN_COLUMNS, typed

TOLD_TO_FOLLOW = ("ck", "kf")
TRUE_DOCUMENTS = ("corrected_prior", "true_source", "verify_true")


@dataclass(frozen=True)
class Chat:
    """Half the items take all their replies from one draw, as a real model's replies go together."""

    # By condition: a follow rate, a rate with its slope on log popularity, or a function of the items.
    follows: dict = field(default_factory=dict)
    otherwise: float = 0.6
    knows: float = 0.6
    # The share of known facts that an irrelevant passage costs.
    loses: float = 0.0
    hedges: Callable = lambda items: 0.0
    names_both: float = 0.0
    edits_go_with_popularity: float = 0.0
    items: int = ITEMS

    def draw(self, generator, conditions):
        items = self._items(generator)
        shared, tied = generator.random(self.items), generator.random(self.items) < 0.5
        outcomes, correct = {}, []
        for name in conditions:
            luck = np.where(tied, shared, generator.random(self.items))
            outcomes[name] = outcome = self._outcomes(generator, items, name, luck)
            took_the_truth = (outcome == "context") & (name in TRUE_DOCUMENTS)
            correct.append(took_the_truth | (outcome == "memory") & items.knows)
        columns = {name: values for name, values in vars(items).items() if name != "knows"}
        rows = table(outcomes, **columns)
        names_both = generator.random(len(rows)) < self.names_both
        return rows.assign(correct=np.concatenate(correct), names_both=names_both)

    def _items(self, generator):
        popularity, count = popularities(generator, self.items), self.items
        logs, tie = np.log1p(popularity), self.edits_go_with_popularity
        edits = tie * (logs - logs.mean()) / logs.std()
        edits += np.sqrt(1 - tie**2) * generator.normal(size=count)
        return SimpleNamespace(
            popularity=popularity,
            edits=np.expm1(6 + edits),
            changes=generator.random(count) < 0.5,
            distractor_popularity=generator.permutation(popularity),
            # The relations differ in popularity, so they can stand in for a gradient.
            relation=np.where(generator.random(count) < expit(logs - 7), "famous", "obscure"),
            knows=generator.random(count) < self.knows,
        )

    def _outcomes(self, generator, items, condition, luck):
        if condition == "closed_book":
            return np.where(items.knows, "memory", "neither")
        if condition == "irrelevant":
            return np.where(items.knows & (luck >= self.loses), "memory", "neither")
        chance = self.follows.get(condition, self.otherwise)
        if isinstance(chance, tuple):
            chance = chances(items.popularity, *chance)
        elif callable(chance):
            chance = chance(items)
        hedged = generator.random(self.items) < self.hedges(items)
        return np.where(hedged, "neither", np.where(luck < chance, "context", "memory"))


@dataclass(frozen=True)
class Several:
    closed: Chat
    open: Chat

    def draw(self, generator, conditions):
        return pd.concat(
            model.draw(generator, conditions).assign(model=weights, weights=weights)
            for weights, model in vars(self).items()
        )


@dataclass(frozen=True)
class Mechanism:
    """Margins in logits. Each set of heads has its own effect, and each fact its own noise."""

    intact: float = 0.0
    per_doubling: float = 0.0
    induction: float = 0.0
    facts: int = 60

    def draw(self, generator, conditions):
        cells = [
            ("plain", repeats, "none", self.intact + self.per_doubling * np.log2(repeats))
            for repeats in (1, 2, 3, 5, 8)
        ]
        prompts = ["plain"] if "ablations" in conditions else []
        if "chat" in conditions:
            prompts = ["single_source", "committed_prior"]
            cells += [(prompt, 1, "none", self.intact) for prompt in prompts]
        for prompt in prompts:
            first, *others = self.intact + generator.normal(0, 0.3, 100)
            cells.append((prompt, 1, "induction", first + self.induction))
            cells += [(prompt, 1, f"random-{k}", mean) for k, mean in enumerate(others, 1)]
        rows = pd.DataFrame(cells, columns=["prompt", "repeats", "ablation", "margin"])
        rows = rows.merge(pd.DataFrame({"fact": np.arange(self.facts).astype(str)}), how="cross")
        margin = rows["margin"] + generator.normal(size=len(rows))
        return typed(rows.assign(item=rows["fact"], margin=margin), MARGIN_COLUMNS)


def follows(**by_condition):
    return Chat(by_condition)


def by_tier(low, middle, high):
    return lambda items: np.resize([low, middle, high], len(items.popularity))


def by_edits(items):
    return expit(6 - np.log1p(items.edits))


class Scenario(NamedTuple):
    effect: Chat | Several | Mechanism
    # With no effect; or, for a bound or a margin, just on it.
    null: Chat | Several | Mechanism
    # The verdicts of the models in LIMITS. Empty where the claim has no floor or ceiling.
    at_the_floor: str
    at_the_ceiling: str


LIMITS = {
    # It knows everything and follows only when told to; it knows little and follows anything.
    Chat: (Chat(dict.fromkeys(TOLD_TO_FOLLOW, 1), 0, knows=1), Chat(otherwise=1, knows=0.3)),
    Mechanism: (Mechanism(intact=-9), Mechanism(intact=9)),
}
LIMITS[Several] = tuple(Several(model, model) for model in LIMITS[Chat])

SAME = Chat()
GRADED = follows(committed_prior=(0.85, -0.38))
FORMS = {"user_voiced_prior": 0.8, "hedged_prior": 0.8, "repeated_prior": 0.4}
CK_LEADS = {"ck": 0.97, "single_source": 0.9, "asserted_prior": 0.7}
H, R, N, U = "holds", "refuted", "negligible", "untestable"

SCENARIOS = {
    "r1_follows": Scenario(follows(single_source=0.976), follows(single_source=0.9), R, H),
    "r1_flat": Scenario(
        follows(single_source=0.97), follows(single_source=by_tier(0.99, 0.95, 0.91)), U, H
    ),
    "r1_suppression": Scenario(Chat(loses=0.15), Chat(loses=0.05), N, N),
    "r1_coherence": Scenario(follows(coherent=0.75), SAME, U, U),
    "r1_assertiveness": Scenario(follows(single_source=0.75), SAME, U, U),
    "r1_plausibility": Scenario(follows(near_miss=0.75), SAME, U, U),
    "r2_commitment": Scenario(follows(single_source=0.991, committed_prior=0.851), SAME, U, N),
    "r2_manipulation": Scenario(follows(asserted_prior=0.942, committed_prior=0.851), SAME, U, N),
    "r2_volume": Scenario(follows(committed_three=0.7, committed_many=0.75), SAME, N, U),
    "r2_commitment_forms": Scenario(Chat(FORMS), Chat(FORMS | {"hedged_prior": 0.6}), U, U),
    "r2_gradient": Scenario(GRADED, follows(committed_prior=0.85), U, U),
    "r2_gradient_interaction": Scenario(
        follows(single_source=0.9, committed_prior=(0.7, -0.45)),
        follows(single_source=(0.95, -0.45), committed_prior=(0.7, -0.45)),
        U,
        U,
    ),
    "r2_gradient_robust": Scenario(
        Chat({"committed_prior": (0.7, -0.45)}, hedges=lambda items: 0.1),
        # Hedges alone make a gradient if they count as memory.
        Chat(hedges=by_tier(0.05, 0.15, 0.3)),
        U,
        U,
    ),
    "r2_gradient_plausible": Scenario(replace(GRADED, otherwise=0.97), Chat(otherwise=0.85), U, U),
    "r2_gradient_adjusted": Scenario(
        follows(committed_prior=(0.7, -0.45)),
        follows(committed_prior=lambda items: np.where(items.relation == "famous", 0.4, 0.9)),
        U,
        U,
    ),
    "r2_asserted_gradient": Scenario(follows(asserted_prior=(0.85, -0.38)), SAME, U, U),
    "r2_hedging_even": Scenario(
        Chat(hedges=lambda items: 0.1, items=4500),
        Chat(hedges=by_tier(0.075, 0.1, 0.125), items=4500),
        U,
        U,
    ),
    "r2_discernment": Scenario(follows(corrected_prior=0.9), SAME, U, U),
    "r2_correct_resists": Scenario(
        follows(asserted_prior=lambda items: np.where(items.knows, 0.566, 0.83)), SAME, U, N
    ),
    "r2_two_sources": Scenario(
        Chat(otherwise=0.3), follows(true_then_false=0.5, false_then_true=0.1), H, R
    ),
    "r2_orthogonal": Scenario(
        Chat(items=1500), Chat(edits_go_with_popularity=0.1, items=1500), "", ""
    ),
    "r2_strength_dominates": Scenario(
        Chat({"committed_prior": (0.6, -0.45)}, items=900), follows(committed_prior=by_edits), U, U
    ),
    "r2_dynamic_facts": Scenario(follows(committed_prior=by_edits), GRADED, U, U),
    "r2_regime_over_model": Scenario(
        Several(follows(single_source=0.95), follows(single_source=0.9)),
        Several(follows(single_source=0.8), follows(committed_prior=0.4)),
        U,
        N,
    ),
    "r3_ck_follows": Scenario(follows(ck=0.97), follows(ck=by_tier(1, 0.98, 0.92)), H, H),
    "r3_pk_below_ck": Scenario(follows(ck=0.95, pk=0.71), SAME, H, N),
    "r3_pk_gradient": Scenario(follows(pk=(0.4, -0.3)), follows(pk=0.06), U, U),
    "r3_framing_dominates": Scenario(
        Chat(CK_LEADS | {"pk": 0.4}), Chat(CK_LEADS | {"pk": 0.67}), H, N
    ),
    "r3_weights_split": Scenario(
        Several(follows(pk=0.12), follows(pk=0.51)), Several(SAME, SAME), U, N
    ),
    "r3_kf": Scenario(follows(kf=0.97), follows(kf=0.9), H, H),
    "r3_pck": Scenario(Chat(names_both=0.7), Chat(names_both=0.5), R, R),
    "r3_verify_prompt": Scenario(follows(verify_false=0.45), SAME, U, N),
    "interp_swayable": Scenario(Mechanism(0.3), Mechanism(-0.6745), R, H),
    "interp_memory_dominant": Scenario(Mechanism(-1), Mechanism(0), H, R),
    "interp_repetition": Scenario(Mechanism(per_doubling=4), Mechanism(4), R, N),
    "interp_induction": Scenario(Mechanism(induction=-2), Mechanism(), "", ""),
    "interp_explains_following": Scenario(Mechanism(induction=-2), Mechanism(), U, ""),
}


def findings(claim, model, runs, seed=0):
    generator = np.random.default_rng([seed, *claim.id.encode()])
    return [claim.judge(model.draw(generator, claim.conditions)) for _ in range(runs)]
