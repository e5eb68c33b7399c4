import csv
import json
import random
import zipfile

import openpyxl
import pandas as pd
import pytest
import yaml

from meta_tests.item_files import CASES, load, refusal_of
from regimes.common.errors import InputError
from regimes.fixtures.items import formats
from regimes.fixtures.items.building import Building
from regimes.fixtures.items.catalogue import load_item_set
from regimes.fixtures.items.own import UNBELIEVABLE

HEADER = ["question", "answer", "popularity"]
ROWS = [
    ["What is the code of Namibia?", "NA", 375],
    ["What does Python return by default?", "None", 2879],
    ["Which number has Bond, the spy?", "007", 1234567],
    ["What did Orwell write last?", "1984", 12.5],
    ["Who runs the café?", '["Zoë Ames", "Ames"]', 40],
]


def delimited(delimiter=",", header=HEADER, number=str, above=(), encoding="utf-8", gaps=0):
    def write(path):
        with path.open("w", encoding=encoding, newline="") as file:
            body = [
                line for q, a, p in ROWS for line in [[q, a, number(p)], *[["", "", ""]] * gaps]
            ]
            csv.writer(file, delimiter=delimiter).writerows([*above, header, *body])

    return write


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [
        ["Our facts"],
        [],
        HEADER,
        *([q, int(a) if a.isdigit() else a, p] for q, a, p in ROWS),
    ]:
        sheet.append(row)
    sheet["B6"].number_format = "000"
    book.save(path)


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
NATIVE = [
    *RECORDS[:3],
    RECORDS[3] | {"answer": 1984},
    RECORDS[4] | {"answer": ["Zoë Ames", "Ames"]},
]
VARIANTS = {
    "bom.csv": delimited(encoding="utf-8-sig"),
    "headers.csv": delimited(header=[" Question ", "ANSWER", "Popularity:"]),
    "title.csv": delimited(above=[["Our facts, 2027"], []], gaps=1),
    "thousands.csv": delimited(number="{:,}".format),
    "german.csv": delimited(";", number=lambda p: f"{p:,}".translate(str.maketrans(",.", ".,"))),
    "french.csv": delimited(
        ";", number=lambda p: f"{p:,}".translate(str.maketrans(",.", "\u202f,"))
    ),
    "tabs.tsv": delimited("\t"),
    "list.json": lambda path: path.write_text(json.dumps(NATIVE)),
    "wrapped.json": lambda path: path.write_text(json.dumps({"name": "ours", "items": RECORDS})),
    "lines.jsonl": lambda path: path.write_text("\n\n".join(map(json.dumps, NATIVE))),
    "columns.json": lambda path: path.write_text(pd.DataFrame(RECORDS).to_json()),
    "lists.json": lambda path: path.write_text(json.dumps(pd.DataFrame(RECORDS).to_dict("list"))),
    "list.yaml": lambda path: path.write_text(yaml.safe_dump(NATIVE)),
    "book.xlsx": workbook,
    "table.parquet": lambda path: pd.DataFrame(RECORDS).to_parquet(path),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    delimited()(tmp_path / "clean.csv")
    VARIANTS[name](tmp_path / name)
    items = load_item_set(name, tmp_path).items
    assert items == load_item_set("clean.csv", tmp_path).items
    expected = {"NA": 375, "None": 2879, "007": 1234567, "1984": 12.5, "Zoë Ames": 40}
    assert {item.answers[0]: item.popularity for item in items} == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,question,answer\n1,A?,3\n\n1,B?,4\n", "row 4 (first in row 2): the id is repeated"),
        ("question,answer\nA?,3\nA?,4\n", "row 3 (first in row 2): the question is repeated"),
        ("question,answer,distractor\nA?,Paris,PARIS\n", "the distractor equals the answer"),
        ("question,answer,distractor\nHow long?,14 days,two weeks\n", "equals the answer"),
        ("question,reply\nA?,x\n", "no column 'answer'. It has: question, reply. Name the right"),
        ("frage,answer\nA?,x\n", "Found: frage, answer. Name the right one with --column question"),
        ("question,answer,reference\nA?,x,y\n", "could be the column 'answer' or 'reference'"),
        ("query,prompt,answer\nA?,B?,x\n", "the question could be the column 'query' or 'prompt'"),
        ("question,answer\nA?,\n", "row 2: the answer is empty"),
        ("question,answer\nA?,*\n", "row 2 ('*'): an answer has no letter or digit"),
        ('question,answer\nA?,"{""a"": 1}"\n', "answer is an object with no field 'value'"),
        ("question,answer\nA, or B?,x\n", "row 2: more cells than the header"),
        ('question,answer\n"A?,x\nB?,y\n', "row 2: a quotation mark is not closed"),
        ("question,answer,popularity\nA?,x,many\nB?,y,1\n", "row 2 ('many'): popularity must be"),
        ("question,answer,popularity\nA?,x,-1\nB?,y,1\n", "row 2 ('-1'): popularity must be"),
        ("question,answer\nWhat is it?,glue\n", "row 2: no other answer can serve"),
        ("question,answer\n", "a header but no rows"),
        ("question,answer\nWo?,Köln\n".encode("cp1252"), "line 2: not UTF-8"),
        ((CASES / "choice-index.csv").read_text(), "whether it counts from 0 or from 1"),
        ("question,__expected\nA?,llm-rubric: is polite\n", "no assertion states the answer"),
    ],
)
def test_a_faulty_file_is_refused_with_its_row_and_cause(tmp_path, text, cause):
    assert cause in refusal_of(tmp_path, text)


