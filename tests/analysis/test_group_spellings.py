import logging

import pandas as pd
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.io.spellings import usual_spellings
from polytopic.io.units import hashed


@pytest.mark.parametrize(
    "spellings",
    [
        ["North", "NORTH", "North.", "north", "North\u200b", "Ｎorth"],
        ["Québec", "Que\u0301bec", "QUÉBEC", "QuÃ©bec"],
        ["North East", "north-east", "North  East", "North\xa0East", "NORTH_EAST"],
        ["US", "U.S.", "us"],
        ["St John's", "St. John’s"],
        ["İzmir", "izmir"],
        ["1", "1.0"],
    ],
)
def test_spellings_are_one_group_and_one_unit(spellings):
    assert set(usual_spellings(dict.fromkeys(spellings[::-1], 1)).values()) == {spellings[0]}
    assert len(set(hashed(spellings))) == 1


def test_what_really_differs_stays_apart():
    labels = "C C++ C# A A+ A- 1.0 10 -1 1.1 1.10 1,1 007 7 1-2 12 .NET NET Pará Para x7Kq2b x7kQ2b . ? <5 >5"
    assert all(label == name for label, name in usual_spellings(dict.fromkeys(labels.split(), 1)).items())
    assert len(set(hashed(labels.split()))) == len(labels.split())


def test_na_is_a_gap_except_among_country_codes():
    assert usual_spellings({"NA": 5, "Na": 1, "Fe": 1}) == {"NA": "", "Na": "Na", "Fe": "Fe"}
    assert usual_spellings({"NA": 5, "US": 2, "us": 1}) == {"NA": "NA", "US": "US", "us": "US"}


def test_a_group_has_one_name_in_a_fit_an_update_and_every_table(write, tmp_path, caplog):
    first = write(90, region=["North", "Québec", "NORTH", "North", "Que\u0301bec", "North."] * 15)
    with caplog.at_level(logging.INFO, "polytopic"):
        found = fit_topics(first, group="region")
    assert r"'North' includes 'NORTH', 'North.'; 'Québec' includes 'Que\u0301bec'" in caplog.text
    assert found.shares_by_group.documents.to_dict() == {"North": 60, "Québec": 30}
    assert (found.topics_in("north") == found.topics_in("North")).all()
    assert set(found.effects("region").term) == set(found.effects("region", first).term) == {"region: Québec"}
    ordered = first.astype({"region": "category"})
    assert set(found.effects("region", ordered, baseline="QUÉBEC").term) == {"region: North"}

    later = write(60, seed=1, region=["NORTH"] * 57 + ["south", "South", "South"])
    assert found.apply(later).region.value_counts().to_dict() == {"North": 57, "South": 3}
    found.save(tmp_path)
    (found := open_analysis(tmp_path)).update(later)
    whole = fit_topics(pd.concat([first, later], ignore_index=True), group="region")
    assert found.shares_by_group.documents.to_dict() == {"NORTH": 117, "Québec": 30, "South": 3}
    assert found.documents.region.tolist() == whole.documents.region.tolist()
