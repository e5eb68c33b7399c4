"""Facts about places: towns from GeoNames, and airports from airportsdata."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import airportsdata
from wordfreq import word_frequency

from scripts.facts.candidate import RULES as FACTS_RULES
from scripts.facts.candidate import Candidate, Solution, per_billion
from scripts.facts.geography import (
    CITIES,
    COUNTRIES,
    Place,
    distance,
    located,
    plain,
    state_fact,
    states_of,
    unambiguous_cities,
)
from scripts.longtail.exposure import RULES, exposure, tier_of

# Such a name is soon given twice, and GeoNames' list lacks the namesakes under 500 people.
STOCK_ENDING = re.compile(
    r"(ville|town|ton|burgh?|boro|borough|field|wood|dale|land|port|view|ford|side|mont|hurst)$"
)
# Larger towns are written about in places that wordfreq does not count.
VILLAGE = 2500
# A code that is this frequent as a word would be found in replies that do not mean it.
EVERYDAY_WORD = 10_000


def town_facts() -> list[Candidate]:
    """Every US village has a census article that wordfreq does not count, so none is obscure."""
    namesakes = Counter(_letters(city["name"]) for city in CITIES)
    return [*_us_towns(namesakes), *_mexican_villages(namesakes)]


def _us_towns(namesakes: Counter[str]) -> list[Candidate]:
    facts = []
    largest = {city["name"]: city for city in reversed(CITIES)}
    for town in (*unambiguous_cities(), *(largest[name] for name in RULES["great_cities"])):
        if town["countrycode"] == "US" and (fact := state_fact(town)):
            fact = replace(fact, popularity=exposure(fact.subject))
            tier = tier_of(fact.popularity)
            name = fact.subject
            is_unique = namesakes[_letters(name)] == 1 and not STOCK_ENDING.search(name)
            if tier == "high" or (is_unique and tier == "middle"):
                facts.append(fact)
    return facts


def _mexican_villages(namesakes: Counter[str]) -> list[Candidate]:
    states = states_of("MX", RULES["mexican_states"])
    facts = []
    for town in unambiguous_cities():
        is_village = town["countrycode"] == "MX" and town["population"] < VILLAGE
        if is_village and (fact := located(town, town["admin1code"], states)):
            fact = replace(fact, popularity=exposure(fact.subject), nation="Mexican")
            # A Spanish word names many a hamlet that GeoNames' list lacks.
            is_word = word_frequency(town["name"], "es") > 0
            is_unique = namesakes[_letters(fact.subject)] == 1 and not is_word
            if is_unique and tier_of(fact.popularity) == "low":
                facts.append(fact)
    return facts


def airport_facts() -> list[Candidate]:
    airports: list[Place] = [
        {**airport, "latitude": airport["lat"], "longitude": airport["lon"]}
        for _, airport in sorted(airportsdata.load("IATA").items())
    ]
    answers = {
        airport["iata"]: _code(before, airport)
        for before, airport in pairwise(airports)
        if airport["iata"].isalpha() and per_billion(airport["iata"]) < EVERYDAY_WORD
    }
    usable = [airport for airport in airports if airport["iata"] in answers]

    def others(airport: Place) -> list[Solution]:
        nearest = sorted(usable, key=partial(distance, airport))[1:]
        return [answers[other["iata"]] for other in (*nearest[:40], *nearest[-1000::100])]

    # The name must mean this airport alone, and its frequency this place alone.
    named = Counter((plain(airport["name"]).split()[0], airport["country"]) for airport in airports)
    cities = {(plain(city["name"]), city["countrycode"]) for city in unambiguous_cities()}
    facts = []
    for airport in usable:
        name, country = airport["name"], airport["country"]
        place = name.split()[0]
        tier = tier_of(exposure(place))
        if tier == "high":
            fits = airport["iata"] in RULES["hubs"]
        else:
            is_plain = re.fullmatch(r"[A-Z][a-z]{4,} (International )?Airport", name)
            is_place = airport["city"] == place if tier == "low" else (place, country) in cities
            fits = bool(is_plain) and is_place and named[place, country] == 1
        if fits and country not in FACTS_RULES["contested"]["countries"]:
            country_name = FACTS_RULES["names"].get(country, COUNTRIES[country]["name"])
            phrase = f"{name} ({country_name})"
            answer = answers[airport["iata"]]
            facts.append(Candidate(name, exposure(place), answer, partial(others, airport), phrase))
    return facts


def _letters(name: str) -> str:
    """LaGrange has a namesake in La Grange."""
    return plain(name).casefold().replace(" ", "")


def _code(before: Place, airport: Place) -> Solution:
    details = f"In the list of codes, it follows that of {before['name']}."
    return Solution((airport["iata"],), airport["iata"], details, None)
