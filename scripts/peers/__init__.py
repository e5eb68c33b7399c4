"""Derive the tables with which distractors are found: `python -m scripts.peers`.

Needs the `facts` and `local` extras, and WordNet 3.0 in /usr/share/wordnet (Debian: wordnet-base).
New tables change draws, and so cost recordings.
"""
