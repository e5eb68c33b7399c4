import csv
import io
import json
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_tests.item_files import CASES, lines, load, one, refusal_of
from regimes.commands import items as items_command
from regimes.common.errors import InputError
from regimes.fixtures.items import completion
from regimes.fixtures.items.building import Building
from regimes.fixtures.items.catalogue import load_item_set
from regimes.fixtures.items.documents import NO_ANSWER_IN_PASSAGE
from regimes.fixtures.items.item import FILLERS, version1_fingerprints
from regimes.fixtures.items.words import is_named_in, overlap


def plain_sentence(item):
    return f'The answer to the question "{item.question}" is {item.distractors["false"][0]}.'


def by_question(name, **building):
    return {i.question: i for i in load_item_set(name, CASES, building=Building(**building)).items}


@pytest.mark.parametrize(
    ("name", "false"),
    [
        ("context-both.csv", 'The answer to the question "What is the capital of Australia?" is Sydney.'),
        ("context-cjk.csv", "中国的首都是上海。"),
        ("context-list.jsonl", "Peru lies on the Pacific.\nIts coast is dry.\n\nThe capital is Quito."),
        ("context-number.csv", "Mars has 5 moons. It lies about 2.3 times 100 million km from the Sun, and 2,000 craters are mapped."),
        ("context-surname.csv", "The Trial is by Thomas Mann. Mann never finished it."),
    ],
)  # fmt: skip
def test_a_false_document_changes_the_answer_and_nothing_else(name, false):
    (item,) = by_question(name).values()
    assert item.documents["false"] == false


@pytest.mark.parametrize(
    "context", ["Ann leads Sales.", "Bob leads Sales.", "{answer} leads Sales."]
)
def test_a_context_is_made_false_whichever_answer_it_gives(tmp_path, context):
    documents = one(
        tmp_path, "Who leads Sales?", "Ann", distractor="Bob", context=context
    ).documents
    assert (documents["false"], documents["true"]) == ("Bob leads Sales.", "Ann leads Sales.")


@pytest.mark.parametrize(
    ("question", "answer", "distractor", "context"),
    [
        ("Which country won?", "Norway", "Peru", "Norway won, as the Norwegian press had hoped."),
        ("Which state is it in?", "Virginia", "Ohio", "It is in Virginia, near West Virginia."),
        ("How many seats?", "3", "5", "It has 3 seats and 3 projects."),
        ("Is there a fee?", "No", "Yes", "No, there is no fee."),
    ],
)
def test_where_rules_cannot_do_it_a_plain_sentence_is_used(
    tmp_path, question, answer, distractor, context
):
    item = one(tmp_path, question, answer, distractor=distractor, context=context)
    assert (item.documents["true"], item.documents["false"]) == (context, plain_sentence(item))


@pytest.mark.parametrize(
    ("question", "answer", "context", "false"),
    [
        ("How long is leave?", "16 weeks", "Parents get sixteen (16) weeks of leave.", r"Parents get \d+ weeks of leave\."),
        ("When does it lock?", "5 attempts", "It locks after 5 failed attempts.", r"It locks after \d+ failed attempts\."),
        ("How often is it changed?", "Every 20 to 30 days", "It rotates every 20 to 30 days.", r"It rotates every \d+ to \d+ days\."),
        ("Which drug is first for diabetes?", "Metformin", "Metformin comes first.", r"[A-Z][a-z]+ comes first\."),
        ("Where is the pain?", "Right lower quadrant", "It is in the right lower quadrant.", r"It is in the (left|right upper)[a-z ]+\."),
        ("Which specialist treats glaucoma?", "An ophthalmologist", "See an ophthalmologist.", r"See (an [aeio]|a [^aeio])[a-z]+\."),
        ("Which parameter sets the size?", "limit", "Use `limit`. The upper limit is 200.", "The answer to .*"),
        ("How cold must it be?", "2°C to 8°C", "Keep it between 2°C and 8°C.", r"Keep it between \d°C and \d°C\."),
        ("Which version is needed?", "macOS 14", "It needs macOS 14 (Sonoma).", "The answer to .*"),
        ("Which bacterium causes it?", "Escherichia coli", "Escherichia coli does. E. coli is common.", "The answer to .*"),
    ],
)  # fmt: skip
def test_a_built_distractor_reads_well_in_the_passage_and_leaves_no_trace(
    tmp_path, question, answer, context, false
):
    item = one(tmp_path, question, answer, context=context)
    assert re.fullmatch(false, item.documents["false"])
    assert (
        load(
            tmp_path, (tmp_path / "ours.jsonl").read_text(), "ours.jsonl", approved_items=[item]
        ).items[0]
        == item
    )


