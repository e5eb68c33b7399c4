"""Write the tables."""

from regimes.fixtures.items.vocabulary import DATA
from scripts.peers import given_names, towns, vectors, words

for name, table in {"towns": towns, "given_names": given_names, "words": words}.items():
    heading = f"# {table.__doc__} Written by scripts/peers; see NOTICE.txt."
    (DATA / f"{name}.txt").write_text("\n".join([heading, *table.lines(), ""]), encoding="utf-8")
vectors.save(DATA)
