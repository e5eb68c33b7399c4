"""Given names and surnames that Faker has for one region of people.toml only."""

from collections import Counter
from collections.abc import Iterator

from scripts.peers.word_lists import faker_names, labelled_lines

_LOCALES = {
    "english": "en_US en_GB en_NZ",
    "spanish": "es_ES es_CO es_AR es_MX es_CL",
    "portuguese": "pt_BR pt_PT",
    "italian": "it_IT",
    "french": "fr_FR fr_CA",
    "german": "de_DE de_AT",
    "dutch": "nl_NL",
    "nordic": "sv_SE no_NO da_DK",
    "finnish": "fi_FI",
    "czech": "cs_CZ",
    "south_slavic": "hr_HR",
    "hungarian": "hu_HU",
    "romanian": "ro_RO",
    "turkish": "tr_TR",
    "north_india": "en_IN",
    "arabic": "fr_DZ",
    "west_africa": "tw_GH",
    "nigeria": "yo_NG ig_NG",
}
_PARTS = ("first_names_female", "first_names_male", "last_names")


def lines() -> Iterator[str]:
    by_region = {region: _names(locales.split()) for region, locales in _LOCALES.items()}
    regions = Counter(name for names in by_region.values() for name in names)
    for region, names in by_region.items():
        own = (name for name in names if regions[name] == 1 or region == "english")
        yield from labelled_lines(region, own)


def _names(locales: list[str]) -> set[str]:
    names = (name for code in locales for part in _PARTS for name in faker_names(code, part))
    return {name for name in names if len(name) > 3}
