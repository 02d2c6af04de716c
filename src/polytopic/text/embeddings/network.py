"""Run a sentence model from its folder, which is laid out as on the Hugging Face hub, on ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from polytopic._runtime.threads import Workers
from polytopic.io.table import encodable
from polytopic.text.embeddings.bert import bert_graph, is_bert

GRAPHS, WEIGHTS = ("onnx/model.onnx", "model.onnx"), "model.safetensors"
NEEDED = "config.json", "tokenizer.json"
OPTIONAL = "sentence_bert_config.json", "tokenizer_config.json", "1_Pooling/config.json"

_LONGEST = 256  # Tokens. Sentence models learn from shorter texts, and attention costs the square of the length.
_TOKENS_AT_ONCE = 1024
_TYPES = {"tensor(int32)": np.int32, "tensor(int64)": np.int64}
_INPUTS = {"input_ids", "attention_mask", "token_type_ids"}


def network_file(folder: Path) -> Path | None:
    """The file that holds the model's network, if the folder has all that is needed to run it."""
    if not all((folder / name).is_file() for name in NEEDED):
        return None
    files = [folder / name for name in (*GRAPHS, *[WEIGHTS] * is_bert(folder))]
    return next(filter(Path.is_file, files), None)


class Network:
    """Each run has one thread, so that the number of threads cannot change a bit."""

    def __init__(self, folder: Path, file: Path) -> None:
        sentences, tokens, pooling = (_settings(folder / name) for name in OPTIONAL)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._longest = min(sentences.get("max_seq_length") or tokens.get("model_max_length") or _LONGEST, _LONGEST)
        self._pools_first = pooling.get("pooling_mode_cls_token", False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        graph = bert_graph(file) if file.name == WEIGHTS else str(file)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        if others := {one.name for one in self._session.get_inputs()} - _INPUTS:
            raise ValueError(f"it needs the input {min(others)!r}, which a sentence encoder does not")
        marked, plain = (self._encoded(["a"], marks)[0] for marks in (True, False))
        start = marked.index(plain[0])
        self._before, self._after = marked[:start], marked[start + len(plain) :]

    def __call__(self, texts: Sequence[str], workers: Workers) -> np.ndarray:
        """A vector for each text. One that is too long for the model gets the mean of its passages' directions."""
        cut = [list(self._passages(tokens)) for tokens in self._encoded(texts, False)]
        passages = [passage for own in cut for passage in own]
        lengths = np.array(list(map(len, passages)))
        order = np.argsort(lengths, kind="stable")  # A batch holds like lengths, to save padding.
        batches = np.split(order, 1 + np.flatnonzero(np.diff(np.cumsum(lengths[order]) // _TOKENS_AT_ONCE)))
        vectors = np.concatenate(workers.map(lambda batch: self._run([passages[n] for n in batch]), batches))
        vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[np.argsort(order)]
        return np.add.reduceat(vectors, np.cumsum([0, *map(len, cut[:-1])]))

    def _encoded(self, texts: Sequence[str], marks: bool) -> list[list[int]]:
        valid = list(map(encodable, texts))
        encodings = self._tokenizer.encode_batch(valid, add_special_tokens=marks, padding=None, truncation=None)
        return [encoding.ids for encoding in encodings]

    def _passages(self, tokens: list[int]) -> Iterator[list[int]]:
        count = max(1, -(-len(tokens) // (self._longest - len(self._before) - len(self._after))))
        for part in range(count):
            yield self._before + tokens[len(tokens) * part // count : len(tokens) * (part + 1) // count] + self._after

    def _run(self, passages: list[list[int]]) -> np.ndarray:
        lengths = np.array(list(map(len, passages)))
        mask = np.arange(lengths.max()) < lengths[:, np.newaxis]
        tokens = np.zeros(mask.shape, dtype=np.int64)
        tokens[mask] = np.concatenate(passages)
        values = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        given = {one.name: values[one.name].astype(_TYPES[one.type]) for one in self._session.get_inputs()}
        outputs = self._session.run(None, given)
        for output, value in zip(self._session.get_outputs(), outputs, strict=True):
            if output.name == "sentence_embedding":  # The graph does its own pooling.
                return value
        return outputs[0][:, 0] if self._pools_first else np.einsum("pt,ptd->pd", mask.astype(np.float32), outputs[0])


def _settings(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}
