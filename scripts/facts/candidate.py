"""A fact that may become an item, and the lists that guide the choice."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wordfreq import word_frequency

RULES = tomllib.loads((Path(__file__).parent / "rules.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Solution:
    aliases: tuple[str, ...]
    # As it stands in a sentence: "the Netherlands".
    phrase: str
    # True of this answer, and of no far-off one.
    details: str
    popularity: int | None


@dataclass(frozen=True)
class Candidate:
    subject: str
    popularity: int
    answer: Solution
    # Gives the relation's other answers, nearest first. Few candidates are ever asked for them.
    others: Callable[[], list[Solution]] = field(repr=False)
    # The subject as it stands in a sentence, if its name is not enough.
    phrase: str = ""
    # Aliases of the answer that are false of this subject: Leeds is not in "Scotland".
    untrue: tuple[str, ...] = ()
    # Whose states a question asks about.
    nation: str = "US"


def per_billion(name: str) -> int:
    return round(word_frequency(name, "en") * 1e9)
