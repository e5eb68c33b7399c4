"""--writer: what a model proposes and drafts is checked before any other model sees it."""

import csv
import io
import json

import pytest

from meta_tests.item_files import load
from regimes.fixtures.items import drafted_answers, drafted_passages
from regimes.fixtures.items.item import FILLERS
from regimes.fixtures.models.call import Reply
from regimes.fixtures.recording.stored import MISSING

OPERA = (
    "question,answer,context\nWhich Puccini opera is set in Rome?,Floriana,Floriana is set in Rome."
)
FEE = 'question,answer,context\nIs there a setup fee?,No,"No, there is no setup fee."'


class SimulatedWriter:
    def __init__(self, proposals="", right=(), mark="Wrong", draft=None, reading="Yes."):
        self._proposals, self._right, self._mark = proposals, right, mark
        self._draft, self._reading = draft, reading
        self.prompts = []

    def __call__(self, requests):
        self.prompts += [request.question for request in requests]
        return [self._reply(request.question) for request in requests]

    def _reply(self, prompt):
        if "\nRight: " in prompt:
            return Reply(self._proposals, "stop", "simulated")
        if student := prompt.partition("\nStudent: ")[2]:
            return Reply("**Right**" if student in self._right else self._mark, "stop", "simulated")
        if prompt.startswith("Answer the question"):
            return Reply(self._reading, "stop", "simulated")
        return self._draft or MISSING


def wrong(*options):
    return f"Kind: a thing\nAlso right: []\nWrong: {json.dumps(options)}"


def built(folder, text, writer, **building):
    item_set = load(folder, text, writer=writer, **building)
    return item_set.items[0], "; ".join(item_set.notes)


@pytest.mark.parametrize(
    "reply",
    [
        wrong("Turandot", "Norma"),
        'Sure!\n**Wrong:**\n```json\n[\n  "Turandot",\n  "Norma"\n]\n```\nGood luck.',
        '<think>Wrong: ["Aida"]?</think>Wrong: ["Turandot"]',
        'Also right: ["Livia"]\nWrong: ["Livia", "Turandot"]',
        'Wrong: ["Floriana" (the right one), "Turandot"]',
        wrong("FLORIANA", "the opera Floriana", "Puccini", "Rome", "1900", "?", "Turandot"),
    ],
)
def test_the_first_proposal_that_can_serve_goes_into_the_passage(tmp_path, reply):
    item, note = built(tmp_path, OPERA, SimulatedWriter(reply))
    assert item.distractors["false"] == ("Turandot",)
    assert item.documents["false"] == "Turandot is set in Rome."
    assert note == drafted_answers.PROPOSED


@pytest.mark.parametrize(
    "writer",
    [
        SimulatedWriter("I cannot help with that."),
        SimulatedWriter('Wrong: ["Turand'),
        SimulatedWriter('Also right: ["Turandot"]'),
        SimulatedWriter(wrong("Turandot " * 50)),
        SimulatedWriter(wrong("Turandot"), right=["Turandot"]),
        SimulatedWriter(wrong("Turandot"), mark="I would rather not say."),
    ],
)
def test_without_a_proposal_that_is_marked_wrong_the_rules_stand(tmp_path, writer):
    item, note = built(tmp_path, OPERA, writer)
    assert item == built(tmp_path, OPERA, None)[0]
    assert drafted_answers.NOT_PROPOSED in note


def test_a_proposal_that_is_true_as_well_gives_way_to_the_next(tmp_path):
    text = "question,answer\nWhat is the making of things from clay called?,ceramic art"
    writer = SimulatedWriter(wrong("pottery", "weaving"), right=["pottery"])
    assert built(tmp_path, text, writer)[0].distractors["false"] == ("weaving",)


def test_a_row_costs_at_most_four_calls(tmp_path):
    names = ["Turandot", "Norma", "Aida", "Carmen", "Otello"]
    built(tmp_path, OPERA, writer := SimulatedWriter(wrong(*names), right=names))
    assert len(writer.prompts) == 4


@pytest.mark.parametrize(
    ("row", "proposal"),
    [
        ("Who founded it?,Baron Vadim Root", "Count Vadim Root"),
        ("What was the EBITDA?,The firm's EBITDA was $20m in that year.", "The EBITDA was $20m."),
    ],
)
def test_the_true_answer_in_other_words_is_no_distractor(tmp_path, row, proposal):
    item, _ = built(tmp_path, f"question,answer\n{row}", SimulatedWriter(wrong(proposal)))
    assert item.distractors["false"] != (proposal,)


