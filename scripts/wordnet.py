"""The nouns of WordNet 3.0, and the senses of its words."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")
PARTS = ("noun", "verb", "adj", "adv")
# WordNet's numbers for its lexicographer files. Drugs are artifacts.
ARTIFACT, PERSON, SUBSTANCE = "06", "18", "27"


@dataclass(frozen=True)
class Noun:
    file: str
    lemmas: list[str]
    # The offsets of the nouns that this is an instance of.
    kinds: list[str]
    gloss: str


@cache
def nouns() -> dict[str, Noun]:
    by_offset = {}
    for line in _entries("data.noun"):
        head, _, gloss = line.partition(" | ")
        offset, file, _, count, *fields = head.split()
        lemmas = [lemma.replace("_", " ") for lemma in fields[: 2 * int(count, 16) : 2]]
        by_offset[offset] = Noun(file, lemmas, re.findall(r"@i (\d{8})", head), gloss)
    return by_offset


@cache
def senses() -> Counter[str]:
    counts = Counter[str]()
    for part in PARTS:
        counts.update({lemma: len(offsets) for lemma, offsets in offsets_of(part).items()})
    return counts


@cache
def offsets_of(part: str) -> dict[str, list[str]]:
    """Each lemma's senses, the commonest first."""
    entries = map(str.split, _entries(f"index.{part}"))
    return {lemma: fields[-int(count) :] for lemma, _, count, *fields in entries}


@cache
def uses() -> dict[str, Counter[tuple[str, int]]]:
    """How often each sense of a lemma stands in WordNet's tagged texts, by part and rank."""
    parts = dict(zip("12345", (*PARTS, "adj"), strict=True))
    found: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    for key, rank, count in map(str.split, _entries("cntlist.rev")):
        lemma, _, rest = key.partition("%")
        found[lemma][parts[rest[0]], int(rank)] += int(count)
    return found


def _entries(file: str) -> list[str]:
    lines = (FOLDER / file).read_text(encoding="utf-8").splitlines()
    # The licence is indented.
    return [line for line in lines if not line.startswith(" ")]