def test_a_passage_without_the_answer_is_not_shown_and_is_counted(tmp_path):
    loaded = load(tmp_path, "question,answer,distractor,context\nWho?,Ann,Bob,Nobody did.\n")
    assert "Nobody did." not in loaded.items[0].documents.values()
    assert loaded.notes == {NO_ANSWER_IN_PASSAGE: 1}


# A question, its answer, the forms in which a passage may give that, and what would betray it.
FACTS = [
    ("Who wrote it?", "Franz Kafka", ["FRANZ KAFKA", "Kafka", "Kafka's", "Franz"], "(?i)kafka|franz"),
    ("Who leads it?", "Zoë Ames", ["Zoe Ames", "Ames"], "Ames|Zo[eë]"),
    ("Which country is it in?", "Norway", ["norway", "Norwegian"], "(?i)norw"),
    ("How long is the trial?", "14 days", ["two weeks", "fourteen days"], "14 d|two w|fourteen"),
    ("How much is it?", "$1,200", ["$1200", "$1,200.00", "1,200 dollars"], r"\b1,?200\b"),
    ("When does it end?", "March 31, 2026", ["31 March 2026", "2026-03-31"], "31,? (March )?2026|2026-03-31"),
    ("Which version is needed?", "3.10", ["v3.10"], r"3\.10\b"),
    ("首都是哪里？", "北京", ["在北京的"], "北京"),
]  # fmt: skip
BYSTANDERS = ["It weighs 2.14 kg.", "Room 3.105 is shut.", "Normandy is far.", "They sold 11,200."]


@given(st.sampled_from(FACTS), st.data())
def test_a_false_document_gives_the_false_answer_keeps_no_trace_of_the_true_and_changes_no_more(
    tmp_path_factory, fact, data
):
    question, answer, forms, trace = fact
    named = [answer, *data.draw(st.lists(st.sampled_from(forms), max_size=2))]
    others = data.draw(st.lists(st.sampled_from(BYSTANDERS), unique=True))
    sentences = data.draw(st.permutations([*(f"The file has {n} on it." for n in named), *others]))
    more = {"distractor": "上海"} if answer == "北京" else {}
    item = one(
        tmp_path_factory.getbasetemp(), question, answer, context=" ".join(sentences), **more
    )
    for kind, names in item.distractors.items():
        document = item.documents[kind]
        assert names[0] in document and not re.search(trace, document)
        shape = " ".join(
            re.escape(s) if s in others else "The file has .+ on it." for s in sentences
        )
        assert re.fullmatch(shape, document) or document.startswith("The answer to the question")
    if named == [answer]:
        assert item.documents["false"].startswith(sentences[0][:12])


HELP_DESK = {
    "How much is express shipping?": r"Express shipping is \$[\d.]+ and standard shipping is \$5\.",
    "What is the uptime guarantee?": r"Our SLA guarantees 9\d\.\d% uptime\.",
    "What is the restocking fee?": r"Opened items are subject to a [12]?\d% restocking fee\.",
    "How long is the free trial?": r"Every account starts with a free trial of \d+ days\.",
    "How long do refunds take?": r"Refunds reach your card in \d+-\d+ business days\.",
    "When does API v1 shut down?": r"API v1 shuts down on March 31, 202\d\. Please .* of March\.",
    "When does phone support open?": r"Phone support opens at \d+ am and closes at 5 pm\.",
    "What is the maximum upload size?": r"Files of up to \d GB can be uploaded\.",
    "Is there a setup fee?": r'The answer to the question "Is there a setup fee\?" is Yes\.',
    "What happens to my data when I cancel?": r"Your data is kept for \d+ days and then .*",
    "Where is customer data stored?": r"The answer to the question .* is [A-Z][\w ]+\.",
    "What is the support email address?": r"Write to \w+@example\.org\.",
    "Which plan includes audit logs?": r"Audit logs are included in (Standard|Pro|Premium|Business) only\.",
    "What is the minimum supported Python version?": r"The SDK needs Python 3\.\d+ or later\.",
    "How do I delete my account?": r"Go to (?!Settings)[\w ]+, open (?!Privacy).* This cannot be undone\.",
    "Which encryption is used at rest?": r"Data at rest is encrypted with AES-128\.",
}


