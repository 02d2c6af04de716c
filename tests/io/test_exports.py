"""What is particular to each of the literature databases, statistics packages, transcripts, chats and news."""

import json
import random

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from rdata.conversion import convert_python_to_r_data, convert_python_to_r_object
from rdata.conversion.to_r import build_r_list

from polytopic.io.documents import Reading, read_documents

RIS = "TY  - JOUR\nTI  - One\nAU  - Ann\nAU  - Bob\nAB  - First.\nAB  - Second.\nDA  - 2021/03/04/\nC7  - x\nER  - \n"


@pytest.mark.parametrize("date", ["03/04/2021", "25 März 2021"])
def test_a_papers_date_in_another_form_stays_whole(columns_of, date):
    found = columns_of("a.ris", RIS.replace("2021/03/04/", date))
    assert (found["date"], found["year"]) == ([date], ["2021"])


def test_ris_keeps_repeated_and_unknown_tags(columns_of):
    for content in (RIS, RIS.replace("  - ", " - "), RIS.replace("AB  - ", "AB\xa0 – "), RIS + "\ufeff" + RIS):
        found = columns_of("a.ris", content)
        expected = {"text": "One\n\nFirst. Second.", "author": "Ann; Bob", "date": "2021-03-04", "C7": "x"}
        assert {name: found[name][-1] for name in expected} == expected
    assert columns_of("a.ris", RIS.lower())["text"] == ["one\n\nfirst. second."]


def test_bibtex_keeps_bare_signs_abbreviations_and_repeated_keys(columns_of):
    entry = r'@article{k, title = "Gr{\"o}\ss{}e", abstract = {5% of R&D at $3, \emph{all} \href{a.org}{told}},'
    entry += " journal = w,"
    found = columns_of("a.bib", "@string{w = {Water}}\n" + (entry + " year = 2021, month = mar}\n") * 2)
    assert found["text"] == ["Größe\n\n5% of R&D at $3, all told"] * 2
    assert (found["journal"][0], found["date"]) == ("Water", ["2021-03"] * 2)


@pytest.mark.parametrize("day", ["4 March 2021", "2021 Mar 4", "04 Mar"])
def test_a_papers_day_may_precede_its_month(columns_of, day):
    assert columns_of("a.ris", RIS.replace("2021/03/04/", f"{day}\nPY  - 2021"))["date"] == ["2021-03-04"]


def test_a_chat_keeps_what_only_resembles_a_notice(columns_of):
    lines = [
        'Ann "Annie" Lee: <3 you >',
        'Bob named it "a: b"',
        "Bob: a.pdf (page 3)",
        "Bob: ja <Se editó este mensaje.>",
    ]
    found = columns_of("chat.txt", "".join(f"13/01/2021, 10:05 - {line}\n" for line in lines))
    assert (found["text"], found["sender"][0]) == (["<3 you >", "a.pdf (page 3)", "ja"], 'Ann "Annie" Lee')


def test_a_json_array_is_known_without_its_ending(columns_of):
    assert columns_of("a.txt", json.dumps([{"text": "a"}, {"text": "b"}], indent=1))["text"] == ["a", "b"]


def test_a_pages_pronunciations_do_not_split_its_words(columns_of):
    assert columns_of("a.html", "<p><ruby>漢<rt>kan</rt></ruby><ruby>字<rt>ji</rt></ruby></p>")["text"] == ["漢字"]


def test_an_articles_day_may_be_an_ordinal(columns_of):
    found = columns_of("a.txt", "Crue\nLe Monde\n1er mars 2021 lundi\nByline: Ann\nBody\nIl pleut.\nEnd of Document\n")
    assert (found["title"], found["date"]) == (["Crue"], ["1er mars 2021"])


def test_a_missing_abstract_is_no_text(columns_of):
    content = "Title,Year,Source title,Abstract,EID\nOn water,2021,Water,[No abstract available],2-s2\n"
    assert columns_of("scopus.csv", content)["text"] == ["On water"]


CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ris", RIS + RIS[:30], "line 10: the record has no closing ER"),
        ("a.ris", RIS[:21] + RIS, "line 1: the record has no closing ER"),
        ("a.ris", RIS + RIS[11:], "line 13: this record does not start with the tag TY"),
        ("a.ris", "some words\n", "has no RIS records"),
        ("a.txt", "FN Clarivate\nVR 1.0\nPT J\nTI On wat", "line 3: the record has no closing ER"),
        ("a.bib", "@book{a, title={A}}\n@book{b, title={B", "line 2: .*cut off"),
        ("a.vtt", CUE + "a\n\n00:03.000 --> 00:0", "line 6: .*cut off"),
        ("a.txt", "[Ann] [오전 10:05] some words\n" * 5, "chat or log with time stamps"),
        ("a.srt", "some words\n", "has no cues"),
        ("a.rtf", "{\\rtf1 some {\\b wor", "cut off"),
        ("a.dta", "some words\n", "not from Stata"),
        ("a.rds", "some words\n", "damaged"),
    ],
)
def test_a_fault_is_named(columns_of, name, content, message):
    with pytest.raises(ValueError, match=message):
        columns_of(name, content)


