"""What runs in BERTopic's environment, where polytopic is not installed. `peer.py` starts it."""

import pickle
import re
import sys
import warnings
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any

_AT_ONCE = 64  # Sentences.
_LONGER = 2  # A translation has at most so many times the tokens.


def bertopic(texts: list[str], vectors: Any, seed: int) -> dict[str, Any]:
    """Each text's topic with the defaults, and with the outliers given to the nearest topic; and the fit's seconds."""
    import numpy as np
    from bertopic import BERTopic

    np.random.seed(seed)  # noqa: NPY002  # A seed of its own would hold UMAP to one thread.
    start, model = perf_counter(), BERTopic()
    topics, _ = model.fit_transform(texts, vectors)
    seconds, reassigned = perf_counter() - start, topics
    if min(topics) < 0 <= max(topics):
        reassigned = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    return {"topics": list(map(int, topics)), "reassigned": list(map(int, reassigned)), "seconds": seconds}


def translated(texts: list[str], language: str, model: str) -> list[str]:
    """From English, by a T5 model. It gets a sentence at a time, since it drops all but one of several."""
    (tokenizer, network), cut = _translator(model), [re.split(r"(?<=[.!?])\s+", text.strip()) for text in texts]
    sentences, found = sorted({sentence for own in cut for sentence in own}, key=lambda one: (len(one), one)), []
    for first in range(0, len(sentences), _AT_ONCE):
        prompts = [f"translate English to {language}: {one}" for one in sentences[first : first + _AT_ONCE]]
        given = tokenizer(prompts, return_tensors="pt", padding=True)
        tokens = network.generate(**given, max_new_tokens=_LONGER * given["input_ids"].shape[1], num_beams=1)
        found += tokenizer.batch_decode(tokens, skip_special_tokens=True)
    translations = dict(zip(sentences, found, strict=True))
    return [" ".join(map(translations.__getitem__, own)) for own in cut]


@cache
def _translator(model: str) -> tuple[Any, Any]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(model), AutoModelForSeq2SeqLM.from_pretrained(model)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    function, file = {"bertopic": bertopic, "translated": translated}[sys.argv[1]], Path(sys.argv[2])
    file.write_bytes(pickle.dumps([function(**job) for job in pickle.loads(file.read_bytes())]))  # type: ignore[operator]
