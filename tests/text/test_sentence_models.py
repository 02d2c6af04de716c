"""Sentence models: a tiny BERT with random weights, in a folder and on a local stand-in for the hub."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from polytopic import fit_topics, open_analysis
from polytopic._runtime.threads import Workers
from polytopic.cli.options import with_optional_values
from polytopic.text.embeddings import embedder
from polytopic.text.embeddings.bert import bert_graph
from polytopic.text.embeddings.embedder import Embedder

from .sentence_model import WORDS, write_model

COMMIT = "c0ffee" * 6 + "c0de"


def by_numpy(folder, words):
    weights, tokens = load_file(folder / "model.safetensors"), [1, *map(WORDS.index, words), 2]

    def dense(name, x):
        return x @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def normed(name, x):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    places = {"word": tokens, "position": range(len(tokens)), "token_type": 0}
    x = normed("embeddings", sum(weights[f"embeddings.{kind}_embeddings.weight"][own] for kind, own in places.items()))
    heads = zip(
        *(np.split(dense(f"attention.self.{part}", x), 2, axis=1) for part in ("query", "key", "value")), strict=True
    )
    attended = np.hstack([softmax(query @ key.T / 8**0.5, axis=1) @ value for query, key, value in heads])
    x = normed("encoder.layer.0.attention.output", x + dense("attention.output.dense", attended))
    inner = dense("intermediate.dense", x)
    mean = normed("encoder.layer.0.output", x + dense("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2)).mean(
        axis=0
    )
    return mean / np.linalg.norm(mean)


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model")


@pytest.fixture
def hub(model, tmp_path):
    """The server, and a function that runs the command against it with an empty cache."""

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            files = [{"rfilename": file.name, "size": file.stat().st_size} for file in model.iterdir()]
            name, is_known = self.path.partition("?")[0].split("/")[-1], "/owner/tiny" in self.path
            listing = json.dumps({"id": "owner/tiny", "sha": COMMIT, "siblings": files}).encode()
            body = b"" if not is_known else listing if "/api/" in self.path else (model / name).read_bytes()
            self.send_response(200 if is_known else 404)
            headers = {"Content-Length": len(body), "X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(body).hexdigest()}
            for header in (headers | ({} if is_known else {"X-Error-Code": "RepoNotFound"})).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    own = {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path / "cache"),
        "NO_PROXY": "127.0.0.1",
    }
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | own

    def run(command):
        arguments = [sys.executable, "-m", "polytopic", *command.split()]
        return subprocess.run(arguments, env=environment, cwd=tmp_path, capture_output=True, text=True)

    yield server, run
    server.shutdown()
    server.server_close()


def test_the_graph_is_bert_whatever_the_padding_and_a_long_text_is_all_read(model):
    words = WORDS[3:23]
    short, full, long = Embedder.of(model)([" ".join(words[:size]) for size in (2, 10, 20)], Workers())
    assert short == pytest.approx(by_numpy(model, words[:2]), abs=1e-3)
    assert full == pytest.approx(by_numpy(model, words[:10]), abs=1e-3)
    both = by_numpy(model, words[:10]) + by_numpy(model, words[10:])
    assert long == pytest.approx(both / np.linalg.norm(both), abs=1e-3)


def test_a_saved_analysis_takes_the_same_model_in_any_form_and_refuses_another(model, tmp_path, write):
    texts = write(90).text
    fit_topics(texts, embeddings=model, topics=3).save(tmp_path / "topics")
    opened, graph = open_analysis(tmp_path / "topics"), shutil.copytree(model, tmp_path / "graph")
    (graph / "model.onnx").write_bytes(bert_graph(graph / "model.safetensors"))
    (graph / "model.safetensors").unlink()
    assert opened.apply(texts, embeddings=graph).drop(columns="id").to_numpy() == pytest.approx(opened.shares, abs=1e-3)
    with pytest.raises(ValueError, match=r"folder model \(SHA-256 \w+\). Give that folder"):
        opened.apply(texts)
    with pytest.raises(ValueError, match="cannot be measured with the embedding model in the folder other"):
        opened.apply(texts, embeddings=write_model(tmp_path / "other", seed=1))
    assert str(tmp_path) not in (tmp_path / "topics" / "report.html").read_text(encoding="utf-8")


def test_a_folder_without_a_whole_model_is_named(model):
    (model / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(ValueError, match="cannot be loaded"):
        Embedder.of(model)
    (model / "tokenizer.json").unlink()
    with pytest.raises(ValueError, match="is not the folder of a sentence model"):
        Embedder.of(model)


def test_a_model_is_downloaded_once_and_without_a_network_the_error_says_what_to_do(hub, write, tmp_path):
    server, run = hub
    write(60).to_csv(tmp_path / "texts.csv", index=False)
    assert "neither a folder nor a model" in run("fit texts.csv --out a --embeddings owner/absent").stderr
    first = run("fit texts.csv --out topics --embeddings owner/tiny")
    assert (first.returncode, "Downloading owner/tiny (0 MB)" in first.stderr) == (0, True), first.stderr
    assert f"owner/tiny (revision {COMMIT[:12]})" in (tmp_path / "topics" / "report.html").read_text(encoding="utf-8")
    server.shutdown()
    server.server_close()
    assert run("apply topics texts.csv --out shares.csv").returncode == 0
    (error,) = run("fit --embeddings texts.csv --out other").stderr.splitlines()
    assert "all-MiniLM-L6-v2 is not on this computer" in error
    assert "--embeddings FOLDER" in error


@pytest.mark.parametrize(
    ("languages", "name"),
    [(["en"], "all-MiniLM"), (["de"], "multilingual"), (["en", "fr"], "multilingual"), ([], "multilingual")],
)
def test_the_default_model_goes_by_the_languages(model, monkeypatch, languages, name):
    monkeypatch.setattr(embedder, "_hub_folder", lambda *_: model)
    assert name in Embedder.of(True, languages).name


def test_without_the_extra_a_model_gives_a_hint_and_an_array_works(model, monkeypatch, write, rng):
    monkeypatch.setitem(sys.modules, "polytopic.text.embeddings.hub", None)
    with pytest.raises(ValueError, match=r"pip install 'polytopic\[embeddings\]'"):
        fit_topics(write(30), embeddings=True)
    assert (
        len(
            fit_topics(write(30), embeddings=np.tile(np.eye(3), (10, 1)) + rng.normal(0, 0.1, (30, 3)), topics=3).topics
        )
        == 3
    )


@pytest.mark.parametrize(
    ("after", "has_value"), [([], False), (["--out"], False), ([__file__], False), (["a/b"], True), (["v.npy"], True)]
)
def test_the_options_value_may_be_left_out(after, has_value):
    assert with_optional_values(["--embeddings", *after]) == ["--embeddings" + "=" * (not has_value), *after]
