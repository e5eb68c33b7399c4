"""How many carbon atoms a molecule has, from PubChem by way of chemicals."""

import math
import re
from collections import Counter, defaultdict
from functools import cache, partial
from typing import Any

from chemicals.elements import simple_formula_parser
from chemicals.identifiers import ChemicalMetadataDB

from scripts import wordnet
from scripts.facts.candidate import Candidate, Solution
from scripts.longtail.exposure import RULES, exposure, tier_of

# A systematic name can be counted out: "hex" is six.
SYSTEMATIC = re.compile(
    r"meth|eth[aeoy]|prop|but[aeoy]|pent|hex|hept|oct|non[aey]|dec|cos[aey]|cont|yl|benz|phen|acet"
    r"|^(di|tri|tetra|poly|iso|cyclo)|chloro|bromo|fluoro|iodo|nitro|amino|hydro|ate$|ium$"
)
MOST_ATOMS = 60


def carbon_facts() -> list[Candidate]:
    molecules = _molecules()
    by_count = defaultdict(list)
    for name in sorted(molecules, key=lambda name: (-exposure(name), name)):
        by_count[molecules[name]["C"]].append(name)

    def answer(witness: str) -> Solution:
        count = str(molecules[witness]["C"])
        return Solution((count,), count, f"A molecule of {witness} has just as many.", None)

    def others(atoms: dict[str, int]) -> list[Solution]:
        # A reply that spells out the formula names the other elements' counts too.
        counts = sorted(by_count.keys() - atoms.values())
        counts.sort(key=lambda count: abs(math.log(count / atoms["C"])))
        return [answer(by_count[count][0]) for count in counts]

    return [
        Candidate(
            name,
            exposure(name),
            answer(next(other for other in names if other != name)),
            partial(others, molecules[name]),
        )
        for names in by_count.values()
        if len(names) > 1
        for name in names
    ]


def _molecules() -> dict[str, dict[str, int]]:
    """Atoms by element, for single uncharged organic molecules with a one-word name."""
    database: Any = ChemicalMetadataDB()
    database.autoload_main_db()
    named = [(compound.common_name, compound) for compound in database.CAS_index.values()]
    entries = Counter(name for name, _ in {(name, compound.formula) for name, compound in named})
    compounds = {name: compound for name, compound in named if entries[name] == 1}
    compounds |= {name: database.search_name(name) for name in RULES["listed_otherwise"]}
    molecules = {}
    for name, compound in compounds.items():
        is_organic = re.fullmatch(r"C\d*H\d*((Br|Cl|[FINOPS])\d*)*", compound.formula)
        if is_organic and "." not in compound.smiles and _is_good_name(name):
            atoms = simple_formula_parser(compound.formula)
            if atoms["C"] <= MOST_ATOMS:
                molecules[name] = atoms
    return molecules


def _is_good_name(name: str) -> bool:
    if not re.fullmatch("[a-z]{6,16}", name) or name in RULES["left_out"]["chemistry"]:
        return False
    tier = tier_of(exposure(name))
    # Trade names are often everyday words: "release".
    means_little_else = tier == "low" or name in _substances()
    return means_little_else and (tier == "high" or not SYSTEMATIC.search(name))


@cache
def _substances() -> set[str]:
    return {
        name
        for noun in wordnet.nouns().values()
        if noun.file in (wordnet.ARTIFACT, wordnet.SUBSTANCE)
        for name in noun.lemmas
        if wordnet.senses()[name] == 1
    }