@pytest.mark.parametrize(
    ("content", "texts", "speakers"),
    [
        (CUE + "<v.loud Ann>a &amp; b</v>\n<v Bob>[Music] c", ["a & b", "c"], ["Ann", "Bob"]),
        (CUE + "Ann Lee: a\n\nb\n\n2\n0:0:3.5 --> 0:0:4.0\nBob: c", ["a\nb", "c"], ["Ann Lee", "Bob"]),
        (CUE + "a<00:01.500><c> b</c>\n\n00:02.000 --> 00:03.000\na b\nc", ["a b", "c"], ["", ""]),
        (CUE + "- Ann: a\n- Bob: b\nMind: c", ["a", "b\nMind: c"], ["Ann", "Bob"]),
        (CUE + "张三：你好", ["你好"], ["张三"]),
        (CUE + "我们今天要讨论的问题是：水", ["我们今天要讨论的问题是：水"], [""]),
        (CUE + "15551234567: a", ["a"], ["15551234567"]),
        (
            CUE + "Ann Lee (she/her), Open University of Cyprus: a",
            ["a"],
            ["Ann Lee (she/her), Open University of Cyprus"],
        ),
        (CUE + "10:30", ["10:30"], [""]),
        (CUE + "Listen: a\n\n00:02.000 --> 00:03.000\n{\\an8}b", ["Listen: a", "b"], ["", ""]),
    ],
)
def test_a_cue_gives_the_spoken_words(columns_of, content, texts, speakers):
    found = columns_of("a.vtt", content)
    assert (found["text"], found["speaker"]) == (texts, speakers)


def test_a_folder_of_transcripts_takes_dates_and_metadata_by_file(tmp_path):
    for name in ("2020-05-06.vtt", "2021-07-08.vtt"):
        (tmp_path / name).write_text(CUE + "<v Ann>a\n<v Bob>b\n")
    about = pd.DataFrame({"name": ["2021-07-08", "2020-05-06"], "town": ["Oslo", "Bern"]})
    batch = read_documents(tmp_path, Reading(time="year", group="town", keep=["speaker", "file"], metadata=about))
    assert (batch.ids[1], batch.kept["file"][1], batch.kept["speaker"][1]) == (
        "2020-05-06.vtt#2",
        "2020-05-06.vtt",
        "Bob",
    )
    assert (batch.times, batch.groups) == (["2020"] * 2 + ["2021"] * 2, ["Bern"] * 2 + ["Oslo"] * 2)


@pytest.mark.parametrize(
    ("stamp", "time", "picture"),
    [
        ("13/01/2021, 10:05 - ", "13/01/2021 10:05", "IMG-1.jpg (file attached)"),
        ("1/13/21, 3:05\u202fPM - ", "1/13/21 3:05 PM", "This message was deleted"),
        ("13/1/21 3:05 p. m. - ", "13/1/21 3:05 PM", "<Multimedia omitido>"),
        ("[13.01.21, 10:05:09] ", "13.01.21 10:05:09", "\u200eBild weggelassen"),
        ("13.1.2021 klo 10.05 - ", "13.1.2021 10:05", "<Media jätetty pois>"),
        ("[10:05, 13/01/2021] ", "13/01/2021 10:05", "Diese Nachricht wurde gelöscht."),
        ("[3:05 PM, 1/13/2021] ", "1/13/2021 3:05 PM", "a.pdf • \u200e3 pages \u200edocument omitted"),
        ("2021-01-13 10 h 05 - ", "2021-01-13 10:05", "Ce message a été supprimé"),
        ("13.01.2021 г., 10:05 ч. - ", "13.01.2021 10:05", "<Без медии>"),
        ("13.01.2021, kl. 10.05 - ", "13.01.2021 10:05", "<Medier udeladt>"),
        ("13/01/2021, 9:05 da noite - ", "13/01/2021 9:05 PM", "Mensagem apagada"),
        ("١٣\u200f/١\u200f/٢٠٢١، ٩:٠٥ م - ", "١٣/١/٢٠٢١ ٩:٠٥ PM", "<تم استبعاد الوسائط>"),
        ("2021/1/13 下午3:05 - ", "2021/1/13 3:05 PM", "\u200e<attached: 1.jpg>"),
    ],
)
def test_a_chat_from_any_phone(columns_of, stamp, time, picture):
    lines = ["Ann added Bob", "Ann: see: this\nand that <This message was edited>", f"+44 7700: {picture}", "Bob: yes"]
    found = columns_of("chat.txt", "".join(f"{stamp}{line}\n" for line in lines))
    assert (found["text"], found["sender"], found["time"]) == (
        ["see: this\nand that", "yes"],
        ["Ann", "Bob"],
        [time] * 2,
    )


