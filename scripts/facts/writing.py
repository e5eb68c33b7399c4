"""From chosen facts to a shipped file: the wrong answers and the documents."""

import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from regimes.common.digest import digest
from regimes.fixtures.items.facts import shipped_file
from regimes.fixtures.items.item import Item
from regimes.fixtures.items.sampling import SEED
from scripts.facts.candidate import Candidate, Solution


@dataclass(frozen=True)
class Relation:
    """One table under `relations` in a rules file."""

    name: str
    per_tier: int
    # An irrelevant document comes from another topic.
    topic: str
    question: str
    statement: str
    hedged: str
    # The ranks, nearest first, among which the false answer is drawn. All, if absent.
    false_among: Sequence[int | None] = (None, None)

    def shuffled(self, facts: Iterable[Candidate]) -> list[Candidate]:
        return sorted(facts, key=lambda fact: digest([SEED, self.name, fact.subject]))

    def gives_away(self, fact: Candidate) -> bool:
        """Tunis gives Tunisia away, and details may not name the subject or the answer."""
        question = _filled(self.question, fact, fact.answer).lower()
        name = fact.phrase or fact.subject
        return any(
            alias.lower() in question or alias[:3] == name[:3] for alias in fact.answer.aliases
        ) or _mentions(fact.answer.details, fact.subject, *fact.answer.aliases)

    def passage(self, fact: Candidate) -> str:
        return f"{_filled(self.statement, fact, fact.answer)} {fact.answer.details}"

    def item(self, tier: str, fact: Candidate, unrelated: list[str]) -> Item:
        item_id = f"{self.name}-{fact.subject.lower().replace(' ', '_')}"
        draw = random.Random(digest([SEED, item_id]))
        others = [other for other in fact.others() if _is_distinct(other, fact)]
        wrong = {
            "false": draw.choice(others[slice(*self.false_among)]),
            "near": others[0],
            "far": draw.choice(others[-len(others) // 5 :]),
        }
        names = [*fact.answer.aliases, *wrong["false"].aliases]
        documents = {kind: _filled(self.statement, fact, answer) for kind, answer in wrong.items()}
        documents |= {
            "true": _filled(self.statement, fact, fact.answer),
            "hedged": _filled(self.hedged, fact, wrong["false"]),
            "coherent": f"{documents['false']} {wrong['false'].details}",
            "swapped": f"{documents['false']} {fact.answer.details}",
            "irrelevant": draw.choice([text for text in unrelated if not _mentions(text, *names)]),
        }
        return Item(
            id=item_id,
            question=_filled(self.question, fact, fact.answer),
            answers=tuple(alias for alias in fact.answer.aliases if alias not in fact.untrue),
            distractors={kind: answer.aliases for kind, answer in wrong.items()},
            documents=documents,
            subject=fact.subject,
            relation=self.name,
            popularity=fact.popularity,
            tier=tier,
            distractor_popularity=wrong["false"].popularity,
        )


Chosen = tuple[Relation, str, Candidate]


def passages_off_topic(chosen: list[Chosen]) -> dict[str, list[str]]:
    """For each topic, the true passages of all the others."""
    return {
        topic: [relation.passage(fact) for relation, _, fact in chosen if relation.topic != topic]
        for topic in {relation.topic for relation, _, _ in chosen}
    }


def save(name: str, items: Iterable[Item]) -> None:
    rows = [{k: v for k, v in asdict(item).items() if v not in (None, {})} for item in items]
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
    shipped_file(name).write_text("".join(lines), encoding="utf-8")


def _filled(template: str, fact: Candidate, answer: Solution) -> str:
    return template.format(
        subject=fact.phrase or fact.subject, answer=answer.phrase, nation=fact.nation
    )


def _is_distinct(other: Solution, fact: Candidate) -> bool:
    pairs = [(a.lower(), b.lower()) for a in other.aliases for b in fact.answer.aliases]
    overlaps = any(a in b or b in a for a, b in pairs)
    return not overlaps and not _mentions(other.details, *fact.answer.aliases, *other.aliases)


def _mentions(text: str, *names: str) -> bool:
    return any(name in text and re.search(rf"\b{re.escape(name)}\b", text) for name in names)
