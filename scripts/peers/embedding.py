"""Texts as unit vectors."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH, _MOST_TOKENS = 128, 40


@torch.inference_mode()
def embedded(texts: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(_MODEL), AutoModel.from_pretrained(_MODEL)
    sums = []
    for start in range(0, len(texts), _BATCH):
        batch = tokenizer(
            texts[start : start + _BATCH],
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        )
        sums.append((model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
    return torch.nn.functional.normalize(torch.cat(sums)).numpy()