@pytest.mark.parametrize(
    "content",
    [
        "Job Number: 1\nDocuments (1)\n1. Floods\nSearch Terms: water\nFloods\nThe Paper\nMarch 4, 2021 Thursday\n"
        "Byline: By Ann\nBody\nIt rained.\nSubject: to change.\nIt stopped.\nClassification\nLanguage: ENGLISH\n"
        "Subject: FLOODS (90%)\nLoad-Date: March 5, 2021\nEnd of Document\n",
        "Download Request: 1\n\n"
        "  1 of 9 DOCUMENTS\n\n  The Paper\n\n  March 4, 2021 Thursday\n\nFloods\n\nBYLINE: Ann\n\n"
        "LENGTH: 9 words\n\nIt rained.\nSubject: to change.\nIt stopped.\n\nLOAD-DATE: March 5, 2021\n\n"
        "SUBJECT: FLOODS;\nRAIN\n\n  Copyright 2021 Paper Ltd\n",
        "News\nFloods\nBy Ann\n9 words\n4 March 2021\nThe Paper\nPAPR\nEnglish\n(c) 2021 Paper Ltd\nIt rained.\n"
        "Subject: to change.\nIt stopped.\nDocument PAPR000020210304eh3400001\nSearch Summary\nText water\n",
        "Floods\nThe Paper\nByline: Ann\nWord Count: 9\nIt rained.\nSubject: to change.\nIt stopped.\n"
        "Load-Date: March 5, 2021\nDesk: Home\nEnd of Document\n",
    ],
    ids=["Nexis Uni", "LexisNexis", "Factiva", "no headings"],
)
def test_only_an_articles_headline_and_body_are_text(columns_of, content):
    found = columns_of("a.txt", content)
    assert found["text"] == ["Floods\n\nIt rained.\nSubject: to change.\nIt stopped."]
    assert [found[name] for name in ("author", "publication", "year")] == [["Ann"], ["The Paper"], ["2021"]]


def test_stata_and_spss_periods_gaps_and_partial_labels(tmp_path, columns_of):
    frame = pd.DataFrame({"month": [733.0, None], "quarter": [245.0, 0], "score": [1.0, 2.5]})
    labels = {"variable_value_labels": {"score": {1: "low"}}}
    pyreadstat.write_dta(frame, tmp_path / "b", variable_format={"month": "%tm", "quarter": "%tq"}, **labels)
    expected = {"month": ["2021-02-01", ""], "quarter": ["2021-04-01", "1960-01-01"], "score": ["low", "2.5"]}
    assert columns_of("a.dta", (tmp_path / "b").read_bytes()) == expected
    frame = pd.DataFrame({"month": [13831516800.0, None], "score": [1.0, 99]})
    pyreadstat.write_sav(frame, tmp_path / "b", variable_format={"month": "MOYR8"}, missing_ranges={"score": [99]})
    assert columns_of("a.sav", (tmp_path / "b").read_bytes()) == {"month": ["2021-02-01", ""], "score": ["1", ""]}


def test_statas_short_floats_keep_their_digits_and_their_dates(tmp_path, columns_of):
    pd.DataFrame({"day": [22343], "size": [5.1]}, dtype="float32").to_stata(tmp_path / "b", write_index=False)
    content = (tmp_path / "b").read_bytes().replace(b"%9.0g", b"%td\0\0", 1)
    assert columns_of("a.dta", content) == {"day": ["2021-03-04"], "size": ["5.1"]}


def with_attributes(vector, **attributes):
    vector.attributes = build_r_list(
        [
            (rdata.conversion.to_r.ConverterFromPythonToR().convert_to_r_sym(name), one)
            for name, one in attributes.items()
        ]
    )
    vector.info.attributes, vector.info.object = True, "class" in attributes
    return vector


