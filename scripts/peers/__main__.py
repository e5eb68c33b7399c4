"""Write the tables."""

from regimes.fixtures.items.vocabulary import DATA
from scripts.peers import given_names, name_regions, towns, vectors, words

for table in (towns, given_names, name_regions, words):
    name = table.__name__.rpartition(".")[2]
    heading = f"# {table.__doc__} Written by scripts/peers; see NOTICE.txt."
    (DATA / f"{name}.txt").write_text("\n".join([heading, *table.lines(), ""]), encoding="utf-8")
vectors.save(DATA)
