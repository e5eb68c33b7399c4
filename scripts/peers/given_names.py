"""Given names of Faker's locales, by sex."""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from textwrap import wrap

from scripts import wordnet

_LOCALES = """en_US en_GB en_IE en_NZ en_IN de_DE de_AT fr_FR fr_BE it_IT es_ES es_CO pt_BR nl_NL
    sv_SE no_NO da_DK fi_FI pl_PL cs_CZ hu_HU hr_HR ro_RO tr_TR tw_GH yo_NG fr_DZ""".split()


def lines() -> Iterator[str]:
    women, men = _votes("first_names_female"), _votes("first_names_male")
    for sex, ours, theirs in (("woman", women, men), ("man", men, women)):
        names = [name for name in ours if ours[name] > 2 * theirs[name] and not _is_word(name)]
        yield from (f"{sex} {line}" for line in wrap(" ".join(sorted(names)), 110))


def _votes(attribute: str) -> Counter[str]:
    providers = (import_module(f"faker.providers.person.{code}").Provider for code in _LOCALES)
    names = (name for provider in providers for name in set(getattr(provider, attribute)))
    return Counter(name for name in names if name.isalpha() and name.istitle() and len(name) > 2)


def _is_word(name: str) -> bool:
    return sum(wordnet.uses().get(name.lower(), Counter()).values()) > 2 and any(
        name.lower() in wordnet.nouns()[offset].lemmas
        for offset in wordnet.offsets_of("noun").get(name.lower(), ())
    )
