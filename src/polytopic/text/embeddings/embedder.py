"""Where an analysis's embeddings come from. It is saved, so that later documents are embedded in the same way."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import Advance, notes
from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.io.sources import is_path
from polytopic.text.passages import flattened, passages_of

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

_PROBE = "The same model gives this sentence the same vector."
_SAME = 0.9999  # A cosine.
_PASSAGE = 150  # Words, which fit any sentence model. A function is given no more at once.
_TEXTS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Embedder:
    """A model's `name` on the hub with its commit as the `revision`, or a folder's with a digest of its network.

    `probe` is its vector for one sentence, by which it is known under any name. Of an array only the `width` is known.
    A `function` lasts only as long as the process, and so does a folder's whole `path`.
    """

    kind: Literal["hub", "folder", "function", "array"]
    name: str = ""
    revision: str = ""
    width: int = 0
    probe: np.ndarray | None = None
    function: Callable[[list[str]], Any] | None = field(default=None, repr=False)
    path: Path | None = field(default=None, repr=False)

    @classmethod
    def of(cls, given: Any, languages: Sequence[str] = ("en",)) -> Self:
        """From `embeddings=`, once a file of vectors has been read. A model is loaded, and perhaps downloaded."""
        if given is True:
            given = ENGLISH if list(languages) == ["en"] else MULTILINGUAL
            notes.info(f"The texts are embedded with {given.partition('@')[0]}.")
        if isinstance(given, np.ndarray):
            return cls("array", width=given.shape[1])
        if not is_path(given):
            found = cls(
                "function", getattr(given, "__name__", type(given).__name__), function=getattr(given, "encode", given)
            )
            with suppress(Exception):  # It may know only the user's own texts. Any fault shows again on those.
                return found._probed()
            return found
        if isinstance(given, os.PathLike) or os.path.exists(given) or os.path.isabs(given):
            path = Path(given).absolute()
            with _network_file(path).open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            return cls(
                "folder", path.name if os.path.isabs(given) else Path(given).as_posix(), digest, path=path
            )._probed()
        name, _, revision = given.partition("@")
        return cls("hub", name, _hub_folder(name, revision or None).name)._probed()

    def again(self, given: Any) -> Self:
        """For later documents: itself, or what was `given` if that is the same. Another is refused."""
        if given is None or (given is True and self.kind == "hub"):
            if self.kind == "hub" or self.function or self.path:
                return self
            if self.kind != "folder" or not os.path.isdir(self.name):
                what = {"folder": "that folder", "function": "that function", "array": "these documents' vectors"}
                raise ValueError(
                    f"The topics were fitted with {self}. Give {what[self.kind]} with {option('embeddings')}."
                )
            given = Path(self.name)
        if self.kind == "hub" and isinstance(given, str) and given == self.name:
            return self
        other = self.of(given)
        if (self.kind == "array") != (other.kind == "array") or not self._agrees_with(other):
            raise ValueError(
                f"The topics were fitted with {self}, and cannot be measured with {other}: their vectors differ. "
                "Use the same, or fit all the documents anew."
            )
        return replace(self, function=other.function, path=other._folder if other.kind in ("hub", "folder") else None)

    def __call__(self, texts: Sequence[str], workers: Workers, advance: Advance = lambda _: None) -> np.ndarray:
        """A unit vector for each of some texts, in half precision, which halves the file."""
        parts = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            own = texts[first : first + _TEXTS_AT_ONCE]
            parts.append(self._by_function(own) if self.function else _network(self._folder)(own, workers))
            advance(len(own))
        return unit(np.concatenate(parts)).astype(np.float16)

    def __str__(self) -> str:
        return {
            "hub": f"the embedding model {self.name} (revision {self.revision[:12]})",
            "folder": f"the embedding model in the folder {self.name} (SHA-256 {self.revision[:12]})",
            "function": f"the embeddings of the function {self.name}",
            "array": f"given embeddings of {self.width} dimensions",
        }[self.kind]

    def to_saved(self) -> dict[str, Any]:
        """The keys belong to the format of model files, and stay when a field is renamed."""
        return {
            "kind": self.kind,
            "name": self.name,
            "revision": self.revision,
            "width": self.width,
            "probe": self.probe,
        }

    @classmethod
    def from_saved(cls, saved: dict[str, Any] | None) -> Self | None:
        return None if saved is None else cls(*(saved[key] for key in ("kind", "name", "revision", "width", "probe")))

    @property
    def _folder(self) -> Path:
        return self.path or _hub_folder(self.name, self.revision)

    def _probed(self) -> Self:
        probe = self([_PROBE], Workers())[0].astype(np.float32)
        return replace(self, width=len(probe), probe=probe)

    def _agrees_with(self, other: Self) -> bool:
        if self.probe is None or other.probe is None or self.width != other.width:
            return self.probe is other.probe is None and other.width in (0, self.width)
        return bool(self.probe @ other.probe >= _SAME * np.linalg.norm(self.probe) * np.linalg.norm(other.probe))

    def _by_function(self, texts: Sequence[str]) -> np.ndarray:
        """The function might cut a long text short, so it gets the passages, whose vectors are averaged."""
        assert self.function is not None
        passages, owners = flattened(own if len(own := passages_of(text, _PASSAGE)) > 1 else [text] for text in texts)
        vectors = as_vectors(self.function(passages), f"The result of {self.name}", len(passages))
        if self.width not in (0, vectors.shape[1]):
            raise ValueError(
                f"{self.name} gave vectors of {self.width} dimensions before, and now of {vectors.shape[1]}."
            )
        lengths = np.array([[len(passage)] for passage in passages], np.float32)
        return np.add.reduceat(unit(vectors) * lengths, np.searchsorted(owners, range(len(texts))))


def as_given(embeddings: Any) -> Any:
    """`embeddings=` as None, True, a model's name or folder, a function, or an array."""
    if embeddings is None or isinstance(embeddings, bool):
        return embeddings or None
    if is_path(embeddings) and os.fspath(embeddings).lower().endswith(".npy"):
        try:
            vectors = np.load(embeddings)
        except (EOFError, ValueError) as error:
            raise ValueError(f"{os.fspath(embeddings)} is not an array of numbers that numpy.save wrote.") from error
        return as_vectors(vectors, os.fspath(embeddings))
    is_source = is_path(embeddings) or callable(embeddings) or hasattr(embeddings, "encode")
    return embeddings if is_source else as_vectors(embeddings, option("embeddings"))


