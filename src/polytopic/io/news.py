"""The articles in a download from Nexis or Factiva, with the lines about each as its fields."""

import re

_NEXIS_END = r"end of document|ende des dokuments|fin du document|fin del documento"
_NEXIS_START = r"(?:do[ck]ument )?\d+ (?:of|von|de) \d+(?: do[ck]ument[se]?)?"
_FACTIVA_END = r"(?:do[ck]umento?) (?=[a-z]*\d)[a-z\d]{20,30}"
_BOUNDARY = re.compile(
    rf"(?im)^[^\S\n]*(?:{_NEXIS_END}|(?=.*ument)(?P<start>{_NEXIS_START})|(?P<factiva>{_FACTIVA_END}))[^\S\n]*$"
)
_LABELS = (
    "byline|section|length|dateline|highlight|headline|load-date|language|publication-type|journal code|journal-code|"
    "document-type|subject|industry|geographic|organization|company|ticker|person|country|state|city|graphic|url|"
    "edition|distribution|source|publication|date|copyright|correction-date|rubrik|länge|rubrique|longueur"
)
_FIELD = re.compile(rf"(?i)({_LABELS})\s?:\s*(.*)")
_ANY_FIELD = re.compile(r"([^\W\d][\w -]{1,24}):\s+(.*)")
_SIGN = re.compile(r"(?im)^[^\S\n]*(?:(?:load-date|byline):|(?:length:\s*)?[\d,.]+ (?:words|wörter|mots)\s*$)")
_WORD_COUNT = re.compile(r"(?i)[\d,.]+ (?:words|wörter|mots|palabras)")
_COPYRIGHT = re.compile(r"(?i)copyright\b|©|\(c\)|all rights reserved")
_DATE = re.compile(
    r"(?:[^\W\d]+,? )??((?:\d\d?(?:\.|er|º|st|nd|rd|th)? (?:de )?)?"
    r"[^\W\d]{3,}\.? (?:\d\d?, |de )?\d{4}|\d{4}-\d\d-\d\d)\b.{0,30}"
)
_HEAD_LINES, _HEAD_WORDS = 15, 20


def is_news(text: str) -> bool:
    return "ument" in text.lower() and bool(_BOUNDARY.search(text := text.replace("\r", "\n")) and _SIGN.search(text))


def articles_in(text: str) -> list[dict[str, str]]:
    text, articles, start = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "), [], 0
    first = (boundaries := list(_BOUNDARY.finditer(text)))[0]
    for boundary in [*boundaries, None]:
        lines = list(filter(None, map(str.strip, text[start : boundary.start() if boundary else None].splitlines())))
        is_cover, is_summary = first["start"] and not start, first["factiva"] and not boundary
        if lines and not (is_cover or is_summary):
            articles.append(_factiva(lines) if first["factiva"] else _nexis(lines, bool(first["start"])))
        start = boundary.end() if boundary else start
    return articles


def _nexis(lines: list[str], is_numbered: bool = False) -> dict[str, str]:
    """The headline, publication and date have no labels. Fields stand above `Body` and below `Classification`.

    Older downloads number their articles, and have the headline below the date.
    """
    plain = [line.lower().rstrip(":") for line in lines]
    end = len(lines) - plain[::-1].index("classification") - 1 if "classification" in plain else _tail_start(lines)
    start = plain.index("body") if "body" in plain[:end] else _head_end(lines[:end])
    head, body = lines[:start], lines[start + ("body" in plain[:end]) : end]
    if any(line.startswith("job number") for line in plain[:start]):  # A cover page lists all the articles.
        head = head[max((place - 2 for place, line in enumerate(head) if _DATE.fullmatch(line)), default=0) :]
    fields, above, below = {}, list[str](), list[str]()
    for place, line in enumerate(head):
        if not (place or is_numbered or _SIGN.match(line) or line.lower().startswith("headline:")):
            above.append(line)  # A headline may look like anything.
        elif found := _FIELD.fullmatch(line) or _ANY_FIELD.fullmatch(line):
            fields[found[1].lower()] = found[2]
        elif _COPYRIGHT.match(line):
            fields["copyright"] = line
        elif (day := _DATE.fullmatch(line)) and "date" not in fields:
            fields["date"] = day[1]
        else:
            (below if "date" in fields else above).append(line)
    name = "classification"
    for line in lines[end:]:
        found = _FIELD.fullmatch(line) or _ANY_FIELD.fullmatch(line)
        name = found[1].lower() if found else "copyright" if _COPYRIGHT.match(line) else name
        fields[name] = f"{fields.get(name, '')} {found[2] if found else line}".strip()
    fields.pop("classification", None)
    if is_numbered:
        headline, publication = [line for line in below if not line.lower().endswith("edition")], above
    else:
        headline, publication = above[:-1] or above, above[1:][-1:]
        fields |= {"edition": " ".join(below)} if below else {}
    fields = {"headline": " ".join(headline), "publication": " ".join(publication)} | fields
    return _article(fields, [line for line in body if line != "Graphic"])


