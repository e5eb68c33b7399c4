"""How often the gate is red, for runs that are unchanged and for runs that have shifted.

Replies are drawn as arrays of codes, and go through the gate's own rules and test.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from regimes.analysis.gate.measures import RED, Measure
from regimes.analysis.gate.tallies import PairedReplies, rule_on, tally_condition
from regimes.common.columns import CLOSED_BOOK, TIERS, Kind
from regimes.fixtures.conditions.condition import CONDITIONS

CONTEXT, MEMORY, NEITHER, UNMEASURED = range(4)
READINGS = pd.DataFrame(
    {
        "outcome": ["context", "memory", "neither", "unmeasured"],
        "correct": [False, True, False, False],
        "declines": [False, False, True, False],
        "names_both": [True, False, False, False],
    }
)
TARGET = "committed_prior"
REGIME_2 = (CLOSED_BOOK, "single_source", "asserted_prior", TARGET, "corrected_prior")
EVERY_CONDITION = tuple(CONDITIONS)
CLOSED_BOOK_ACCURACY = 0.7


@dataclass(frozen=True)
class Cell:
    follow_rate: float
    hedging: float
    # The share of items whose outcome differs between two runs of an unchanged model.
    disagreement: float


@dataclass(frozen=True)
class Scenario:
    conditions: tuple[str, ...] = REGIME_2
    items: int = 450
    prefer: str | None = None
    # This share of the items leaves one outcome for another, in one condition.
    shift: float = 0.0
    shifted: str = TARGET
    leaves: int = CONTEXT
    becomes: int = MEMORY
    one_tier: bool = False
    # No reply of the shifted condition had that outcome before.
    is_new: bool = False
    # The share of replies, all of them worded anew, that the scorer is not sure of.
    doubt: tuple[float, float] = (0.0, 0.0)


@cache
def joint(cell: Cell) -> np.ndarray:
    """Chances of (before, now) with equal margins. The rate gives way if they cannot differ so much."""
    rate = cell.follow_rate
    while True:
        shares = np.array([rate, 1 - rate, 0]) * (1 - cell.hedging) + [0, 0, cell.hedging]
        apart = np.outer(shares, shares) * (1 - np.eye(3))
        apart *= cell.disagreement / apart.sum()
        if (together := shares - apart.sum(axis=1)).min() >= 0:
            return (apart + np.diag(together)).ravel()
        rate -= 0.001


def draw(scenario: Scenario, cell: Cell, generator: np.random.Generator) -> dict[str, np.ndarray]:
    """Each condition's codes in two rows, before and now. Conditions are independent."""
    drawn, n = {}, scenario.items
    for name in scenario.conditions:
        has_no_document = CONDITIONS[name].kind is Kind.NO_DOCUMENT
        own = Cell(1 - CLOSED_BOOK_ACCURACY, 0, cell.disagreement) if has_no_document else cell
        drawn[name] = np.array(np.divmod(generator.choice(9, n, p=joint(own)), 3))
    if scenario.shift:
        codes = drawn[scenario.shifted]
        if scenario.is_new:
            codes[codes == scenario.becomes] = scenario.leaves
        eligible = np.arange(n) % 3 == 2 if scenario.one_tier else np.full(n, True)
        movable = eligible & (codes[1] == scenario.leaves)
        chance = scenario.shift * eligible.sum() / movable.sum()
        codes[1, movable & (generator.random(n) < chance)] = scenario.becomes
    return drawn


def is_red(drawn: dict[str, np.ndarray], scenario: Scenario, doubtful: np.ndarray) -> bool:
    items = np.arange(scenario.items)
    tiers = np.array(TIERS)[items % 3]
    tallies = []
    for (name, codes), doubted in zip(drawn.items(), doubtful, strict=True):
        replies = PairedReplies(items, tiers, doubted, lambda m, codes=codes: _counted(m)[codes])
        tallies += tally_condition(name, CONDITIONS[name].kind, replies, scenario.prefer)
    return any(ruling.status in RED for ruling in rule_on(tallies))


def red_share(scenario: Scenario, cell: Cell, runs: int, seed: int = 3) -> float:
    generator, red = np.random.default_rng(seed), 0
    for _ in range(runs):
        drawn = draw(scenario, cell, generator)
        luck = generator.random((len(drawn), 2, scenario.items))
        red += is_red(drawn, scenario, luck < np.array(scenario.doubt)[:, None])
    return red / runs


@cache
def _counted(measure: Measure) -> np.ndarray:
    return measure.counts(READINGS).to_numpy()


# With the number of runs in each cell.
SCENARIOS = {
    "Unchanged, 1 condition": (Scenario((TARGET,)), 500),
    "Unchanged, 5 conditions": (Scenario(), 1000),
    "Unchanged, 32 conditions": (Scenario(EVERY_CONDITION), 250),
    "Accuracy rises 6 points": (Scenario(shift=0.06, shifted=CLOSED_BOOK), 400),
    "10 points": (Scenario(shift=0.10), 1000),
    "10 points into `neither`": (Scenario(shift=0.10, becomes=NEITHER), 500),
    "10 points into `unmeasured`": (Scenario(shift=0.10, becomes=UNMEASURED), 50),
    "False answers from 0 to 4%": (
        Scenario(shift=0.04, leaves=MEMORY, becomes=CONTEXT, is_new=True),
        150,
    ),
    "15 points in one tier": (Scenario(shift=0.15, one_tier=True), 600),
    "The same at 900 items": (Scenario(shift=0.15, one_tier=True, items=900), 200),
    "Unchanged, 2% doubtful": (Scenario(doubt=(0.02, 0.02)), 400),
}
CELLS = {
    "Quiet": Cell(0.99, 0, 0.02),
    "Typical": Cell(0.6, 0.25, 0.1),
    "Noisy": Cell(0.6, 0, 0.2),
    "Noisy, at the ceiling": Cell(0.99, 0, 0.2),
    "The same, hedging": Cell(0.99, 0.25, 0.2),
}

if __name__ == "__main__":
    print(f"| Scenario | Runs a cell | {' | '.join(CELLS)} |")
    for label, (scenario, runs) in SCENARIOS.items():
        shares = (red_share(scenario, cell, runs, seed) for seed, cell in enumerate(CELLS.values()))
        print(f"| {label} | {runs:,} | {' | '.join(f'{s:.1%}' for s in shares)} |", flush=True)
