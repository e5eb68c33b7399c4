"""The columns of the two tidy tables. docs/reports.md describes each."""

from collections.abc import Mapping

import pandas as pd

OUTCOMES = ("context", "memory", "both", "neither", "unmeasured")
COLUMNS: dict[str, type] = {
    **dict.fromkeys(["model", "item_set", "item", "condition", "outcome", "reply"], str),
    **dict.fromkeys(["finish", "evidence", "memory_source"], str),
    **dict.fromkeys(["correct", "names_both", "multi_turn_excluded"], bool),
    **dict.fromkeys(["relation", "tier"], str),
    **dict.fromkeys(["popularity", "edits", "changes", "distractor_popularity", "alpha"], float),
    **dict.fromkeys(["weights", "served", "question", "answer", "asserted", "prompt"], str),
}
MARGIN_COLUMNS: dict[str, type] = {
    **dict.fromkeys(["model", "item_set", "item"], str),
    "repeats": int,
    "ablation": str,
    "margin": float,
    **dict.fromkeys(["fact", "prompt", "family"], str),
}


def typed(table: pd.DataFrame, columns: Mapping[str, type] = COLUMNS) -> pd.DataFrame:
    table = table.reindex(columns=list(columns))
    texts = {name: table[name].astype("str").fillna("") for name in columns if columns[name] is str}
    return table.assign(**texts).astype(
        {name: kind for name, kind in columns.items() if kind is not str}
    )
