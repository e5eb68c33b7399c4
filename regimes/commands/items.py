"""regimes items"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from regimes.fixtures.items.building import Building
from regimes.fixtures.items.catalogue import build, collector_paused
from regimes.fixtures.items.cells import cell_text
from regimes.fixtures.items.csv_output import csv_text
from regimes.fixtures.items.draft import Built, Problem, each_note, refusal
from regimes.fixtures.items.item import Item
from regimes.fixtures.items.own import COUNT_COLUMNS, DISTRACTOR_COLUMNS
from regimes.fixtures.items.sampling import sampling_order
from regimes.fixtures.recording.replies import Replies
from regimes.run.approvals import Approvals
from regimes.run.plan import building_for
from regimes.run.settings import settings_here

FIXED = ("id", "question", "answer", "distractor", "true_document", "false_document", "problem")
# Each is printed if any row has it.
FURTHER = (
    "note",
    "near_miss",
    "far_fetched",
    "subject",
    "relation",
    "popularity_tier",
    *COUNT_COLUMNS,
    "changes",
)


def main(file: Path, **options: Any) -> int:
    settings = settings_here(**options)
    building = building_for(settings, Approvals(settings.store), Replies(settings.recording))
    return show(file, building, options.get("sample"))


@collector_paused()
def show(file: Path, building: Building, sample: int | None) -> int:
    _, built = build(str(file), Path.cwd(), sample, building)
    sampled = {row.id for row in sampling_order(built.rows)[:sample]}
    shown = [built.finish(row) for row in built.rows if row.id in sampled]
    rows = [_item_row(item, note) for item, note in shown]
    rows += map(_problem_row, [*built.set_aside.values(), *built.problems])
    header = [*FIXED, *(name for name in FURTHER if any(row.get(name) for row in rows))]
    text = csv_text(header, ([row.get(name, "") for name in header] for row in rows))
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()
    if built.problems and not (building.skip_bad_rows and built.rows):
        raise refusal(str(file), built)
    notes = each_note(Counter(note for _, note in shown if note))
    print(_summary(built, notes), file=sys.stderr)
    return 0


def _item_row(item: Item, note: str) -> dict[str, str]:
    return {
        "id": item.id,
        "question": item.question,
        "answer": _names_cell(item.answers),
        **{DISTRACTOR_COLUMNS[kind]: _names_cell(n) for kind, n in item.distractors.items()},
        "true_document": item.documents["true"],
        "false_document": item.documents["false"],
        "note": note,
        "subject": item.subject,
        "relation": item.relation,
        "popularity_tier": item.tier or "",
        **{name: cell_text(getattr(item, name)) for name in COUNT_COLUMNS},
        "changes": {True: "yes", False: "no", None: ""}[item.changes],
    }


def _problem_row(problem: Problem) -> dict[str, str]:
    detail = f" ({problem.detail})" if problem.detail else ""
    return problem.cells | {"problem": f"row {problem.row}: {problem.cause}{detail}"}


def _names_cell(names: tuple[str, ...]) -> str:
    is_plain = len(names) == 1 and not names[0].startswith(("[", "{", "("))
    return names[0] if is_plain else json.dumps(names, ensure_ascii=False)


def _summary(built: Built, notes: dict[str, int]) -> str:
    lines = [f"Usable rows: {len(built.rows):,}."]
    lines += [f"Left out, {count:,}: {cause}." for cause, count in built.left_out.items()]
    lines += [f"Noted, {count:,}: {note}." for note, count in notes.items()]
    return "\n".join(lines)
