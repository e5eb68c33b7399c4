"""Everyday words of WordNet, by the part of speech that each most often is."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from wordfreq import zipf_frequency

from scripts import wordnet
from scripts.peers.word_lists import labelled_lines

_RAREST_ZIPF = 2.7


def lines() -> Iterator[str]:
    by_part = defaultdict(list)
    for word in sorted(wordnet.senses()):
        is_frequent = word.isalpha() and zipf_frequency(word, "en") >= _RAREST_ZIPF
        if is_frequent and len(word) > 2 and (part := _usual_part(word)):
            by_part[part].append(word)
    for part, words in sorted(by_part.items()):
        yield from labelled_lines(part, words)


def _usual_part(word: str) -> str:
    """Empty for a word that is mostly a name."""
    weights = Counter({p: len(wordnet.offsets_of(p).get(word, ())) for p in wordnet.PARTS})
    for (part, _), count in wordnet.uses().get(word, Counter()).items():
        weights[part] += 10 * count
    part = weights.most_common(1)[0][0]
    first = wordnet.offsets_of("noun").get(word, [""])[0]
    is_name = first and word not in wordnet.nouns()[first].lemmas
    return "" if is_name and part != "verb" else part
