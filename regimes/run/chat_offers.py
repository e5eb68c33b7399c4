"""Which conditions and items each chat target can be asked."""

import tomllib
from collections.abc import Mapping
from functools import cache

from regimes.common.errors import InputError
from regimes.common.validation import hint
from regimes.fixtures.cassettes.store import SHIPPED
from regimes.fixtures.items.item import ItemSet
from regimes.fixtures.models.model import CHAT
from regimes.run.claim import SuiteKind
from regimes.run.contenders import Contender
from regimes.run.offers import Offer
from regimes.run.settings import Settings

_NAMES = {"history": "a history", "instruction": "an instruction", "tools": "a tool result"}


def fitting_items(item_set: ItemSet, settings: Settings) -> dict[str, tuple[str, ...]]:
    """By condition. Nearly all items have the same kinds of document, so each shape is tried once."""
    shapes = [frozenset([*item.documents, tuple(item.distractors)]) for item in item_set.items]
    examples = dict(zip(shapes, item_set.items, strict=True))
    fitting = {}
    for name, condition in settings.conditions.items():
        fit = {shape for shape, item in examples.items() if condition.fits(item)}
        pairs = zip(item_set.items, shapes, strict=True)
        fitting[name] = tuple(item.id for item, shape in pairs if shape in fit)
    return fitting


def chat_offer(
    contender: Contender,
    item_set: ItemSet,
    fitting: Mapping[str, tuple[str, ...]],
    meets: set[str],
    settings: Settings,
) -> Offer:
    for name in contender.model.max_tokens_by_condition.keys() - settings.conditions.keys():
        raise InputError(
            f"{contender.model.name}: max_tokens_by_condition has the unknown condition {name!r}. "
            f"{hint(name, settings.conditions)}"
        )
    recorded = _shipped_recordings(contender, item_set.name, settings)
    items, withheld = dict(fitting), {}
    for name, condition in settings.conditions.items():
        if name in recorded and condition.extended:
            first = {item.id for item in item_set.items[: recorded[name]]}
            items[name] = tuple(item for item in fitting[name] if item in first)
        elif condition.extended and not settings.config.extended and name not in settings.covered:
            withheld[name] = "it needs further calls: pass --extended"
    impossible = _impossible(contender, settings)
    has_shipped_results = any(item_set.name in sets for sets in shipped_index().values())
    may_replay = _may_replay_shipped(contender, settings) and has_shipped_results
    if may_replay and not (settings.names_models or settings.config.extended):
        # Nobody has asked for this model, so it is not to be called.
        unrecorded = settings.conditions.keys() - recorded.keys()
        impossible |= dict.fromkeys(unrecorded, "it is not among the shipped recordings")
    covered = tuple(name for name in settings.covered if items[name] and name not in impossible)
    weights = contender.model.weights
    return Offer(
        SuiteKind.CHAT, frozenset(meets), items, impossible, withheld, covered, weights=weights
    )


def _impossible(contender: Contender, settings: Settings) -> dict[str, str]:
    model = contender.model
    if CHAT not in model.suites:
        return dict.fromkeys(settings.conditions, f"{model.name} is not a chat model")
    lacks = " or ".join(_NAMES.get(name, name) for name in sorted(model.lacks))
    return {
        name: f"{model.name} cannot take {lacks}"
        for name, condition in settings.conditions.items()
        if condition.needs & model.lacks
    }


def _shipped_recordings(contender: Contender, item_set: str, settings: Settings) -> dict[str, int]:
    """By condition, how many items have a shipped reply that this run would replay."""
    if not _may_replay_shipped(contender, settings):
        return {}
    by_count = shipped_index().get(contender.model.name, {}).get(item_set, {})
    return {name: int(count) for count, names in by_count.items() for name in names}


def _may_replay_shipped(contender: Contender, settings: Settings) -> bool:
    return contender.model.shipped and not (contender.prompt.text or settings.recording.rewrite)


@cache
def shipped_index() -> dict[str, dict[str, dict[str, list[str]]]]:
    return tomllib.loads((SHIPPED / "index.toml").read_text(encoding="utf-8"))
