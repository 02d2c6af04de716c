"""Recognise a text file that is in some format that is not read, and whose lines are therefore not documents."""

import re
from collections import defaultdict
from statistics import median

_AS_REFERENCES = "Export the records as RIS, BibTeX or CSV"
_SIGNS = (
    (r"\A<\?xml|\A<([\w:]+)[^<>\n]*>\s*<[\w:]+[^<>\n]*>\s*<", "XML or HTML", "Convert it to CSV, or name it .html"),
    (r"\AScopus\s+EXPORT DATE", "the plain text export of Scopus", _AS_REFERENCES),
    (r"(?s)\A1[.:] .*\sPMID: \d+", "PubMed's summaries or abstracts", "Save them in the format named PubMed"),
    (r"(?m)^%0 \w.*\n%\w ", "EndNote's tagged records", _AS_REFERENCES),
    (r"\A\[Script Info\]", "SubStation subtitles", "Convert them to SRT or WebVTT"),
)
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
_DAY = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|[A-Z][a-z]{2} +\d\d?(?:,? \d{4})?)"
_STAMPED = re.compile(
    rf"\W{{0,2}}{_DAY}[,T ]+\d\d?[:.]\d\d|\d\d?:\d\d:\d\d|\d\d:\d\d\b|[^\[(]{{0,40}}[\[(]{_CLOCK}(?: ?[AP]M)?[\])]"
    rf"|\[[^\]]{{1,40}}\] \[(?:\w\w )?{_CLOCK}(?: ?[AP]M)?\]"
    r"|\{\d+\}\{\d+\}"
)
_ONLY_A_STAMP = re.compile(rf"(?:\S+\s+){{0,3}}\W?{_CLOCK}(?:[\s,>-]+{_CLOCK})?(?: ?[AP]M)?\W{{0,2}}")
_TAGGED = re.compile(
    r"(?P<tag>[%=#.\\][\w*@!]{1,3}(?=\s|$)|[A-Z][A-Z\d]{1,3} *-(?= |$)|[A-Z][A-Z\d](?= )"
    r"|<\w+>|\w[\w /;=.-]{0,30}?\s?[:=])(?P<value>.*)"
)
_SHORT_FIELD = 3  # Words.


def likeness(opening: str) -> tuple[str, str] | None:
    """What the text looks like and what to do with it, unless it may well be prose."""
    for sign, what, advice in _SIGNS:
        if re.search(sign, opening):
            return what, advice
    lines = [line.rstrip() for line in opening.splitlines()[:1000] if line.strip()]
    if len(lines) < 4:
        return None
    stamped, stamps = (sum(map(bool, map(test, lines))) for test in (_STAMPED.match, _ONLY_A_STAMP.fullmatch))
    if stamped > len(lines) / 2 or stamps > max(2, len(lines) / 5):
        return "a transcript, chat or log with time stamps", "Convert it to WebVTT, SRT or a table"
    if tags := _recurring_tags([line for line in lines if not line[0].isspace()] or list(map(str.strip, lines))):
        return f"records with tagged fields ({', '.join(map(repr, tags[:3]))})", _AS_REFERENCES
    return None


def _recurring_tags(lines: list[str]) -> list[str]:
    """Records have some short field, such as a year, which tells them from a dialogue or from labelled texts."""
    fields = defaultdict(list)
    for field in filter(None, map(_TAGGED.match, lines)):
        fields[field["tag"]].append(len(field["value"].split()))
    lengths = {tag: words for tag, words in fields.items() if len(words) > 1}
    has_short = any(median(words) <= _SHORT_FIELD for words in lengths.values())
    is_tagged = len(lengths) > 1 and has_short and sum(map(len, lengths.values())) > len(lines) / 3
    return list(lengths) if is_tagged else []