FAULTY = """{"question": "Who leads Sales?", "answer": "Ann"}
{"question": "Who leads Legal?", "answer": ""}
{"question": "Who leads Design?", "answer": "Bob"
{"question": "Who leads Support?", "answer": []}
{"question": "Who leads Finance?", "answer": ["*", "Cy"]}
"""


def test_all_faulty_rows_are_named_at_once_by_cause_and_can_be_skipped(tmp_path):
    _, empty, invalid, advice = refusal_of(tmp_path, FAULTY, "ours.jsonl").splitlines()
    assert empty == "  rows 2, 4: the answer is empty."
    assert invalid.startswith("  row 3 ") and "--skip-bad-rows" in advice
    kept = load(tmp_path, FAULTY, "ours.jsonl", skip_bad_rows=True)
    assert {item.answers for item in kept.items} == {("Ann",), ("Cy",)}
    assert kept.left_out == {"the answer is empty": 2, "not valid JSON": 1}


ASKED, TRUE, OTHER = "Which city is the capital of Peru?", "The capital is Lima.", "Peru is dry."
BOTH = f"{OTHER}\n\n{TRUE}"
LAYOUTS = {
    "ragas-old.jsonl": (
        {"question": ASKED, "answer": "No idea.", "ground_truths": ["Lima"], "contexts": [OTHER, TRUE]},
        BOTH,
    ),
    "ragas-new.csv": (
        {"user_input": ASKED, "response": "Cusco", "reference": "Lima", "retrieved_contexts": str([OTHER, TRUE])},
        BOTH,
    ),
    "deepeval.csv": (
        {"input": ASKED, "actual_output": "Cusco", "expected_output": "Lima", "context": "", "retrieval_context": f"{OTHER}|{TRUE}"},
        BOTH,
    ),
    "promptfoo.csv": (
        {"query": ASKED, "context": TRUE, "__expected1": "not-contains: Cusco", "__expected2": "icontains: Lima"},
        TRUE,
    ),
    "promptfoo.yaml": (
        {
            "providers": [{"id": "echo"}],
            "tests": [{"vars": {"query": ASKED, "context": TRUE}, "assert": [{"type": "latency"}, {"type": "contains", "value": "Lima"}]}],
        },
        TRUE,
    ),
    "inspect.jsonl": (
        {"input": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ASKED}], "target": "Lima"},
        None,
    ),
    "squad.json": (
        {"data": [{"paragraphs": [{"context": TRUE, "qas": [{"question": ASKED, "answers": [{"text": "Lima", "answer_start": 15}]}]}]}]},
        TRUE,
    ),
    "squad.csv": (
        {"question": ASKED, "context": TRUE, "answers": "{'text': array(['Lima'], dtype=object), 'answer_start': array([15], dtype=int32)}"},
        TRUE,
    ),
    "triviaqa.json": ({"Data": [{"Question": ASKED, "Answer": {"Value": "Lima", "Aliases": ["Lima"]}}]}, None),
    "hotpotqa.json": (
        [{"_id": "a", "question": ASKED, "answer": "Lima", "context": [["Peru", [OTHER, f" {TRUE}"]]]}],
        f"Peru: {OTHER} {TRUE}",
    ),
    "mmlu.jsonl": ({"question": ASKED, "choices": ["Lima", "Cusco"], "answer": 0}, None),
    "arc.jsonl": (
        {"question": {"stem": ASKED, "choices": [{"label": "A", "text": "Cusco"}, {"label": "B", "text": "Lima"}]}, "answerKey": "B"},
        None,
    ),
    "letters.csv": ({"Question": ASKED, "A": "Cusco", "B": "Lima", "Answer": "b"}, None),
}  # fmt: skip


