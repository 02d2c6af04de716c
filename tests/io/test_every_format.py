"""The same 60 documents, written as each program exports them."""

import bz2
import gzip
import io
import lzma
import re
import sys
import textwrap
import zipfile
from importlib import import_module

import docx
import pandas as pd
import pyreadstat
import pytest
import rdata

from polytopic.io.corpus import FIRST, Room, read_corpus
from polytopic.io.documents import Reading, as_table

from .archiving import tarred, zipped

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

SUBJECTS = [
    "Le réservoir était déjà très plein, et la rivière débordait près du château après les pluies de février",
    "À l'hôpital, les médecins épuisés réclamaient des équipes supplémentaires pour la période des fêtes",
    "Les élèves de l'école préféraient étudier la géométrie à la bibliothèque, même pendant les récréations",
]
PAPERS = [
    (f"Étude numéro {n}", f"{SUBJECTS[n % 3]}. {SUBJECTS[n % 2]}.", str(2001 + n % 4), ("Ann", "Zoé")[n % 2])
    for n in range(60)
]
FRAME = pd.DataFrame([(f"{t} {a}", y, who) for t, a, y, who in PAPERS], columns=["text", "year", "who"], dtype=object)


def each(form, indent=""):
    """The form filled in for each document: `t`itle, `a`bstract, the same `w`rapped, `y`ear, `who` and `n`umber."""
    return "".join(
        form.format(t=t, a=a, w=f"\n{indent}".join(textwrap.wrap(a, 70)), y=y, who=who, n=n + 1, s=n)
        for n, (t, a, y, who) in enumerate(PAPERS)
    )


NEWS = each(
    "{t}\nThe Daily Paper\nMarch 4, {y} Thursday\n\nCopyright {y} Paper Ltd All Rights Reserved\nSection: NEWS; Pg. 3\n"
    "Length: 40 words\nByline: {who}\nBody\n\n{a}\n\nLoad-Date: March 5, 2020\n\nEnd of Document\n"
)
# For each name, the content and the columns of the time and the group.
TEXTS = {
    "a.csv": (FRAME.to_csv(index=False, lineterminator="\n"), "year", "who"),
    "a.ris": (
        "Provider: A database\n\n"
        + each(
            "{n}.\nTY  - JOUR\nAU  - {who}\nTI  - {t}\nAB  - {w}\nKW  - x\nKW  - y\n"
            "PY  - {y}///\nER  - \n\nLink: a.org/{n}\n\n"
        ),
        "year",
        "author",
    ),
    "ris.txt": (each("TY  - JOUR\nA1  - {who}\nT1  - {t}\nN2  - {a}\nY1  - {y}/03/04/\nER  -\n"), "date", "author"),
    "pubmed.txt": (
        each("\nPMID- {n}\nOWN - NLM\nDP  - {y} Mar-Apr\nTI  - {t}\nAB  - {w}\nFAU - {who}\nMH  - Humans\n", " " * 6),
        "date",
        "author",
    ),
    "savedrecs.txt": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\n"
        + each(
            "PT J\nAU {who}\nTI {t}\nID WATER\nAB {w}\nCR Smith J, 1999\n   Wu K, 2000\nPY {y}\nUT WOS:{n}\nER\n\n",
            "   ",
        )
        + "EF",
        "year",
        "author",
    ),
    "tabs.txt": (
        "PT\tAU\tTI\tID\tAB\tPY\tUT\n" + each("J\t{who}\t{t}\tWATER\t{a}\t{y}\tWOS:{n}\t\n"),
        "year",
        "author",
    ),
    "scopus.csv": (
        "Authors,Title,Year,Source title,Abstract,References,EID\n"
        + each('"{who}","{t}",{y},"Water","{a}","' + "Smith J., On water, (1999); " * 45 + '",2-s2.0-{n}\n'),
        "year",
        "author",
    ),
    "a.bib": (
        each(
            "@ARTICLE{{key{n},\n  Author = {{{who}}},\n  title = {{{{{t}}}}},\n"
            "  abstract = {{{w}}},\n  year = {y}\n}}\n"
        )
        .replace("ré", r"r{\'e}")
        .replace("ô", r"\^{o}"),
        "year",
        "author",
    ),
    "a.mbox": (
        each(
            "From a@example.org Thu Mar  4 10:00:00 {y}\nFrom: {who} <a@example.org>\nSubject: Re: plans\n"
            "Date: 4 Mar {y} 10:00:00 +0100\n\n"
            "{t}\n{w}\n\nOn 3 March, Bob wrote:\n> old\n> words\n\n-- \nThe Office\n\n"
        ),
        "year",
        "sender",
    ),
    "a.vtt": (
        "WEBVTT\n\nNOTE by a machine\n\n" + each("cue-{n}\n00:{s:02}.000 --> 00:{s:02}.900\n<v {who}>{t}\n{w}</v>\n\n"),
        None,
        "speaker",
    ),
    "a.srt": (each("{n}\n00:00:{s:02},000 --> 00:00:{s:02},900\n{who}: <i>{t}</i>\n{w}\n\n"), None, "speaker"),
    "chat.txt": (
        "13/01/2001, 10:00 - Messages and calls are end-to-end encrypted.\n"
        + each("13/01/{y}, 10:05 - {who}: {t}\n{a}\n13/01/{y}, 10:06 - {who}: <Media omitted>\n"),
        "time",
        "sender",
    ),
    "news.txt": (NEWS, "year", "byline"),
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda text: re.sub(r"(?<!\t)\n", "  \n", text).encode(),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}