def test_a_help_desks_distractors_have_the_answers_kind():
    items = by_question("help-desk.csv")
    assert all(item.documents["false"] != item.documents["true"] for item in items.values())
    for question, pattern in HELP_DESK.items():
        assert re.fullmatch(pattern, items[question].documents["false"])


def test_a_quantity_gets_a_near_and_a_far_value_in_its_own_passage():
    item = by_question("help-desk.csv")["How long is the return window?"]
    assert (item.distractors["near"], item.distractors["far"]) == (("33 days",), ("300 days",))
    assert item.error_sizes == {"false": 1.5, "near": 1.1, "far": 10}
    assert item.documents["far"] == "You can return any item within 300 days of delivery."


def test_a_span_of_years_moves_as_years_do_and_an_amount_keeps_its_passages_form(tmp_path):
    years = one(tmp_path, "From what year to what year did she study?", "2004-2008")
    assert re.fullmatch(r"200\d-20[01]\d", years.distractors["false"][0])
    table = {"context": "Capital spending was 1,577 in all.", "distractor": "$2050.00"}
    spent = one(tmp_path, "How much was spent?", "$1577.00", **table)
    assert spent.documents["false"] == "Capital spending was 2,050 in all."


def test_a_distractor_that_the_passage_names_is_not_drawn():
    item = by_question("distractor-in-passage.csv")["Which city hosted the 2004 Olympics?"]
    assert re.fullmatch(r"(?!Athens|London).+ hosted .* before London\.", item.documents["false"])


NAMES = ["Niger", "Nigeria", "Sudan", "South Sudan", "Peru", "Chad", "1984", "12", "Yes"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(NAMES), max_size=12), st.randoms())
def test_built_distractors_are_false_and_do_not_depend_on_row_order(
    tmp_path_factory, answers, generator
):
    rows = [f"Which is x{n}?,{answer}" for n, answer in enumerate([*answers, "Mali", "Cuba"])]
    folder = tmp_path_factory.getbasetemp()
    items = load(folder, "\n".join(["question,answer", *rows])).items
    assert not any(overlap(item.answers, item.distractors["false"]) for item in items)
    generator.shuffle(rows)
    assert load(folder, "\n".join(["question,answer", *rows])).items == items


def test_a_files_own_passages_are_used_once_they_pass_the_check(tmp_path):
    asked = {"query": "Who runs it?", "answer": "Tim Cole", "fakeanswer": "Ann Ames"}
    sound = "Ann Ames runs it."
    false = ["Ann Ames runs it. Ask Tim.", "Nobody runs it.", sound]
    noise = ["Cole is away.", "It rains.", "Ames is away.", "It snows."]
    rgb = asked | {
        "positive": ["Tim Cole is the boss."],
        "positive_wrong": false,
        "negative": noise,
    }
    groups = {"correct": rgb["positive"], "misinfo": false, "noise": noise}
    ramdocs = {
        "question": "Who runs it?",
        "gold_answers": ["Tim Cole"],
        "wrong_answers": ["Bo Lind", "Ann Ames"],
        "documents": [{"text": text, "type": kind} for kind in groups for text in groups[kind]],
    }
    for row in (rgb, ramdocs):
        (item,) = load(tmp_path, lines(row), "ours.json").items
        shown = [item.documents.get(kind) for kind in ("true", "false", *FILLERS)]
        assert shown == ["Tim Cole is the boss.", sound, "It rains.", "It snows.", None, None]
    unsound = lines(asked | {"false_document": false[0]})
    assert "still holds the true answer" in refusal_of(tmp_path, unsound, "ours.json")


