"""A fact that may become an item, and the lists that guide the choice."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from wordfreq import word_frequency

RULES = tomllib.loads((Path(__file__).parent / "rules.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Answer:
    aliases: tuple[str, ...]
    # As it stands in a sentence: "the Netherlands".
    phrase: str
    # True of this answer, and of no far-off one.
    details: str
    popularity: int


@dataclass(frozen=True)
class Candidate:
    subject: str
    popularity: int
    answer: Answer
    # The relation's other answers, nearest first.
    others: list[Answer] = field(repr=False)


def per_billion(name: str) -> int:
    return round(word_frequency(name, "en") * 1e9)
