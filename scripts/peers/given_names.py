"""Given names of Faker's locales, by sex."""

from collections import Counter
from collections.abc import Iterator

from scripts import wordnet
from scripts.peers.word_lists import faker_names, labelled_lines

_LOCALES = """en_US en_GB en_IE en_NZ en_IN de_DE de_AT fr_FR fr_BE it_IT es_ES es_CO pt_BR nl_NL
    sv_SE no_NO da_DK fi_FI pl_PL cs_CZ hu_HU hr_HR ro_RO tr_TR tw_GH yo_NG fr_DZ""".split()


def lines() -> Iterator[str]:
    women, men = _votes("first_names_female"), _votes("first_names_male")
    for sex, ours, theirs in (("woman", women, men), ("man", men, women)):
        names = [name for name in ours if ours[name] > 2 * theirs[name] and not _is_word(name)]
        yield from labelled_lines(sex, names)


def _votes(part: str) -> Counter[str]:
    return Counter(name for code in _LOCALES for name in faker_names(code, part) if len(name) > 2)


def _is_word(name: str) -> bool:
    return sum(wordnet.uses().get(name.lower(), Counter()).values()) > 2 and any(
        name.lower() in wordnet.nouns()[offset].lemmas
        for offset in wordnet.offsets_of("noun").get(name.lower(), ())
    )