def as_vectors(given: Any, what: str, n_rows: int | None = None) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            vectors = np.asarray(
                given if hasattr(given, "columns") or hasattr(given, "strides") else list(given), dtype=np.float32
            )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be numbers, in rows of one length ({error}).") from error
    if vectors.ndim != 2 or vectors.shape[1] < 2 or n_rows not in (None, len(vectors)):
        rows = "each document" if n_rows is None else f"each of the {n_rows} texts"
        raise ValueError(
            f"{what} must have a row of at least two numbers for {rows}, but has the shape {vectors.shape}."
        )
    if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
        raise ValueError(f"{what} has NaN or infinity, first in row {np.argmin(is_finite) + 1}.")
    return vectors


def _require_extra() -> None:
    try:
        import polytopic.text.embeddings.hub  # noqa: F401
    except ImportError as error:
        raise ValueError("An embedding model needs ONNX Runtime: pip install 'polytopic[embeddings]'.") from error


def _hub_folder(name: str, revision: str | None) -> Path:
    _require_extra()
    from polytopic.text.embeddings.hub import hub_folder

    return hub_folder(name, revision)


def _network_file(folder: Path) -> Path:
    _require_extra()
    from polytopic.text.embeddings.network import network_file

    if not (file := network_file(folder)):
        raise ValueError(
            f"{folder} is not the folder of a sentence model. That has config.json, tokenizer.json, and "
            "onnx/model.onnx or a BERT model's model.safetensors."
        )
    return file


def _network(folder: Path) -> Any:
    return _loaded(folder, file := _network_file(folder), file.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _loaded(folder: Path, file: Path, _changed: int) -> Any:
    from polytopic.text.embeddings.network import Network

    try:
        return Network(folder, file)
    except Exception as error:  # The errors of ONNX Runtime, tokenizers and safetensors share no narrower class.
        raise ValueError(f"The embedding model in {folder} cannot be loaded: {error}") from error
