"""Build the shipped `facts` set: `python -m scripts.facts`. Needs the `facts` extra."""
