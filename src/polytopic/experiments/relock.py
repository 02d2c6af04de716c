"""After an edit to the readers, find out which real corpora it changed: `python -m polytopic.experiments.relock`.

A corpus is named by the code that builds it, and every fit by its corpus's name. So any such edit would refit hours of
baselines, even if it changed no count. This rebuilds each corpus of the full scale whose code has changed. One that
comes out the same, bit for bit, keeps its name, and its stored runs stay current. Any other gets a new one.
"""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from polytopic._files import replacing
from polytopic.experiments.__main__ import run
from polytopic.experiments.plan import CORPUS_LOCK, Plan


def relock(config: dict[str, Any], path: Path = CORPUS_LOCK) -> None:
    """The lock gives each corpus's `recipe` (the hash of its code and settings), its `content` and its `name`."""
    plan, earlier, lock = Plan(config, lock={}), json.loads(path.read_text()), {}
    for corpus in sorted(set(_corpora_in(plan.scale))):
        job, entry = plan.jobs[plan.real_corpus(corpus)], earlier.get(corpus, {})
        if (recipe := Path(job.output).suffixes[-2][1:]) != entry.get("recipe"):
            for download in job.inputs:
                if not Path(download).exists():
                    run(plan.jobs[download], 1)
            with tempfile.TemporaryDirectory() as folder:
                run(replace(job, output=f"{folder}/corpus.npz"), 1)
                content = content_digest(Path(folder, "corpus.npz"))
            is_same = content == entry.get("content")
            entry = {"recipe": recipe, "content": content, "name": entry["name"] if is_same else recipe}
            print(f"{corpus}: {'the same' if is_same else 'new or changed, so its runs must be made'}", flush=True)
        lock[corpus] = entry
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(lock, indent=2) + "\n")


def content_digest(path: Path) -> str:
    """Of the stored arrays' names, types, shapes and values."""
    digest = hashlib.sha256()
    with np.load(path) as arrays:
        for name, array in sorted(arrays.items()):
            values = (
                "\n".join(array).encode() if array.dtype.kind == "U" else array.dtype.str.encode() + array.tobytes()
            )
            digest.update(f"{name}{array.shape}".encode() + values)
    return digest.hexdigest()


def _corpora_in(settings: Any) -> Iterator[str]:
    if isinstance(settings, dict):
        yield from [settings["corpus"]] if "corpus" in settings else []
        for value in settings.values():
            yield from _corpora_in(value)


if __name__ == "__main__":
    relock(yaml.safe_load(Path("config.yaml").read_text(encoding="utf-8")) | {"scale": "full"})
