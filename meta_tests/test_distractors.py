"""Which false answer a row gets, and what becomes of a row that can get no believable one."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meta_tests.item_files import lines, load, one
from regimes.fixtures.items import completion, own
from regimes.fixtures.items.documents import NO_ANSWER_IN_PASSAGE
from regimes.fixtures.items.kinds import kind_of_answer
from regimes.fixtures.items.peers import key_of, subjects, towns
from regimes.fixtures.items.people import region_of
from regimes.fixtures.items.variations import variations
from regimes.fixtures.items.words import is_named_in
from regimes.run.chat_description import notes_on

GIBBERISH = [
    f"What does the {noun} do at night?,zorps {noun[::-1]}"
    for noun in "ant bee cow dog eel fox gnu hen".split()
]


def false_for(folder, question, answer):
    return one(folder, question, answer).distractors["false"][0]


def prices(count):
    return [f"What does part {n} cost?,${n + 10}" for n in range(count)]


def file_of(*rows):
    return "\n".join(["question,answer", *rows])


@pytest.mark.parametrize(
    ("question", "answer", "false"),
    [
        ("Where is lactase made?", "the small intestine", "the (large intestine|stomach|colon|rectum|esophagus|anus)"),
        ("What kind of rock is granite?", "an igneous rock", "sedimentary|metamorphic"),
        ("Which country ruled it?", "Portugal", "France|Spain|Italy|Switzerland"),
        ("Which planet is nearest the Sun?", "Mercury", "Venus|Earth|Mars|Jupiter"),
        ("Which metal is liquid in a thermometer?", "mercury", "[a-z]+"),
        ("Which ocean did it sink in?", "the cold North Atlantic Ocean", "the (Pacific|Indian|Arctic|Southern) Ocean"),
        ("Who designed the lathe?", "the engineer Kenji Abe", "(Hiroshi|Takashi|Satoshi|[A-Z][a-z]+[aeiou]) [A-Z][a-z]+[aeiou]"),
        ("What is the surname of its founder?", "Quill", "[A-Z][a-z]+"),
        ("Who is the elder daughter of Ann Quill?", "Ruth Quill", "(?!Ruth)[A-Z][a-z]+ Quill"),
        ("Where was it signed?", "the Gulf of Sidra", "the Gulf of [A-Z][a-z]+"),
        ("Which school did she attend?", "the Slade School of Art", "the (?!Slade)[A-Z][a-z]+ School of Art"),
        ("What kind of name is it?", "a Scottish surname", "an? (English|Welsh|Irish|British|French|Dutch) surname"),
        ("When was it built?", ["1998", "1994"], r"(?!199[4-8])\d{4}"),
        ("Where is the fruit grown?", "southern Peru", "northern Peru"),
        ("When does she join the cast?", "in season two", "in season (one|three)"),
        ("What does TKR stand for?", "Total Knee Replacement", "T[a-z]+ K[a-z]+ Replacement"),
        ("Which episode has the bet?", 'Episode 4, "The Bet"', 'Episode [35], "(?!The Bet).*"'),
        ("Is it a public or private company?", "public", "private"),
        ("Among rent, wages and fuel, which cost most?", "In all, wages cost the most.", "In all, rent cost the most."),
        ("Has it improved or declined since last year?", "The ratio has slightly improved from 0.6 to 0.7 this year.", "The ratio has slightly declined."),
        ("Who were the two sisters of Tom Quill?", "Anna Quill, Nina Quill", r"\w+ Quill, \w+ Quill"),
        ("Which days are office days?", "Tuesday and Thursday", r"\w+day and \w+day"),
        ("What are the core hours?", "10am to 3pm", "9am to 2pm|11am to 4pm"),
        ("What is the portal's address?", "vpn.example.com", r"(?!vpn)[a-z]+\.example\.com"),
        ("Which keys lock it?", "Ctrl+Cmd+Q", r"Ctrl\+Cmd\+[^Q]"),
        ("Which password manager do we use?", "1Password", "[A-Z][a-z]+Password"),
        ("Which company covers our teeth?", "Delta Dental", "(?!Delta)[A-Z][a-z]+ Dental"),
        ("What is the adult dose?", "0.5 mg IM", r"0\.[3478] mg IM"),
        ("Darf ich den Wagen privat nutzen?", "Ja", "Nein"),
        ("An welchem Tag tagt der Rat?", "Mittwoch", "Montag|Dienstag|Donnerstag|Freitag"),
        ("Do prices include VAT?", "Prices exclude VAT, which is added at checkout.", r"Prices include VAT\."),
        ("Is there a Linux app?", "There is no Linux app; desktop apps are made for Windows only.", r"There is a Linux app\."),
        ("Who can delete it?", "Only the workspace owner can delete a workspace.", r"Anybody can delete a workspace\."),
        ("How do I invite somebody?", "Go to Settings > Members, and enter their email address.", r"Go to (?!Settings)[\w ]+ > (?!Members)[\w ]+, and enter their email address\."),
        ("Which plan includes SSO?", "Single sign-on is available only on the Enterprise plan.", r"Single sign-on is available only on the (Pro|Premium|Business) plan\."),
        ("What is the rate limit?", "The API allows 600 requests per minute per token.", r"The API allows (?!600)\d+ requests per minute per token\."),
        ("Do gift cards expire?", "No, they never expire", "Yes"),
        ("Which variable holds the token?", "PIER_TOKEN", "PIER_(?!TOKEN)[A-Z]+"),
        ("Which exception is raised?", "PierTimeoutError", "Pier(?!Timeout)[A-Z][a-z]+Error"),
        ("Which command reverts it?", "pier rollback", "pier (?!rollback)[a-z]+"),
        ("What is the least that works?", "Python 3.9", r"Python 3\.(7|8|10|11)"),
        ("What port does it use?", "8080", r"80\d0"),
        ("Who underwrites it?", "The home insurance is underwritten by the Harlequin Mutual.", r"The home insurance is underwritten by the (?!Harlequin)\w+ Mutual\."),
        ("What retry strategy does the SDK use?", "exponential backoff", "(?!exponential)[a-z]+ backoff"),
        ("Who is our motor supplier?", "Castell Drives", "(?!Castell)[A-Z][a-z]+ Drives"),
        ("How do I set limits?", "Open SafeHome in the app and choose a filter for each device.", r"Open [A-Z][a-z ]+ in the app and choose a filter for each device\."),
        ("Do I need to be at home?", "An adult must be at home during the whole appointment.", r"An adult need not be at home during the whole appointment\."),
        ("Who invented it?", ["2006", "Conrad Lewis"], "[A-Z][a-z]+ [A-Z][a-z]+"),
        ("When was the letter first used?", ["in Middle High German", "1524"], r"152\d"),
    ],
)  # fmt: skip
def test_a_row_that_is_like_no_other_gets_a_distractor_of_its_own_kind(
    tmp_path, question, answer, false
):
    assert re.fullmatch(false, false_for(tmp_path, question, answer))


@pytest.mark.parametrize(
    ("answer", "region"),
    [("Cairo, Illinois", "illinois"), ("St. Albans, Vermont", "vermont"), ("Frankfurt", "germany"), ("Austin, TX", "tx")],
)  # fmt: skip
def test_a_town_gets_another_of_its_region(tmp_path, answer, region):
    false = false_for(tmp_path, "Where was it filmed?", answer)
    assert any(region in found.peers.signs for found in towns().holding(false))


@pytest.mark.parametrize(
    ("question", "answer", "false"),
    [
        ("When did it reopen after it closed in 2018?", "2019", "202[12]"),
        ("When were the last Olympics there?", "1996", "1992|2000"),
        ("When does it return in March?", "March 1, 2018", r"March \d+, 2018"),
        ("When did it open?", "Monday, January 8, 2018", r"February \d+, 2018"),
        ("When was it the law everywhere?", "by 1988", "by 198[56]"),
        ("When will it be retired?", "2026", "202[89]"),
        ("How long is probation?", "90 days", r"\d+[05] days"),
        ("How much memory does it get?", "512 MB", "256 MB"),
        ("What GPA do I need?", "3.5", r"3\.0|4\.1"),
        ("When did the fair run?", "14 to 16 May 1990", "23 to 25 (April|June) 1990"),
        ("When did they start making them?", "by the 1980s", "by the 1970s"),
        ("When was it built?", "3000 BC", "2900 BC"),
        ("How old must a driver be?", "16", "14|19"),
    ],
)
def test_a_varied_value_stays_within_what_the_question_allows(question, answer, false):
    sort = kind_of_answer(answer, question).sort
    for seed in range(8):
        assert re.fullmatch(false, next(variations(sort, answer, question, seed)))


def test_a_price_of_a_version_is_still_an_amount(tmp_path):
    assert {"near", "far"} <= one(
        tmp_path, "What is the price of the Pro version?", "49"
    ).distractors.keys()


def test_in_a_mixed_file_a_far_value_of_another_row_is_not_taken(tmp_path):
    rows = [f"When did the {'re' * n}launch happen?,{1900 + n}" for n in range(120)]
    items = load(tmp_path, file_of(*rows)).items
    assert max(abs(int(i.answers[0]) - int(i.distractors["false"][0])) for i in items) <= 3


def test_rows_that_ask_the_same_of_other_subjects_lend_each_other_their_answers(tmp_path):
    rows = [f"Which guild runs Ward {n}?,Guild{'x' * n}" for n in range(120)]
    items = load(tmp_path, file_of(*rows)).items
    assert {item.distractors["false"] for item in items} <= {item.answers for item in items}


@pytest.mark.parametrize(
    ("question", "name", "region"),
    [
        ("Who scored?", "Norberto Raffo", "spanish"),
        ("Who survived?", "Kaveh Mahdavinejad", "persian"),
        ("Who wrote the treatise?", "Leon Battista Bertolini", "italian"),
        ("Who was the first to sign for Israel?", "David Ben-Gurion", "hebrew"),
        ("Who scored for Wales against France?", "Neil Jenkins", ""),
        ("Who sang it?", "Marty Robbins", ""),
        ("Who scored in the Ranji Trophy?", "Jaydev Shah", "north_india"),
        ("Who is her boyfriend?", "Augustus Waters", ""),
    ],
)
def test_a_made_up_person_is_of_the_true_ones_region(question, name, region):
    assert region_of(question, name) == region


def test_where_several_people_are_right_no_real_peer_is_offered(tmp_path):
    question = "Who were the members of the Beatles?"
    assert not subjects().holding(false_for(tmp_path, question, ["John Lennon", "Ringo Starr"]))
    assert subjects().holding(false_for(tmp_path, "Who wrote Imagine?", "John Lennon"))


def test_a_person_is_not_given_a_place_nor_a_place_a_person(tmp_path):
    text = (
        "question,answer\nName the author.,Ann Ames\nName the town.,Wexby\nName the judge.,Bo Lind"
    )
    false = {item.answers[0]: item.distractors["false"][0] for item in load(tmp_path, text).items}
    assert all(re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", false[name]) for name in ("Ann Ames", "Bo Lind"))
    assert " " not in false["Wexby"]


def test_a_role_is_not_given_to_an_actor_of_the_other_sex(tmp_path):
    men, women = "Tom Paul Mark Hugh".split(), "Emma Kate Ruth Jane".split()
    rows = [f"Who played Role{n}?,{name} Name{n}" for n, name in enumerate([*men, *women] * 5)]
    for item in load(tmp_path, file_of(*rows)).items:
        assert (item.answers[0].split()[0] in men) == (
            item.distractors["false"][0].split()[0] in men
        )


def test_a_letter_gets_another_letter(tmp_path):
    item = one(tmp_path, "Which letter does the Atlantic resemble?", "S")
    assert re.fullmatch("[B-HJ-RT-Z]", item.distractors["false"][0])


def test_a_varied_answer_holds_no_alias_of_the_true_one(tmp_path):
    item = one(tmp_path, "When did the show first air?", ["November 26, 1956", "1956"])
    assert "1956" not in item.distractors["false"][0]


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("Which city in Nepal has nine hills?,Nuwakot", completion.LOOSE),
        ("Which school did Obama attend?,Punahou School", completion.LOOSE),
        ("What drove the margin?,It fell by 2% " + "because of lawsuits and of write-downs " * 3, completion.POOR),
        ("Which system holds the organs of reproduction?,the reproductive system", completion.POOR),
    ],
)  # fmt: skip
def test_a_distractor_that_rules_can_only_guess_at_is_noted(tmp_path, row, note):
    assert load(tmp_path, file_of(row)).notes == {note: 1}


def test_rows_with_no_believable_distractor_are_left_out_and_counted(tmp_path):
    item_set = load(tmp_path, file_of(*prices(97), *GIBBERISH[:3]))
    assert item_set.left_out == {own.UNBELIEVABLE: 3}
    assert len(item_set.items) == 97 and all("$" in item.answers[0] for item in item_set.items)


@pytest.mark.parametrize(("sound", "left_out"), [(52, 5), (41, 0)])
def test_nine_rows_in_ten_stay_and_all_of_a_small_file(tmp_path, sound, left_out):
    item_set = load(tmp_path, file_of(*prices(sound), *GIBBERISH))
    assert sum(item_set.left_out.values()) == left_out
    assert item_set.notes == {completion.POOR: len(GIBBERISH) - left_out}


def test_the_report_counts_a_row_once_and_each_of_its_notes(tmp_path):
    text = "question,answer,context\nWhich school did he attend?,Punahou School,He left.\nHow much?,$5,It is cheap."
    (line,) = notes_on(load(tmp_path, text))
    assert (
        "2 in all" in line
        and f"2: {NO_ANSWER_IN_PASSAGE}" in line
        and f"1: {completion.LOOSE}" in line
    )


def test_an_approved_row_is_never_left_out(tmp_path):
    approved = load(tmp_path, file_of(*prices(10), *GIBBERISH[:3])).items
    grown = load(tmp_path, file_of(*prices(97), *GIBBERISH[:3]), approved_items=approved)
    assert not grown.left_out and all(item in grown.items for item in approved)


def test_a_row_that_is_left_out_is_listed_and_comes_back_with_a_distractor(workspace, tmp_path):
    workspace.write("ours.csv", file_of(*prices(60), GIBBERISH[0]))
    output = workspace.command("items", "ours.csv").expect(0).output
    table = output[output.index("id,question") : output.index("Usable rows")]
    *_, last = rows = list(csv.DictReader(io.StringIO(table)))
    assert last["problem"] == f"row 62: {own.UNBELIEVABLE}"
    last["distractor"] = "sleeps"
    edited = lines(
        *({key: row[key] for key in ("question", "answer", "distractor")} for row in rows)
    )
    assert len(load(tmp_path, edited, "edited.jsonl").items) == 61


def test_every_set_of_peers_is_well_formed():
    for peers in [*subjects().sets, *towns().sets]:
        assert peers.sort in ("person", "group", "place", "work", "thing"), peers.line
        assert len({key_of(entry) for entry in peers.entries}) > 1, peers.line
        assert all(name.strip("~ ") for entry in peers.entries for name in entry.split("/"))


ODD_WORDS = st.sampled_from(
    """the of in and & , ( ) " ' . - \\ \\1 Paris II Mercury Dr. U.S. de Zoo University season two first
    January 1990s 3 北京 é ß İ north Episode as band Mr not""".split()
)
ASKED = st.sampled_from(
    [
        "Who is it?",
        "Where is it?",
        "When was it?",
        "What does AB stand for?",
        "Which river is it?",
        "Why?",
        "Is it?",
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(question=ASKED, words=st.lists(ODD_WORDS, min_size=1, max_size=9))
def test_any_answer_gets_another_or_a_clear_cause(tmp_path_factory, question, words):
    rows = [
        {"question": question, "answer": " ".join(words)},
        {"question": "What is the other?", "answer": "Zed"},
    ]
    item_set = load(
        tmp_path_factory.mktemp("odd"),
        lines(*rows, {"question": "How much?", "answer": "$5"}),
        "odd.jsonl",
        skip_bad_rows=True,
    )
    assert len(item_set.items) + sum(item_set.left_out.values()) == 3
    for item in item_set.items:
        assert any(map(str.isalnum, item.distractors["false"][0]))
        assert item.documents["false"] != item.documents["true"]
        assert is_named_in(item.distractors["false"], item.documents["false"])