def test_r_dates_times_and_labelled_numbers(columns_of):
    r = convert_python_to_r_object
    data = convert_python_to_r_data(pd.DataFrame({"day": [18690.0, np.nan], "at": [1609455600.0, 0], "n": [1.0, 2]}))
    day, at, number = data.object.value
    with_attributes(day, **{"class": r("Date")})
    with_attributes(at, tzone=r("Europe/Oslo"), **{"class": r(np.array(["POSIXct", "POSIXt"]))})
    with_attributes(
        number, labels=with_attributes(r(np.array([1.0])), names=r("yes")), **{"class": r("haven_labelled")}
    )
    assert columns_of("a.rds", rdata.unparser.unparse_data(data)) == {
        "day": ["2021-03-04", ""],
        "at": ["2021-01-01", "1970-01-01T01:00:00+01:00"],
        "n": ["yes", "2"],
    }


def test_one_of_several_r_frames_is_chosen_by_name(tmp_path):
    rdata.write_rda(path := tmp_path / "a.rda", {name: pd.DataFrame({"text": [name]}) for name in ("old", "new")})
    assert read_documents(path, Reading(sheet="new")).texts == ["new"]
    with pytest.raises(ValueError, match=r"holds 'old', 'new'\. Choose one with sheet="):
        read_documents(path, Reading())


def test_a_json_text_in_pieces_is_their_text(columns_of):
    texts = ["plain", ["see ", {"type": "bold", "text": "re"}, "servoir ", {"type": "image", "url": "a.png"}]]
    texts += [[{"type": "text", "text": "one"}, {"type": "text", "text": "two"}], {"type": "text", "text": "lone"}]
    content = json.dumps({"name": "A chat", "messages": [{"id": n, "text": text} for n, text in enumerate(texts)]})
    assert columns_of("a.json", content)["text"] == ["plain", "see reservoir", "one two", "lone"]
    assert read_documents(pd.DataFrame({"text": texts[:3]}), Reading()).texts[1] == "see reservoir"


@pytest.mark.parametrize(
    ("record", "likeness"),
    [
        ("%0 Journal Article\n%T On water\n%D 2021\n\n", "EndNote"),
        ("RT Journal Article\nT1 On water and its uses\nYR 2021\n\n", "tagged fields"),
        ("Title: On water\nYear: 2021\nAbstract: It is wet\nand it runs\n\n", "tagged fields"),
        ("BEGIN:VEVENT\nSUMMARY:On water\nEND:VEVENT\n", "tagged fields"),
        ("0:00:01.000,0:00:04.000\nsome words\n\n", "time stamps"),
        ("Ann Lee  00:01\nsome words\nand more\n\n", "time stamps"),
        ("[10:05] <ann> some words\n", "time stamps"),
        ("2021-03-04 10:05:00 INFO it has started\n", "time stamps"),
        ("[2021-03-04 10:05:00] it has started\n", "time stamps"),
        ("<?xml version='1.0'?>\n<a>b</a>\n", "XML"),
    ],
)
def test_an_unknown_format_is_not_taken_for_lines(columns_of, record, likeness):
    with pytest.raises(ValueError, match=f"looks like .*{likeness}.*format='lines'"):
        columns_of("a.txt", record * 9)
    if "," not in record:
        with pytest.raises(ValueError, match="looks like"):
            columns_of("a.txt", record * 9, columns=["text"])
    assert len(columns_of("a.txt", record * 9, format="lines")["text"]) >= 9


@pytest.mark.parametrize(
    "lines",
    [
        "Q: What did you do next?\nA: We went to the river.\n",
        "RT @ann: the river is high\nUS troops leave the town\nEU leaders meet again today\n",
        "We met at 10:05 by the river\nIt was over by half past\n",
        "<p>The river is high</p>\n",
    ],
)
def test_prose_is_still_a_document_on_each_line(columns_of, lines):
    assert columns_of("a.txt", lines * 9)["text"] == (lines * 9).splitlines()


@pytest.mark.parametrize("name", ["a", "a.txt", "a.csv", "a.ris"])
@pytest.mark.parametrize("start", [b"", b"SQLite format 3\0", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"\0" * 5000])
def test_a_binary_file_is_not_asked_for_its_encoding(columns_of, name, start):
    with pytest.raises(ValueError, match="is not a text file") as error:
        columns_of(name, start + random.Random(0).randbytes(3000))
    assert "encoding" not in str(error.value).rpartition("is not")[2]


def test_a_missing_level_is_not_the_last_level(tmp_path):
    rdata.write_rds(tmp_path / "a.rds", pd.DataFrame({"text": ["a", "b"], "area": pd.Categorical(["North", None])}))
    assert read_documents(tmp_path / "a.rds", Reading(keep=["area"])).kept["area"] == ["North", ""]
