"""The formats, and how a file's name or its opening shows which one it has."""

import re

from polytopic.io.files import File, suffix, text_blocks

GRID_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "stata", "spss", "rdata")  # The user's own columns.
EXPORT_FORMATS = ("ris", "pubmed", "wos", "bibtex", "mbox", "vtt", "srt", "whatsapp")  # The reader builds the text.
ARCHIVE_FORMATS = ("zip", "tar")
TABLE_FORMATS = (*GRID_FORMATS, *EXPORT_FORMATS, "lines", "folder", *ARCHIVE_FORMATS)
COUNT_FORMATS = ("uci", "ldac", "mtx", "npz")

DOCUMENT_ENDINGS = (".pdf", ".docx", ".rtf", ".html", ".htm", ".xhtml", ".eml")
TEXT_ENDINGS = (".txt", ".text", ".md", ".rst")

_ENDINGS = {
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "xlsx": ".xlsx .xlsm .xls .ods",
    "jsonl": ".jsonl .ndjson .json",
    "parquet": ".parquet .pq",
    "stata": ".dta",
    "spss": ".sav .zsav .por",
    "rdata": ".rds .rdata .rda",
    "ris": ".ris",
    "pubmed": ".nbib .medline",
    "wos": ".ciw .isi",
    "bibtex": ".bib .bibtex",
    "mbox": ".mbox .mbx",
    "vtt": ".vtt",
    "srt": ".srt",
    "folder": " ".join(DOCUMENT_ENDINGS),  # One such file is read as a folder that holds nothing else.
    "zip": ".zip",
    "tar": ".tar .tgz .tbz2 .txz .tzst",
    "uci": ".uci",
    "ldac": ".ldac .lda-c",
    "mtx": ".mtx .mm",
    "npz": ".npz",
}
_BY_ENDING = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}

FROM_LINE = r"From (?:[^\n]{0,200} )?\w{3},? +(?:\w{3} +\d\d?|\d\d? \w{3} \d{4}) +\d\d?:\d\d[^\n]*\n[\w-]+:"
_MARKS = {
    "mbox": FROM_LINE.encode(),  # Its messages differ in their encodings.
    "zip": rb"PK\x03\x04",
    "tar": rb"(?s).{257}ustar[\0 ]",
    "parquet": rb"PAR1\x15",
    "stata": rb"<stata_dta>",
    "spss": rb"\$FL[23]@",
    "rdata": rb"RD[XAB][23]\r?\n|X\n\0\0\0[\2\3]",
    "folder": rb"%PDF-\d|\{\\rtf",
}

_HALF_DAY = r"(?:[AaPp]\.?\s?[Mm]\.?|[^\W\d][\w.]{1,11}(?: [^\W\d]{1,8}){0,2})"
_CHAT_CLOCK = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_CHAT_DATE = r"\d{1,4}\u200f?[-/.] ?\d\d?\u200f?[-/.] ?\d{1,4}"
# Messages that were copied from a computer's screen have the clock first.
CHAT_STAMP = (
    rf"[\u200e\u200f]*(?P<bracket>\[)?(?:(?P<early>{_CHAT_CLOCK})(?P<early_half>\s?{_HALF_DAY})?, )?"
    rf"(?P<date>{_CHAT_DATE})(?(early)|(?:\s?[гр])?\.?[,،]?\s(?:klo |kl\.? |à |às )?(?P<before>[^\W\d]{{2}}\s?)?"
    rf"(?P<clock>{_CHAT_CLOCK})(?P<after>\s?(?:{_HALF_DAY}|[صم]))?)(?(bracket)\]| [-–]) "
)
_OPENINGS = {
    "mtx": r"%%MatrixMarket",
    "uci": r"(\d+\s*\n\s*){3}\d+[ \t]+\d+[ \t]+\S",
    "ldac": r"(0\s+)*\d+[ \t]+\d+:[\d.e+]+(\s+\d|\s*$)",
    "jsonl": r'(\[\s*)?\{\s*"',
    "ris": r"(?i)(.*\n){0,20}TY  ?- ?\w.*\n+[A-Z]\w  ?-",
    "pubmed": r"(?i)PMID- *\d+\s*\n",
    "wos": r"(?i)FN .*\n+VR \d|PT [A-Z]\s*\n[A-Z]\w ",
    "bibtex": r"(?i)((?>(%|@comment).*|.{0,40})\n\s*+){0,10}@[a-z]+\s*[{(][^\n,=]*(,\s*[\w -]+)?=\s*[{\"\w]",
    "mbox": FROM_LINE,
    "vtt": r"(?i)WEBVTT\b",
    "srt": r"\d+\s*\n\d+:\d\d:\d\d[,.]\d+ *-->",
    "whatsapp": CHAT_STAMP,
    "tsv": r"([^\n]*\n++){0,5}([^\t\n]+\t[^\n]*\n++){2}",
}


def by_ending(path: File) -> str | None:
    return _BY_ENDING.get(suffix(path))


def by_mark(start: bytes) -> str | None:
    """From the first bytes, for the formats that are not text in one encoding."""
    return next((kind for kind, mark in _MARKS.items() if re.match(mark, start)), None)


def by_opening(opening: str) -> str | None:
    kind = next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, opening)), None)
    return None if kind == "whatsapp" and not _is_chat(opening) else kind


def opening_of(path: File, encoding: str | None) -> str:
    return next(text_blocks(path, encoding), b"")[:100_000].decode(errors="replace").lstrip()


def _is_chat(opening: str) -> bool:
    """A log has such time stamps too, but no sender after most of them."""
    senders = [bool(found["sender"]) for found in re.finditer(rf"(?m)^{CHAT_STAMP}(?P<sender>[^:\n]+: )?", opening)]
    return sum(senders) >= len(senders) / 2
