"""Small item files, and ways to load one.

sound.csv has rows that version 0.1.0 built well, and sound.json is what it built from them.
"""

import json
from pathlib import Path

import pytest

from regimes.common.errors import InputError
from regimes.fixtures.items.building import Building
from regimes.fixtures.items.catalogue import load_item_set

CASES = Path(__file__).parent


def load(folder, text, name="ours.csv", **building):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_item_set(name, folder, building=Building(**building))


def refusal_of(folder, text, name="ours.csv", **building):
    with pytest.raises(InputError) as refused:
        load(folder, text, name, **building)
    return str(refused.value)


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def one(folder, question, answer, **more):
    row = {"question": question, "answer": answer, **more}
    (item,) = load(folder, lines(row), "ours.jsonl").items
    return item
