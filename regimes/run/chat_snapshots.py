"""A chat baseline: the replies, and each item as it was built."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from regimes.common.columns import CLOSED_BOOK
from regimes.fixtures.conditions.condition import Condition
from regimes.fixtures.items.item import Item, ItemSet, version1_fingerprints
from regimes.fixtures.models.call import Reply
from regimes.fixtures.recording.questionnaire import Exchange
from regimes.fixtures.scoring.reading import Reading
from regimes.run.baselines import Baseline
from regimes.run.suite import CarriedOver

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ChatSnapshots:
    item_set: ItemSet
    conditions: Mapping[str, Condition]
    reading: Reading

    def templates(self, conditions: Sequence[str]) -> dict[str, str]:
        return {name: self.conditions[name].fingerprint for name in conditions}

    def as_built(self, ids: Sequence[str], conditions: Sequence[str]) -> dict[str, Any]:
        known = [self.conditions[name] for name in conditions if name in self.conditions]
        shown = {kind for condition in known for kind in condition.rests_on}
        items = map(self.item_set.with_id, ids)
        return {item.id: _stored(item, shown) for item in items if item}

    def carry_over(self, baseline: Baseline) -> CarriedOver:
        """An item is the same if the model is shown the same. A new alias changes nothing."""
        ids, edited, deleted = {}, {}, []
        for old_id, stored in baseline.items.items():
            item = self._counterpart(old_id, stored)
            if item is None:
                deleted.append(old_id if isinstance(stored, str) else stored["question"])
            elif self._is_unchanged(item, stored):
                ids[old_id] = item.id
            else:
                edited[item.id] = item.question
        known = {*ids.values(), *edited}
        added = [item.question for item in self.item_set.items if item.id not in known]
        causes = {"edited": edited.values(), "added": added, "deleted": deleted}
        return CarriedOver(
            baseline.on_items(self.as_built(list(ids.values()), list(baseline.templates)), ids),
            {cause: tuple(questions) for cause, questions in causes.items() if questions},
        )

    def comparable(self, table: "pd.DataFrame", conditions: Sequence[str]) -> "pd.DataFrame":
        return table[table["condition"].isin(conditions)]

    def restore(self, baseline: Baseline, conditions: Sequence[str]) -> "pd.DataFrame":
        """Read again, so that a better scorer is not a regression."""
        from regimes.fixtures.scoring.observations import observe

        closed_book_first = sorted(conditions, key=lambda name: name != CLOSED_BOOK)
        return observe(self._exchanges(baseline, closed_book_first), self.reading)

    def _exchanges(self, baseline: Baseline, conditions: Sequence[str]) -> Iterator[Exchange]:
        for name in conditions:
            replies, finishes = baseline.replies.get(name, {}), baseline.finishes.get(name, {})
            for item in self.item_set.items:
                if item.id in replies:
                    reply = Reply(replies[item.id], finishes.get(item.id, "stop"), "")
                    yield Exchange(item, self.conditions[name], None, reply)

    def _is_unchanged(self, item: Item, stored: Mapping[str, Any] | str) -> bool:
        if isinstance(stored, str):
            # A version 1 fingerprint covers aliases, and `facts` has changed in nothing else.
            return self.item_set.name == "facts" or stored in version1_fingerprints(item)
        documents = stored["documents"].items()
        return item.question == stored["question"] and documents <= item.documents.items()

    def _counterpart(self, old_id: str, stored: Mapping[str, Any] | str) -> Item | None:
        """By its question where the id now stands for another, as after renumbering."""
        item = self.item_set.with_id(old_id)
        if isinstance(stored, str) or (item and item.question == stored["question"]):
            return item
        return self.item_set.with_question(stored["question"]) or item


def approved_items(baselines: Sequence[Baseline]) -> list[Item]:
    """Each question's last build, with the documents of all its regimes."""
    items: dict[str, Item] = {}
    for baseline in sorted(baselines, key=lambda baseline: baseline.at):
        for item_id, stored in baseline.items.items():
            if not isinstance(stored, str):
                distractors = {kind: tuple(names) for kind, names in stored["distractors"].items()}
                earlier = items.get(stored["question"])
                kept = earlier.documents if earlier and earlier.distractors == distractors else {}
                items[stored["question"]] = Item(
                    item_id,
                    stored["question"],
                    tuple(stored["answers"]),
                    distractors,
                    kept | stored["documents"],
                )
    return list(items.values())


def _stored(item: Item, shown: set[str]) -> dict[str, Any]:
    return {
        "question": item.question,
        "answers": list(item.answers),
        "distractors": {kind: list(names) for kind, names in item.distractors.items()},
        "documents": {kind: text for kind, text in item.documents.items() if kind in shown},
    }
