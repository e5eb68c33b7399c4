"""What the reports say about how the replies were obtained."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from regimes.analysis.results import Observed
from regimes.fixtures.items.draft import each_note
from regimes.fixtures.items.item import ItemSet
from regimes.fixtures.recording.questionnaire import Questionnaire
from regimes.run.cases import Subject
from regimes.run.settings import Settings

# Each set of parameters that was really sent, with its number of calls.
Sent = list[tuple[dict[str, Any], int]]


def describe(
    asked: Mapping[Subject, Questionnaire],
    tables: Mapping[Subject, pd.DataFrame],
    sent: Mapping[Subject, Sent],
    settings: Settings,
) -> Observed:
    return Observed(
        provenance={str(s): _provenance(asked[s], tables[s], sent[s], settings) for s in asked},
        titles={name: condition.title for name, condition in settings.conditions.items()},
        notices=tuple(
            dict.fromkeys(n for s in asked for n in _notices(asked[s], sent[s], settings))
        ),
    )


def _provenance(
    asked: Questionnaire, table: pd.DataFrame, sent: Sent, settings: Settings
) -> dict[str, str]:
    description = asked.model.description()
    facts = {"called as": description.pop("id", asked.model.id), "endpoint": "default"}
    facts |= description | {
        "served model": ", ".join(sorted(set(table["served"].unique()) - {""})),
        "parameters": "; ".join(_parameters(one, calls, len(sent) > 1) for one, calls in sent),
        "items": f"{len(asked.items):,} of {len(asked.item_set.population):,}",
        "item-set hash": asked.item_set.fingerprint,
        "system prompt": asked.system_prompt or "none",
        "scorer": settings.config.scorer,
    }
    if settings.config.judge:
        facts["judge"] = settings.config.judge
    return facts


def _parameters(parameters: Mapping[str, Any], calls: int, counted: bool) -> str:
    text = ", ".join(f"{name}={value}" for name, value in parameters.items()) or "none"
    return f"{text} ({calls:,} calls)" if counted else text


def _notices(asked: Questionnaire, sent: Sent, settings: Settings) -> Iterator[str]:
    model, item_set = asked.model, asked.item_set
    sampled = sum(calls for one, calls in sent if one and "temperature" not in one)
    if sampled and not (model.is_local or model.is_application):
        yield f"{model.name} rejects temperature 0, so {sampled:,} calls were sampled at its default."
    yield from notes_on(item_set)
    asked_for = {condition.id for condition in asked.asks}
    if unasked := [name for name in settings.covered if name not in asked_for]:
        yield f"Not asked of {model.name} on {item_set.name}, although covered: {', '.join(unasked)}."


def notes_on(item_set: ItemSet) -> Iterator[str]:
    counts = {"left out of": item_set.left_out, "to look at in": item_set.notes}
    for what, by_cause in counts.items():
        if by_cause:
            causes = "; ".join(
                f"{count:,}: {cause}" for cause, count in each_note(by_cause).items()
            )
            yield f"Rows {what} {item_set.name}, {sum(by_cause.values()):,} in all. {causes}."