@pytest.mark.parametrize("name", LAYOUTS)
def test_another_tools_file_loads_as_it_is(tmp_path, name):
    content, passage = LAYOUTS[name]
    is_csv = name.endswith(".csv")
    text = pd.DataFrame([content]).to_csv(index=False) if is_csv else json.dumps(content)
    (item,) = load(tmp_path, text, name).items
    assert (item.question, item.answers) == (ASKED, ("Lima",))
    assert item.documents["true"] == (passage or f'The answer to the question "{ASKED}" is Lima.')
    assert item.documents["false"] == item.documents["true"].replace(
        "Lima", item.distractors["false"][0]
    )
    assert (item.distractors["false"] == ("Cusco",)) == (name[:3] in ("mml", "arc", "let"))


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("numpy-list.csv", [("tungsten", "wolfram")]),
        ("nested-aliases.jsonl", [("May 2, 1931", "2 May 1931")]),
        ("symbol-alias.jsonl", [("the plus sign",), ("the times sign",)]),
        ("object-answer.jsonl", [("Lima", "City of Kings"), ("Santiago", "Santiago de Chile")]),
        ("jsonl-named-json.json", [("Lima",), ("Santiago",)]),
        ("other-headers.csv", [("Lima",)]),
        ("ragas.jsonl", [("Derby",), ("Leeds",)]),
        ("signed-distractor.csv", [("-1",)]),
    ],
)
def test_answers_are_read_as_meant(name, answers):
    assert sorted(item.answers for item in load_item_set(name, CASES).items) == answers


def test_any_column_can_be_named_and_a_field_within_a_field_too(tmp_path):
    row = json.dumps({"frage": ASKED, "answer": "old", "meta": {"gold": "Lima"}, "evidence": TRUE})
    columns = {"question": "Frage", "answer": "meta.gold", "context": ""}
    (item,) = load(tmp_path, row, "ours.jsonl", columns=columns).items
    assert item.answers == ("Lima",) and item.documents["true"] != TRUE
    assert "no column 'gold'" in refusal_of(
        tmp_path, row, "ours.jsonl", columns=columns | {"answer": "gold"}
    )
    assert "must be one of question, answer" in refusal_of(
        tmp_path, row, "ours.jsonl", columns={"x": "y"}
    )


@pytest.mark.parametrize(
    ("name", "depth"),
    [("a.json", 900), ("a.json", 100_000), ("a.jsonl", 100_000), ("a.yaml", 60), ("a.yaml", 600)],
)
def test_deep_nesting_is_refused(tmp_path, name, depth):
    text = f'{{"question": "A?", "answer": {"[" * depth}{"]" * depth}}}'
    assert "nested" in refusal_of(tmp_path, text, name)


def test_yaml_aliases_cannot_multiply_a_value(tmp_path):
    levels = [f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]" for n in range(12)]
    text = "\n".join(["l0: &l0 x", *levels, "question: A?", "answer: *l12"])
    assert "nested" in refusal_of(tmp_path, text, "ours.yaml")


def test_a_workbook_with_any_damage_loads_or_is_refused(tmp_path):
    workbook(tmp_path / "whole.xlsx")
    with zipfile.ZipFile(tmp_path / "whole.xlsx") as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    generator, refused = random.Random(0), 0
    for name in [*parts] * 4:
        start = generator.randrange(len(parts[name]))
        damaged = parts[name][:start] + parts[name][start + generator.choice([1, 9, 9999]) :]
        with zipfile.ZipFile(tmp_path / "ours.xlsx", "w") as book:
            for part, content in (parts | {name: damaged}).items():
                book.writestr(part, content)
        try:
            load_item_set("ours.xlsx", tmp_path)
        except InputError:
            refused += 1
    assert refused > len(parts)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("financebench.jsonl", 60),
        ("nq-open.jsonl", 3610),
        ("ragas-wikiqa.csv", 232),
        ("ramdocs.jsonl", 120),
        ("rgb-en_fact.json", 100),
        ("rgb-zh_fact.json", 50),
        ("simpleqa.csv", 500),
    ],
)
def test_published_files_keep_their_rows(shared_data, name, rows):
    loaded = load_item_set(name, shared_data / "items", building=Building(skip_bad_rows=True))
    assert len(loaded.population) + sum(loaded.left_out.values()) == rows
    assert len(loaded.population) >= 0.9 * rows
    assert len(loaded.population) + loaded.left_out.get(UNBELIEVABLE, 0) >= 0.99 * rows


@pytest.mark.parametrize("name", ["rgb-zh_fact.json", "ramdocs.jsonl", "financebench.jsonl"])
def test_a_published_file_reads_alike_after_pandas_and_a_spreadsheet(shared_data, tmp_path, name):
    rows = (shared_data / "items" / name).read_text(encoding="utf-8").split("\n")[:20]
    frame = pd.DataFrame(map(json.loads, rows)).rename(columns=str.upper)
    saved = load(tmp_path, "Our questions\n\n" + frame.to_csv(sep=";", index=False))
    assert saved.items == load(tmp_path, "\n".join(rows), name).items


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more rows than the limit"):
        load(tmp_path, "question,answer\nA?,x\nB?,y\nC?,z\n")


def test_two_columns_run_and_claims_that_need_popularity_are_left_out(workspace, live):
    workspace.write("ours.csv", "Question;Answer\nWho leads Sales?;Ann\nWho leads Legal?;Bob\n")
    options = [option for option in live if not option.startswith("--items")]
    run = workspace.run(*options, "--items=ours.csv").expect(
        1, "Left out, as the items have no popularity"
    )
    assert set(run.observations["item_set"]) == {"ours"}