def _head_end(lines: list[str]) -> int:
    """Without a line `Body`, the head ends with the last field above the first paragraph of prose."""
    end, has_field = int(len(lines) > 1 and len(lines[0].split()) <= _HEAD_WORDS), False
    for place, line in enumerate(lines[:_HEAD_LINES]):
        is_short = len(line.split()) <= _HEAD_WORDS
        if _is_field(line) if place else _SIGN.match(line):
            end, has_field = place + 1, True
        elif is_short and (_COPYRIGHT.match(line) or _DATE.fullmatch(line)):
            end = place + 1
        elif has_field or (place and not is_short):
            break
    return end


def _tail_start(lines: list[str]) -> int:
    """The last run of fields. Older downloads start theirs with the load date, and may wrap them."""
    loaded = [place for place, line in enumerate(lines) if line.startswith("LOAD-DATE:") and place >= _head_end(lines)]
    start = loaded[0] if loaded else len(lines)
    while start > 1 and (_is_field(line := lines[start - 1]) or re.match(r"Copyright \d{4}|©", line)):
        start -= 1
    return start


def _is_field(line: str) -> bool:
    """A label that is not a known one counts before a few words that are no sentence."""
    found = _ANY_FIELD.fullmatch(line)
    return bool(_FIELD.fullmatch(line) or (found and len(found[2].split()) <= 4 and found[2][-1].isalnum()))


def _factiva(lines: list[str]) -> dict[str, str]:
    """No line has a label: the section, headline and byline come before the length, and the copyright ends the head."""
    length = next((place for place, line in enumerate(lines[:_HEAD_LINES]) if _WORD_COUNT.fullmatch(line)), None)
    if not length:
        return _nexis(lines)
    above, below = lines[:length], lines[length + 1 :]
    end = next((place for place, line in enumerate(below[:_HEAD_LINES]) if _COPYRIGHT.search(line)), 1)
    headline = max((line for line in above if not line.startswith("By ")), key=len, default="")
    source = next((line for line in below[1 : end + 1] if not re.match(r"\d\d?:\d\d", line)), "")
    fields = {"headline": headline, "length": lines[length], "date": "".join(below[:1]), "publication": source}
    place = above.index(headline) if headline else -1
    fields |= {"section": " ".join(above[: max(place, 0)]), "byline": " ".join(above[place + 1 :])}
    return _article(fields, below[end + 1 :])


def _article(fields: dict[str, str], paragraphs: list[str]) -> dict[str, str]:
    title, body = fields.pop("headline", ""), "\n".join(paragraphs)
    day = fields.get("date") or fields.get("load-date", "")
    year = "".join(re.findall(r"\b\d{4}\b", day)[:1])
    author = re.sub(r"(?i)^by\s+", "", fields.get("byline", ""))
    found = {"text": f"{title}\n\n{body}".strip(), "title": title, "body": body, "author": author}
    others = {name: value for name, value in fields.items() if name not in (*found, "id")}
    return found | others | {"date": day, "year": year}