def check(source, time, group, room=FIRST, **reading):
    with read_corpus(source, Reading(time=time, group=group, **reading), room, 1) as corpus:
        batch = corpus.take(pd.RangeIndex(corpus.size).to_numpy())
    assert [text.split() for text in batch.texts] == [text.split() for text in FRAME.text]
    assert list(batch.groups) == list(FRAME.who)
    assert time is None or all(year in cell for year, cell in zip(FRAME.year, batch.times, strict=True))
    assert len(set(batch.ids)) in (0, 60)
    return batch


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", TEXTS)
def test_an_export_in_any_encoding_gives_its_documents_and_fields(tmp_path, name, saved):
    content, time, group = TEXTS[name]
    saved = "plain" if saved == "padded" and name.endswith(".csv") else saved  # There the spaces are part of a cell.
    (path := tmp_path / (name if saved == "plain" else name.upper())).write_bytes(SAVED[saved](content))
    check(path, time, group)


@pytest.mark.filterwarnings("ignore:.*README")
@pytest.mark.parametrize("place", ["folder", "a.zip", "lone.zip", "no ending", "packed", "on disk"])
@pytest.mark.parametrize("name", TEXTS)
def test_an_export_is_found_wherever_it_is(tmp_path, name, place):
    content, time, group = TEXTS[name]
    files, path = {f"data/{name}": content, "data/README.md": "What these are."}, tmp_path / place
    if place == "folder":
        zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(path)
    elif place.endswith(".zip"):
        path.write_bytes(zipped(files if place == "a.zip" else {name: content}))
    elif place == "no ending":
        path.write_bytes(content.encode())
    else:
        (path := tmp_path / f"{name}.zst").write_bytes(zstd.compress(content.encode()))
    check(path, time, group, Room(0, 2000, 2000) if place == "on disk" else FIRST)


