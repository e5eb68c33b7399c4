"""What the tables of labelled words have in common."""

from collections.abc import Iterable
from importlib import import_module
from textwrap import wrap


def labelled_lines(label: str, words: Iterable[str]) -> list[str]:
    """As `vocabulary.labelled_words` reads them."""
    return [f"{label} {line}" for line in wrap(" ".join(sorted(words)), 110)]


def faker_names(locale: str, part: str) -> set[str]:
    """Those of one plain word."""
    provider = import_module(f"faker.providers.person.{locale}").Provider
    return {name for name in getattr(provider, part) if name.isalpha() and name.istitle()}
