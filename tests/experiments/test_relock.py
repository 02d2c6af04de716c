import json

from polytopic.experiments.plan import Plan
from polytopic.experiments.relock import relock


def test_a_corpus_keeps_its_name_only_while_its_content_is_the_same(config, tmp_path):
    config["scales"][config["scale"]] = {"news": {"corpus": "sotu_slice"}}
    (path := tmp_path / "lock.json").write_text("{}")

    def name(**rules):
        config["preparation"] |= rules
        return Plan(config, json.loads(path.read_text())).real_corpus("sotu_slice")

    first = name()
    relock(config, path)
    assert name() == first
    assert name(max_documents=999_999) != first  # No more documents than before, but not yet known to be so.
    relock(config, path)
    assert name() == first
    changed = name(n_words=100)
    relock(config, path)
    assert name() == changed != first