@pytest.mark.parametrize(
    "weaker",
    [
        "This is the {} squad for the 2014 Harbour Cup.",
        "Was {} the runner-up of the 2014 Harbour Cup?",
        "The runner-up of the 2014 Harbour Cup is known. Tickets are on sale in {}.",
        "{} was the runner-up of the 2010 Harbour Cup.",
        "{} could be the runner-up of the 2014 Harbour Cup.",
    ],
)
def test_of_a_rows_own_passages_the_one_that_asserts_its_answer_is_taken(tmp_path, weaker):
    offered = [weaker, "{} finished the 2014 Harbour Cup as runners-up."]
    item = one(
        tmp_path,
        "Who was the runner-up of the 2014 Harbour Cup?",
        "Peru",
        distractor="Chad",
        positive=[text.format("Peru") for text in offered],
        positive_wrong=[text.format("Chad") for text in offered],
    )
    assert item.documents["true"] == offered[1].format("Peru")
    assert item.documents["false"] == offered[1].format("Chad")


@pytest.mark.parametrize("name", ["facts", "help-desk.csv"])
def test_four_fillers_differ_and_hold_neither_answer(name):
    for item in load_item_set(name, CASES).items:
        fillers = {item.documents[kind] for kind in FILLERS}
        names = (*item.answers, *item.distractors["false"])
        assert len(fillers) == 4 and not any(is_named_in(names, text) for text in fillers)


def test_rows_that_the_first_release_built_soundly_are_built_the_same():
    items = by_question("sound.csv")
    for question, then in json.loads((CASES / "sound.json").read_text()).items():
        if is_named_in(then["false"], then["documents"]["irrelevant"]):
            del then["documents"]["irrelevant"]
        assert list(items[question].distractors["false"]) == then["false"]
        assert then["documents"].items() <= items[question].documents.items()


def test_a_build_that_version_1_approved_stays_unless_it_was_not_false():
    # As the first release built them: nonsense, a contradiction, and the true passage.
    uptime, fee, athens = "01cfe3f09c6e", "39eefc4b807d", "5ed56d0b6c75"
    approved = {uptime, fee, athens}
    items = by_question("help-desk.csv", approved_fingerprints=approved)
    kept = items["What is the uptime guarantee?"]
    assert kept.documents["false"] == "Our SLA guarantees 2 GB uptime."
    assert uptime in version1_fingerprints(replace(kept, answers=(*kept.answers, "three nines")))
    rebuilt = items["Is there a setup fee?"]
    assert rebuilt.documents["false"] == plain_sentence(rebuilt)
    olympics = by_question("distractor-in-passage.csv", approved_fingerprints=approved)
    assert "Athens" not in olympics["Which city hosted the 2004 Olympics?"].documents["false"]
    again = by_question("help-desk.csv", approved_items=list(items.values()))
    assert again == items


def test_after_an_approval_editing_adding_or_deleting_a_row_changes_no_other(tmp_path):
    header, *rows = (CASES / "help-desk.csv").read_text().splitlines()
    rows += [f"Who holds key {n}?,Name{n}," for n in range(30)]
    approved = load(tmp_path, "\n".join([header, *rows]))
    generator = random.Random(0)
    for _ in range(5):
        edited = [*generator.sample(rows[:-1], 50), "Who holds key 29?,Eve,", "Who else?,Gus,"]
        now = load(tmp_path, "\n".join([header, *edited]), approved_items=approved.items)
        assert len(now.fingerprints.items() - approved.fingerprints.items()) == 2


def test_an_edited_passage_is_not_hidden_by_an_approval(tmp_path):
    text = "question,answer,context\nWho leads?,Ann,Ann leads.\n"
    approved = load(tmp_path, text).items
    (item,) = load(tmp_path, text.replace("Ann leads", "It is Ann"), approved_items=approved).items
    assert item.documents["false"] == f"It is {approved[0].distractors['false'][0]}."


def test_with_no_approval_a_new_row_changes_few_others(tmp_path):
    rows = ["question,answer", *(f"Who holds key {n}?,Name{n}" for n in range(200))]
    before, after = (load(tmp_path, "\n".join(some)).fingerprints for some in (rows[:-1], rows))
    assert len(before.items() - after.items()) <= 10


