"""The canary of the real corpora: `make relock`, or `make relock CORPORA="KEY ..."`.

It rebuilds each corpus of the lock with today's code. One that comes out differently, although its settings and
revisions are the same, no longer matches its stored runs: that is an error. The lock records all the others.
"""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from experiments.config import load_config
from experiments.corpora import build
from experiments.download import fetch
from experiments.recipes import MIRROR_VARIABLE, Settings, download_settings, real_corpus
from polytopic._runtime.files import replacing

LOCK = Path(__file__).with_name("corpora.lock.json")


def relock(config: Settings, path: Path = LOCK, names: Sequence[str] = ()) -> None:
    """The lock gives each corpus's `file`, whose name holds its settings and revisions, and its `content`."""
    lock, changed = json.loads(path.read_bytes()), []
    for name in names or list(lock):
        entry, earlier = _rebuilt(config, name), lock.get(name, {})
        is_same = entry["content"] == earlier.get("content")
        print(f"{name}: {'the same' if is_same else 'new or changed'}", flush=True)
        if is_same or entry["file"] != earlier.get("file"):
            lock[name] = entry
        else:
            changed.append(name)
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(lock, indent=2, sort_keys=True) + "\n")
    if changed:
        raise SystemExit(
            f"Today's code builds another {', '.join(changed)} than the stored runs were fitted to. Undo that change, "
            "or raise the `revision` of the corpus or of `preparation` in workflow/config/data.yaml, "
            "and relock again."
        )


def _rebuilt(config: Settings, name: str) -> dict[str, str]:
    corpus = real_corpus(config, name)
    files = [Path(path) for path in corpus.inputs]
    for file in files:
        if not file.exists():
            fetch(file, **download_settings(config, file.name, config["data_mirror"] or os.getenv(MIRROR_VARIABLE)))
    with tempfile.TemporaryDirectory() as folder:
        build(files, built := Path(folder, "corpus.npz"), **corpus.steps["corpus"]["settings"])
        return {"file": Path(corpus.path).name, "content": content_digest(built)}


def content_digest(path: Path) -> str:
    """Of the stored arrays' names, types, shapes and values. No stored run reads the marks of the validation part."""
    digest = hashlib.sha256()
    with np.load(path) as arrays:
        for name in sorted(name for name in arrays if not name.endswith(".validation")):
            array = arrays[name]
            is_text = array.dtype.kind == "U"
            values = "\n".join(array).encode() if is_text else array.dtype.str.encode() + array.tobytes()
            digest.update(f"{name}{array.shape}".encode() + values)
    return digest.hexdigest()


if __name__ == "__main__":
    relock(load_config(), names=sys.argv[1:])
