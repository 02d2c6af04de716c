"""A WebVTT or SRT transcript as a table, with a row for what each speaker says in each cue."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from polytopic.io.files import File, fault, read_text
from polytopic.io.table import Table, table_of

_TIMING = re.compile(r"\s*(?:\d+:)?\d\d?:\d\d?[.,]\d+\s*-->\s*(?:\d+:)?\d\d?:\d\d?[.,]\d+")
_VOICE = re.compile(r"(?i)<v(?:\.[^\s>]*)?\s+([^>]*)>")
_NAME = re.compile(
    r"(?P<turn>>> ?|- ?)?(?![^:：]{9,}：)"  # In a script without spaces, anything longer is a clause.
    r"(?P<name>\[[^\]]{1,40}\]|[^\W\d][^:：\[\]!?]{0,79}|\+?\d[\d*]{6,14})(?::\s+|：)"
)
# Pronunciations, tags, SubStation's codes, and sounds such as [Music].
_UNSPOKEN = re.compile(r"(?i)<rt>.*?</rt>|</?[a-z\d][^<>\n]*>|\{\\[^}]*\}|\[[^\]]*\](?!:)")


def subtitle_table(path: File, encoding: str | None) -> Table:
    import webvtt

    text = read_text(path, encoding)
    lines, blocks = _cue_blocks(text, path)
    # SRT differs in little but its decimal comma, and the library's parser for WebVTT is the more lenient.
    try:
        cues = webvtt.from_string("\n\n".join(["WEBVTT", *blocks])).captions
    except webvtt.errors.MalformedCaptionError as error:
        raise ValueError(f"{path} has a cue with an impossible time ({error}).") from error
    if len(cues) != len(blocks):
        raise ValueError(f"{path} has {len(blocks) - len(cues)} cue(s) with an impossible time.")
    is_rolling = bool(re.search(r"<[\d:.]+><c>", text))  # Automatic captions show each line again in the next cue.
    records, numbers, shown = [], [], list[str]()
    for line, cue in zip(lines, cues, strict=True):
        parts = ["", *_VOICE.split(cue.raw_text)]
        for speaker, words in zip(parts[::2], parts[1::2], strict=True):
            said = list(filter(None, map(str.strip, html.unescape(_UNSPOKEN.sub("", words)).split("\n"))))
            new, shown = [one for one in said if not (is_rolling and one in shown)], said
            if new:
                speaker = html.unescape(speaker).strip()
                records.append({"text": "\n".join(new), "speaker": speaker, "start": cue.start, "end": cue.end})
                numbers.append(line)
    turns = list(_turns(records))
    return table_of(
        path, [turn for _, turn in turns], [numbers[place] for place, _ in turns], "the spoken words of each cue"
    )


def _cue_blocks(text: str, path: File) -> tuple[list[int], list[str]]:
    """Each cue's line, and its timing with its text. The library would drop whatever else it finds in silence."""
    rows = [row.strip("\ufeff \t") for row in text.split("\n")] + [""]
    lines, blocks, is_aside = [], list[list[str]](), True
    for place, row in enumerate(rows[:-1]):
        opens, precedes = not rows[place - 1], "-->" in rows[place + 1]
        follows_id = not rows[place - 2] and "-->" not in rows[place - 1]
        if timing := _TIMING.match(row):
            lines.append(place + 1)
            blocks.append([timing[0].replace(",", ".")])
            is_aside = False
        elif re.match(r"[\d:.,]+\s*(--?>|-+$)|\d\d:\d\d:?[\d:.,]*$", row) and (opens or follows_id):
            raise fault(path, place + 1, "the cue's times are wrong, or the file is cut off")
        elif opens and re.match(r"(?:NOTE|STYLE|REGION|(?i:WEBVTT))(?:\s|$)", row):
            is_aside = True
        elif row and not is_aside and not (precedes and (opens or row.isdecimal())):  # The last would be a cue's id.
            blocks[-1].append(row.replace("-->", "--&gt;"))
    if not blocks and not re.match(r"(?i)\s*WEBVTT", text):
        raise ValueError(f"{path} has no cues, which start with times such as 00:00:01,000 --> 00:00:04,000.")
    return lines, list(map("\n".join, blocks))


def _turns(records: list[dict[str, str]]) -> Iterator[tuple[int, dict[str, str]]]:
    """What each speaker says in each record, with that record's place."""
    if any(record["speaker"] for record in records):
        yield from enumerate(records)
        return
    names, speaker = _names([record["text"] for record in records]), ""
    for place, record in enumerate(records):
        said: dict[str, list[str]] = {}
        for line in record["text"].split("\n"):
            if (found := _NAME.match(line)) and found["name"] in names:
                speaker, line = found["name"].strip("[] "), line[found.end() :]
            said.setdefault(speaker, []).append(line)
        yield from ((place, record | {"speaker": name, "text": "\n".join(lines)}) for name, lines in said.items())


def _names(texts: list[str]) -> set[str]:
    """Zoom and most SRT files write `Name: words`. It is a name if most cues have one, or if it keeps coming back.

    Within a cue, only capitals or a dash show a new speaker. A long name, as with a job title, has many capitals.
    """
    found = ((row, _NAME.match(line)) for text in texts for row, line in enumerate(text.split("\n")))
    uses = Counter(one["name"] for row, one in found if one and (not row or one["turn"] or one["name"].isupper()))
    is_usual = uses.total() > len(texts) / 2
    return {
        name
        for name, count in uses.items()
        if len(words := name.split()) <= 6 or sum(map(str.islower, words)) < len(words) / 2
        if is_usual or count > 2 or name.isupper()
    }
