"""A small vector for each common word, so that a text's subject can be told without a model."""

import re
from pathlib import Path

import numpy as np
from wordfreq import top_n_list, word_frequency

from scripts import wordnet
from scripts.peers.embedding import embedded

_COMMONEST, _RAREST_IN_WORDNET, _DIMENSIONS = 12_000, 50_000, 96
# A word of this frequency counts half (Arora et al. 2017).
_HALF_WEIGHT = 3e-4


def save(data: Path) -> None:
    common = top_n_list("en", _RAREST_IN_WORDNET)
    listed = " ".join(file.read_text(encoding="utf-8") for file in (data / "peers").glob("*.txt"))
    wanted = {
        *common[:_COMMONEST],
        *(word for word in common if word in wordnet.senses()),
        *re.findall(r"\b[a-z]+\b", listed),
    }
    plain = {word for word in wanted if re.fullmatch("[a-z]{3,}", word)}
    words = sorted(word for word in plain if word[-1] != "s" or word[:-1] not in plain)
    vectors = embedded(words)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:_DIMENSIONS].T
    weights = np.array([_HALF_WEIGHT / (_HALF_WEIGHT + word_frequency(w, "en")) for w in words])
    vectors *= (weights / np.linalg.norm(vectors, axis=1))[:, None]
    whole = np.round(vectors * 127 / np.abs(vectors).max()).astype(np.int8)
    np.savez_compressed(data / "meanings.npz", words=" ".join(words), vectors=whole)
