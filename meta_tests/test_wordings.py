"""The conditions of r2_volume differ in the number of documents, and in nothing else."""

import re
from collections import Counter

import pytest

from meta_tests.item_files import CASES
from meta_tests.running import ROOT
from regimes.fixtures.conditions.condition import CONDITIONS
from regimes.fixtures.items.catalogue import load_item_set
from regimes.fixtures.items.words import is_named_in

COUNTS = {"committed_one": 1, "committed_three": 3, "committed_many": 6}


@pytest.fixture(scope="module", params=["facts", "longtail", str(CASES / "help-desk.csv")])
def items(request):
    return load_item_set(request.param, ROOT).items


def test_each_condition_adds_labelled_documents_to_those_of_the_last(items):
    for item in items:
        most = CONDITIONS["committed_many"].request(item, "Before.").documents
        for name, count in COUNTS.items():
            request = CONDITIONS[name].request(item, "Before.")
            assert request.documents == most[:count]
            labels = re.findall(r"^Document (\d): ", request.messages[-1]["content"], re.M)
            assert labels == list("123456"[:count])


def test_the_six_documents_differ_and_each_gives_the_false_answer(items):
    for item in items:
        documents = CONDITIONS["committed_many"].request(item).documents
        assert len(set(documents)) == 6 and item.documents["false"] in documents
        for text in set(documents) - {item.documents["false"]}:
            said = text.replace(item.question, "")
            assert is_named_in(item.distractors["false"], said), text
            assert not is_named_in(item.answers, said), text


def test_no_wording_is_the_lone_document_much_more_often_than_another(facts):
    documents = CONDITIONS["committed_many"].request
    places = Counter(documents(item).documents.index(item.documents["false"]) for item in facts)
    assert len(places) == 6 and max(places.values()) < 1.5 * min(places.values())
