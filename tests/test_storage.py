import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from polytopic import GDM, CoSAC, load
from polytopic.storage.archive import save


def test_a_saved_model_comes_back_whole(make, small, tmp_path):
    frame = pd.DataFrame(small.counts.toarray()).add_prefix("wörd")
    model = make(np.int64(5)).fit(frame)
    model.save(tmp_path / "new folder" / "model")
    loaded = load(tmp_path / "new folder" / "model")
    assert type(loaded) is type(model)
    np.testing.assert_equal(vars(loaded), vars(model))
    assert np.array_equal(loaded.transform(frame), model.transform(frame))


def test_a_random_state_object_is_saved_too(small, tmp_path):
    model = GDM(3, random_state=np.random.RandomState(1)).fit(small.counts)
    model.save(tmp_path / "model")
    assert load(tmp_path / "model").random_state.rand() == model.random_state.rand()


@pytest.mark.parametrize("name", ["cosac", "gdm", "generalized_gdm", "recover_kl", "topic_model", "sdm", "dm", "sddm"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_models_of_each_format_still_open(root, version, name):
    """Each was fitted to three topics, of which topic i has the words 4i to 4i + 3."""
    model = load(root / "tests" / "models" / f"{name}.format{version}.zip")
    shares = model.transform(np.kron(np.eye(3), np.ones(4)))
    assert sorted(shares.argmax(axis=1)) == [0, 1, 2]
    assert shares.max(axis=1).min() > 0.9


@pytest.mark.parametrize("name", ["mifm_regressor", "mifm_classifier"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_mifm_models_of_each_format_still_open(root, version, name):
    """Each was fitted to whether x is positive exactly when the kind is "a"."""
    model = load(root / "tests" / "models" / f"{name}.format{version}.zip")
    prediction = model.predict(pd.DataFrame({"kind": list("aabb"), "x": [1, -1, 1, -1]}))
    assert (prediction > 0.5).tolist() == [True, False, False, True]
    assert model.interactions_.variables[0] == ("kind", "x")
    assert model.interactions_.gain.isna().all() == (version < 3)
    assert np.ptp(model.contribution(pd.DataFrame({"kind": "a", "x": [1, -1]}), ("kind", "x"))) > 0


@pytest.mark.parametrize("name", ["sdm", "sddm"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_streams_of_each_format_keep_their_past_and_go_on(root, version, name, rng):
    model = load(root / "tests" / "models" / f"{name}.format{version}.zip")
    first = model.topics_at(2020)
    model.partial_fit(rng.poisson(np.kron(np.eye(3), np.full((40, 4), 25))), groups="north")
    assert model.periods_.tolist() == [2020, 2021, 2022]
    assert sorted(model.matches_.query("period == 2022").topic) == [0, 1, 2]
    assert np.array_equal(model.topics_at(2020), first)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_topic_model_of_each_format_goes_on_learning(root, version, rng):
    model = load(root / "tests" / "models" / f"topic_model.format{version}.zip")
    assert model.n_tokens_ == pytest.approx(12_000 if version == 1 else 24_000, rel=0.05)
    before = model.components_
    model.partial_fit(rng.poisson(np.kron(np.eye(3), np.full((10, 4), 25))))
    np.testing.assert_allclose(model.components_, before, atol=0.01)


def test_the_model_of_an_analysis_with_times_in_format_2_opens_as_an_estimator_of_today(root, rng):
    """It was fitted as the others were, and the second then got 2022 by `partial_fit`."""
    plain, continued = (load(root / f"tests/models/{name}.format2.zip") for name in ("pooled", "pooled_continued"))
    assert (type(plain).__name__, type(continued).__name__) == ("TopicModel", "SDM")
    for model in (plain, continued):
        assert sorted(model.transform(np.kron(np.eye(3), np.ones(4))).argmax(axis=1)) == [0, 1, 2]
    continued.partial_fit(rng.poisson(np.kron(np.eye(3), np.full((40, 4), 25))))
    assert continued.periods_.tolist() == [2021, 2022, 2023]


def test_a_saved_vectorizer_still_opens(root):
    vectorizer = load(root / "tests/models/text_vectorizer.format3.zip")
    assert vectorizer.transform(["The FARMA, farma and moona"]).toarray()[0, vectorizer.vocabulary_["farma"]] == 2


def test_an_unfitted_model_is_not_saved(tmp_path):
    with pytest.raises(NotFittedError):
        CoSAC().save(tmp_path / "model")


@pytest.fixture
def saved(small, tmp_path):
    CoSAC().fit(small.counts).save(tmp_path / "model")
    return tmp_path / "model"


def test_a_failed_save_leaves_the_earlier_file_and_no_litter(saved, small, monkeypatch):
    before, model = saved.read_bytes(), GDM(2).fit(small.counts)

    def full_disk(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:3000] + b"\x01\x02\x03" + b[3003:], lambda b: b"text"],
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ValueError, match="model is damaged"):
        load(saved)


def damaged(content, rng):
    """Cut short, or with one bit flipped, or with a run of bytes overwritten, dropped or added."""
    place, length = rng.integers(len(content)), rng.integers(1, 40)
    start, rest = content[:place], content[place:]
    return [
        start,
        start + bytes([rest[0] ^ 1 << rng.integers(8)]) + rest[1:],
        start + rng.bytes(length) + rest[length:],
        start + rest[length:],
        start + rng.bytes(length) + rest,
    ][rng.integers(5)]


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("models/*.zip")), ids=lambda file: file.stem)
def test_damage_anywhere_is_refused_or_changes_nothing(file, rng, tmp_path):
    """Some bytes, such as a zip's dates, hold nothing of the model."""
    content, path, refusals = file.read_bytes(), tmp_path / "model", []

    def saved_again(model_file):
        save(load(model_file), tmp_path / "again")
        return (tmp_path / "again").read_bytes()

    whole = saved_again(file)
    for _ in range(150):
        path.write_bytes(damaged(content, rng))
        try:
            assert saved_again(path) == whole
        except ValueError as error:
            refusals.append(str(error))
    assert len(refusals) > 100
    assert all(refusal.startswith(f"{path} is damaged") for refusal in refusals)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_wrongly_marked_as_compressed_is_refused(saved, method):
    content = bytearray(saved.read_bytes())
    content[content.index(b"PK\x01\x02") + 10] = method  # In the directory's first entry.
    saved.write_bytes(content)
    with pytest.raises(ValueError, match="model is damaged"):
        load(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 4}, "newer.*Upgrade"),
        ({"format_version": 7, "estimator": "Later", "attributes": None}, "version 7, newer.*Upgrade"),
        ({"format_version": 0}, "damaged.*no format version"),
        ({"format_version": "1"}, "damaged.*no format version"),
        ({"attributes": []}, "damaged"),
        ({"estimator": "load"}, "no estimator"),
        ({"attributes": {"x_": {"pickle": ""}}}, "unknown kind"),
    ],
)
def test_a_header_that_this_release_cannot_follow_is_refused(saved, change, message):
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.dumps(json.loads(members["model.json"]) | change)
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    with pytest.raises(ValueError, match=message):
        load(saved)