@pytest.mark.parametrize("name", ["a.ris", "pubmed.txt", "a.bib", "a.mbox"])
def test_an_export_in_several_files_is_one_input(tmp_path, name):
    content, time, group = TEXTS[name]
    middle = content.index(
        {"a.ris": "31.\n", "pubmed.txt": "PMID- 31", "a.bib": "@ARTICLE{key31"}.get(name, "From a"), 100
    )
    paths = [tmp_path / f"{number}{name}" for number in (1, 2)]
    for path, part in zip(paths, (content[:middle], content[middle:]), strict=True):
        path.write_bytes(part.encode())
    check(paths, time, group)
    check(tmp_path, time, group)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_compressed_json_lines(tmp_path, pack):
    content = pack(FRAME.to_json(orient="records", lines=True).encode())
    (path := tmp_path / "a.jsonl.zst").write_bytes(content)
    check(path, "year", "who")
    path.write_bytes(content[:-20])
    with pytest.raises(ValueError, match="cut off"):
        check(path, "year", "who")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.TGZ", "a.tar.zst", "download"])
def test_an_archive_of_texts_reads_like_its_folder(tmp_path, name):
    files = {f"letters/{n:02}-{row.year}.txt": row.text for n, row in FRAME.iterrows()}
    about = FRAME.assign(file=[name.removeprefix("letters/") for name in files])[["file", "who"]]
    files |= {"__MACOSX/letters/._00-2001.txt": "\0", "letters/.DS_Store": "\0"}
    pack = zstd.compress if name.endswith("zst") else bytes if name == "a.tar" else gzip.compress
    (tmp_path / name).write_bytes(zipped(files) if name == "a.zip" else pack(tarred(files)))
    assert list(check(tmp_path / name, "year", "who", metadata=about).ids) == list(about.file)


@pytest.mark.filterwarnings("ignore:.*README")
@pytest.mark.parametrize(("ending", "separator"), [(".txt", "\t"), (".txt", ","), (".csv", ";")])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_table_exported_in_batches_is_one_table(tmp_path, ending, separator, is_zipped):
    parts = {f"part{5 * n}{ending}": FRAME[15 * n : 15 * n + 15].to_csv(index=False, sep=separator) for n in range(4)}
    (path := tmp_path / "a.zip").write_bytes(zipped(parts | {"README.txt": "Four batches."}))
    if not is_zipped:
        zipfile.ZipFile(path).extractall(path := tmp_path / "batches")
    check(path, "year", "who")
    assert len(as_table(path, Reading(), [])) == 60


@pytest.mark.parametrize("name", ["a.dta", "a.sav", "a.zsav", "a.rds", "a.RData"])
def test_a_statistics_file_gives_its_labels(tmp_path, name):
    path, labels = tmp_path / name, {"variable_value_labels": {"who": {1: "Ann", 2: "Zoé"}}}
    coded = FRAME.assign(who=[1, 2] * 30, year=FRAME.year.astype(float))
    factors = coded.assign(who=FRAME.who.astype("category"))
    if name == "a.dta":
        pyreadstat.write_dta(coded, path, **labels)
    elif name.endswith("sav"):
        pyreadstat.write_sav(coded, path, compress=name == "a.zsav", **labels)
    elif name == "a.rds":
        rdata.write_rds(path, factors)
    else:
        rdata.write_rda(path, {"other": coded[["year"]], "survey": factors}, compression="xz")
    check(path, "year", "who")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(ValueError, match="cut off"):
        check(path, "year", "who")


@pytest.mark.parametrize("name", ["a.docx", "a.RTF", "a.doc"])
@pytest.mark.parametrize("bare", [False, True])
def test_a_download_of_news_gives_its_articles(tmp_path, name, bare):
    text = each("{t}\nByline: {who}\n{a}\nLoad-Date: March 5, {y}\nEnd of Document\n") if bare else NEWS
    if name == "a.docx":
        document = docx.Document()
        for line in text.splitlines():
            document.add_paragraph(line.replace(": ", ":\xa0"))
        document.save(tmp_path / name)
    else:
        escaped = "".join(c if c.isascii() else f"\\'{ord(c):x}" for c in text).replace("\n", "\\par\n")
        (tmp_path / name).write_text("{\\rtf1\\ansi\\ansicpg1252 " + escaped + "}")
    assert set(check(tmp_path / name, "year", "byline", keep=["load-date"]).kept) == {"load-date"}