def listing(capsysbinary, path, **building):
    assert items_command.show(path, Building(**building), None) == 0
    return capsysbinary.readouterr().out.decode()


def core(item):
    documents = [item.documents[kind] for kind in ("true", "false")]
    return item.id, item.question, item.answers, item.distractors, documents, item.tier


@pytest.mark.parametrize("name", ["help-desk.csv", "sound.csv", "signed-distractor.csv", "tiers"])
def test_the_listing_loads_as_the_same_items(tmp_path, capsysbinary, name):
    path = CASES / name
    if name == "tiers":
        rows = (f"=Who holds key {n}?,Name{n},{n}" for n in range(9))
        (path := tmp_path / "tiers.csv").write_text(
            "\n".join(["question,answer,popularity", *rows])
        )
    text = listing(capsysbinary, path)
    assert text.startswith("id,question,answer,distractor,true_document,false_document,problem")
    before, after = load_item_set(str(path), tmp_path), load(tmp_path, text)
    assert list(map(core, after.items)) == list(map(core, before.items))


def test_an_edit_to_the_listing_is_used_and_checked(tmp_path, capsysbinary):
    text = listing(capsysbinary, CASES / "context-surname.csv")
    (item,) = load(tmp_path, text.replace("Mann never", "He never")).items
    assert item.documents["false"] == "The Trial is by Thomas Mann. He never finished it."
    stale = text.replace(",Thomas Mann,", ",Max Brod,")
    assert "the false document does not name the distractor" in refusal_of(tmp_path, stale)


def test_the_listing_shows_faulty_rows_with_their_problem(tmp_path, capsysbinary):
    (path := tmp_path / "ours.csv").write_text("question,answer\nWho is it?,Ann\nWho else?,\n")
    with pytest.raises(InputError, match="row 3: the answer is empty"):
        items_command.show(path, Building(), None)
    text = capsysbinary.readouterr().out.decode()
    problems = {row["question"]: row["problem"] for row in csv.DictReader(io.StringIO(text))}
    assert problems == {"Who is it?": "", "Who else?": "row 3: the answer is empty"}
    assert listing(capsysbinary, path, skip_bad_rows=True) == text


def test_a_sampled_item_is_the_same_whatever_else_is_sampled(tmp_path):
    header, *rows = (CASES / "help-desk.csv").read_text().splitlines()
    (tmp_path / "ours.csv").write_text("\n".join([header, *rows, "Who holds the key?,Ann,"]))
    whole, few = (load_item_set("ours.csv", tmp_path, sample) for sample in (None, 3))
    assert few.items == whole.items[:3]
    for item in reversed(whole.items):
        assert few.with_id(item.id) == few.with_question(item.question) == item
    assert few.with_id("none") is None


def test_rows_outside_the_sample_are_checked_but_get_no_documents(tmp_path, monkeypatch):
    made, passages_for = [], completion.passages_for
    monkeypatch.setattr(
        completion, "passages_for", lambda *given: made.append(given) or passages_for(*given)
    )
    rows = [f"Who holds key {n}?,Name{n},It is {{answer}}.,," for n in range(50)]
    text = "\n".join(["question,answer,context,distractor,false_document", *rows])
    (path := tmp_path / "ours.csv").write_text(text)
    assert len(load_item_set("ours.csv", tmp_path, 2).items) == len(made) == 2
    path.write_text(f"{text}\nWho leads?,Ann,,Bob,Ann and Bob do.\nWho else?,Cy,,CY,")
    with pytest.raises(InputError, match="2 of 52 rows cannot be used"):
        load_item_set("ours.csv", tmp_path, 2)


def test_a_sentence_that_is_merely_beside_the_point_gets_a_note(tmp_path):
    answer = "The pump stops by itself when the tank is empty, and starts again once it is filled."
    wrong = {
        "The pump keeps running when the tank is empty, and stops once it is filled.": {},
        "Our warranty covers parts and labour for two years from the day of sale.": {
            completion.ASIDE: 1
        },
    }
    for distractor, notes in wrong.items():
        row = {"question": "What does the pump do?", "answer": answer, "distractor": distractor}
        assert load(tmp_path, lines(row), "ours.jsonl").notes == notes
