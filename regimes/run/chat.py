"""The chat suite: from selected cases to observations, recording on the way if allowed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING

from regimes.common.columns import ALPHA
from regimes.common.errors import InputError
from regimes.fixtures.items.item import ItemSet
from regimes.fixtures.models.model import CHAT, Model
from regimes.fixtures.recording.questionnaire import Questionnaire
from regimes.fixtures.recording.replies import Replies
from regimes.fixtures.scoring.reading import Reading
from regimes.run import needs
from regimes.run.cases import Subject
from regimes.run.chat_offers import chat_offer, fitting_items
from regimes.run.chat_snapshots import ChatSnapshots
from regimes.run.contenders import Contender, contenders_of
from regimes.run.early_stop import POCOCK_ALPHA, sizes_until_settled
from regimes.run.meanwhile import importing_the_analysis
from regimes.run.offers import Offer
from regimes.run.settings import Settings
from regimes.run.suite import Gathered, Wanted

if TYPE_CHECKING:
    import pandas as pd


class ChatSuite:
    def __init__(
        self,
        settings: Settings,
        models_by_set: Sequence[tuple[ItemSet, Sequence[Model]]],
        replies: Replies,
        reading: Reading,
    ) -> None:
        self._settings, self._replies, self._reading = settings, replies, reading
        self._item_sets = {item_set.name: item_set for item_set, _ in models_by_set}
        self.offers: dict[Subject, Offer] = {}
        self.contenders: dict[Subject, Contender] = {}
        for item_set, models in models_by_set:
            fitting = fitting_items(item_set, settings)
            meets = needs.met_by_items(item_set.items)
            meets |= needs.met_by_models(
                [model.weights for model in models if CHAT in model.suites]
            )
            for model in models:
                for contender in contenders_of(model, settings.prompts, settings):
                    subject = Subject(contender.name, item_set.name)
                    self.contenders[subject] = contender
                    self.offers[subject] = chat_offer(contender, item_set, fitting, meets, settings)

        for name in settings.covered:
            if self.offers and not any(offer.items[name] for offer in self.offers.values()):
                raise InputError(f"The condition {name} is covered, but no item has its documents.")

    def forecast(self, wanted: Mapping[Subject, Wanted]) -> list[str]:
        from regimes.run.chat_description import notes_on

        lines = self._replies.forecast(list(self._questionnaires(wanted).values()))
        for item_set in self._item_sets.values():
            lines += notes_on(item_set)
        if writer := self._settings.config.writer:
            lines.append(
                f"{writer} is also called, under the same cap: two to four times for each "
                "distractor to propose, and once or twice for each passage to draft."
            )
        if judge := self._settings.config.judge:
            lines.append(
                f"{judge} is also called once for each doubtful reply, under the same cap."
            )
        return lines

    def gather(self, wanted: Mapping[Subject, Wanted]) -> Gathered:
        asked = self._questionnaires(wanted)
        notices = []
        if self._settings.stop_early:
            whole, asked = asked, self._record_until_settled(asked, wanted)
            notices = [
                f"--stop-early used {len(asked[s].items):,} of {len(whole[s].items):,} items for {s}."
                for s in asked
            ]
        else:
            with importing_the_analysis(
                (one.model for one in asked.values()), self._settings.recording
            ):
                self._replies.record(list(asked.values()))

        import pandas as pd

        from regimes.run.chat_description import describe

        tables = {subject: self._observe(subject, one) for subject, one in asked.items()}
        sent = {subject: self._replies.parameters_sent(one) for subject, one in asked.items()}
        observed = describe(asked, tables, sent, self._settings)
        observed = replace(
            observed,
            observations=pd.concat(tables.values(), ignore_index=True),
            notices=(*notices, *observed.notices),
        )
        counts = {s: int((table["finish"] == "missing").sum()) for s, table in tables.items()}
        missing: dict[str, float] = {f"{n:,} of {s}": n for s, n in counts.items() if n}
        if not self._settings.recording.may_record:
            return Gathered(tables, observed, missing)
        lost = self._replies.lost
        causes = {s: lost[one.model.name] for s, one in asked.items() if one.model.name in lost}
        return Gathered(tables, observed, lost=causes)

    def snapshots(self, subject: Subject) -> ChatSnapshots:
        item_set = self._item_sets[subject.item_set]
        return ChatSnapshots(item_set, self._settings.conditions, self._reading)

    def _questionnaires(self, wanted: Mapping[Subject, Wanted]) -> dict[Subject, Questionnaire]:
        asked = {}
        for subject in sorted(wanted):
            contender, item_set = self.contenders[subject], self._item_sets[subject.item_set]
            if contender.prompt.text and "instruction" in contender.model.lacks:
                raise InputError(f"{contender.model.name} cannot take a system prompt.")
            asks = {}
            for name, condition in self._settings.conditions.items():
                if ids := wanted[subject].items.get(name):
                    offered = set(self.offers[subject].items[name])
                    chosen = offered if None in ids else offered & ids
                    asks[condition] = tuple(item for item in item_set.items if item.id in chosen)
            asked[subject] = Questionnaire(contender.model, item_set, contender.prompt.text, asks)
        return asked

    def _record_until_settled(
        self, whole: Mapping[Subject, Questionnaire], wanted: Mapping[Subject, Wanted]
    ) -> dict[Subject, Questionnaire]:
        used = dict(whole)

        def looks(subject: Subject) -> Iterator[Questionnaire]:
            first, claims = whole[subject].first, wanted[subject].judged
            total = len(whole[subject].items)
            for size in sizes_until_settled(
                total, claims, lambda n: self._observe(subject, first(n))
            ):
                used[subject] = first(size)
                yield used[subject]

        def rounds(model: str) -> Iterator[list[Questionnaire]]:
            subjects = [subject for subject, one in whole.items() if one.model.name == model]
            for step in zip_longest(*map(looks, subjects)):
                yield [questionnaire for questionnaire in step if questionnaire]

        by_model = {one.model.name: rounds(one.model.name) for one in whole.values()}
        self._replies.record(list(whole.values()), by_model)
        for steps in by_model.values():
            # In a replay, the looks still decide how many items count.
            list(steps)
        return used

    def _observe(self, subject: Subject, asked: Questionnaire) -> "pd.DataFrame":
        from regimes.fixtures.scoring.observations import observe

        return observe(
            self._replies.exchanges(asked),
            self._reading,
            **subject._asdict(),
            weights=asked.model.weights,
            alpha=POCOCK_ALPHA if self._settings.stop_early else ALPHA,
        )
