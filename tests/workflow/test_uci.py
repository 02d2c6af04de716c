"""`--config news=nytimes`, from the download to the table, on a small file of the UCI's format."""

import gzip
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
import yaml

from experiments.datasets.simulated import made_up_words
from polytopic.simulate import simulate_lda


@pytest.fixture
def served(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_talks_news_table_is_drawn_from_the_uci_files(new_checkout, served, tmp_path):
    clone = new_checkout()
    news, data = (clone.folder / "workflow/config" / name for name in ("news.yaml", "data.yaml"))
    themes = yaml.safe_load(news.read_bytes())["scales"]["smoke"]["news"]["themes"]
    words = [*(word for own in themes.values() for word in own), *(f"zzz_{name}" for name in made_up_words(0))][:600]
    entries = simulate_lda(500, n_words=600, n_topics=5, length=150, eta=0.05, random_state=0).counts.tocoo()
    lines = [500, 600, entries.nnz, *map("{} {} {}".format, entries.row + 1, entries.col + 1, entries.data)]
    (docword := tmp_path / "docword.nytimes.txt.gz").write_bytes(gzip.compress("\n".join(map(str, lines)).encode()))
    (vocab := tmp_path / "vocab.nytimes.txt").write_text("\n".join(words), encoding="utf-8")

    config = yaml.safe_load(data.read_bytes())
    config["downloads"][docword.name] = {"url": f"{served}/{docword.name}", "bytes": docword.stat().st_size}
    config["downloads"][vocab.name] = {"url": f"{served}/{vocab.name}", "lines": 600}
    data.write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    clone.run("news", "--config", "scale=smoke", "news=nytimes")

    tables = clone.folder / "results/smoke/tables"
    rows = pd.read_csv(tables / "news_nytimes.csv").set_index("method")
    talks = rows.loc[["cscRecoverKL", "HDP Gibbs", "LDA Gibbs", "CoSAC"]]
    assert talks.published_perplexity.tolist() == [2603, 1477, 1520, 1568]
    assert (talks.perplexity < rows.perplexity["Word frequencies"]).all()
    assert rows.k["TopicModel (ours)"] == 5
    assert rows.data.str.startswith("New York Times").all()
    assert "zzz" not in (tables / "news_nytimes_topics.md").read_text(encoding="utf-8")