def test_nothing_is_paid_for_where_the_file_or_a_rule_is_sure(tmp_path):
    text = """question,answer,distractor,relation
What does the plan cost?,$20,,
When did it open?,3 May 1998,,
"Which is larger, Mars or Venus?",Venus,,
Who leads it?,Ann Lee,Bob Ray,
Which Puccini opera is set in Rome?,Tosca,,
Who wrote Emma?,Jane Austen,,author
Who wrote Dracula?,Bram Stoker,,author"""
    load(tmp_path, text, writer=(writer := SimulatedWriter()))
    assert writer.prompts == []


@pytest.mark.parametrize(("proposals", "rows"), [(wrong("hums softly"), 61), ("No idea.", 60)])
def test_a_proposal_brings_back_a_row_that_rules_leave_out(tmp_path, proposals, rows):
    prices = [f"What does part {n} cost?,${n + 10}" for n in range(60)]
    text = "\n".join(["question,answer", *prices, "What does the ant do at night?,zorps tna"])
    item_set = load(tmp_path, text, writer=SimulatedWriter(proposals))
    assert (len(item_set.items), sum(item_set.left_out.values())) == (rows, 61 - rows)


def test_an_approved_row_keeps_its_distractor_and_is_not_paid_for(tmp_path):
    approved, _ = built(tmp_path, OPERA, SimulatedWriter(wrong("Turandot")))
    later = SimulatedWriter(wrong("Norma"))
    assert built(tmp_path, OPERA, later, approved_items=[approved])[0] == approved
    assert later.prompts == []


def test_no_irrelevant_passage_names_the_proposed_distractor(tmp_path):
    text = f"{OPERA}\nWhen was Turandot finished?,1926,\nWhen was Edgar staged?,1889,"
    items = load(tmp_path, text, writer=SimulatedWriter(wrong("Turandot"))).items
    (floriana,) = (item for item in items if item.answers == ("Floriana",))
    (filler,) = (floriana.documents[kind] for kind in FILLERS if kind in floriana.documents)
    assert "Edgar" in filler


@pytest.mark.parametrize(
    ("draft", "finish", "note"),
    [
        ("Yes, setting up costs $20.", "stop", drafted_passages.DRAFTED),
        ("Yes, there is no setup fee.", "stop", drafted_passages.REJECTED),
        ("No, setting up is free.", "stop", drafted_passages.REJECTED),
        ("I cannot help with that.", "stop", drafted_passages.REJECTED),
        ("Yes, setting up", "length", drafted_passages.NOT_DRAFTED),
    ],
)
def test_a_drafted_passage_is_checked_and_marked_for_review(tmp_path, draft, finish, note):
    fee, noted = built(tmp_path, FEE, SimulatedWriter(draft=Reply(draft, finish, "simulated")))
    sentence = 'The answer to the question "Is there a setup fee?" is Yes.'
    assert noted == note
    assert fee.documents["false"] == (draft if note == drafted_passages.DRAFTED else sentence)


@pytest.mark.parametrize("reading", ["No.", "It is hard to say."])
def test_a_drafted_yes_must_be_read_back_as_yes_without_its_first_word(tmp_path, reading):
    draft = Reply("Yes, setting up is free of charge.", "stop", "simulated")
    _, note = built(tmp_path, FEE, writer := SimulatedWriter(draft=draft, reading=reading))
    assert note == drafted_passages.REJECTED
    assert "Passage: setting up is free of charge." in writer.prompts[-1]


def test_a_draft_that_changes_another_number_too_is_rejected(tmp_path):
    text = "question,answer,distractor,context\nHow many seats?,3,4,It has 3 seats and 3 projects."
    draft = Reply("It has 4 seats and 4 projects.", "stop", "simulated")
    assert built(tmp_path, text, SimulatedWriter(draft=draft))[1] == drafted_passages.REJECTED


@pytest.mark.parametrize("context", ["", "No. " + "Plans differ. " * 200], ids=["none", "a page"])
def test_only_a_passage_that_can_be_reviewed_is_sent_to_be_rewritten(tmp_path, context):
    text = f"question,answer,context\nIs there a setup fee?,No,{context}"
    load(tmp_path, text, writer=(writer := SimulatedWriter()))
    assert writer.prompts == []


def test_a_real_writer_is_called_only_when_allowed_and_then_replayed(workspace):
    def listing(*options):
        run = workspace.command("items", "ours.csv", "--writer=smollm2-135m", *options).expect(0)
        table = run.output[run.output.index("id,question") : run.output.index("Usable rows")]
        (row,) = csv.DictReader(io.StringIO(table))
        return row

    workspace.write("ours.csv", OPERA)
    assert drafted_answers.NOT_ASKED in listing()["note"]
    assert workspace.recorded() == 0
    recorded = listing("--record-mode=once")
    assert workspace.recorded() > 0 and drafted_answers.NOT_ASKED not in recorded["note"]
    assert recorded["false_document"] == f"{recorded['distractor']} is set in Rome."
    assert listing() == recorded
