"""An exported WhatsApp chat as a table, with a row for each message that someone wrote."""

import re

from polytopic._messages.progress import notes
from polytopic.io.files import File, fault, read_text
from polytopic.io.kinds import CHAT_STAMP
from polytopic.io.table import Table, table_of

_MESSAGE = re.compile(rf"(?m)^\ufeff?{CHAT_STAMP}(?:(?P<sender>[^:\n\"“]{{1,80}}?) ?:(?: |$))?")
_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])  # Of the writing direction.
# What stands for a picture, a call or a deleted message. In any language, Android puts the first in angle brackets,
# and an iPhone puts a left-to-right mark before each.
_STAND_IN = re.compile(
    r"(?im)\A(?:<[^<>\n]{1,60}>|\u200e.*|missed (?:voice|video) call"
    r"|\S.*\.(?:jpe?g|png|webp|gif|mp[34]|opus|m4a|aac|pdf|docx?|xlsx?|pptx?|txt|vcf|zip) \([^()\n]{1,30}\)"
    r"|this message was deleted\.?|you deleted this message\.?|(?:image|video|audio|sticker|gif|document) omitted"
    r"|location: https\S+)[ \t]*$"
    r"|\u200e<[^<>\n]{1,80}>|\u200e[^\u200e\n]{0,12} omitted[ \t]*$|<this message was edited>"
)
_HALVES = {"am": "AM", "pm": "PM", "vorm": "AM", "nachm": "PM", "上午": "AM", "下午": "PM", "晚上": "PM"}
_HALVES |= {"午前": "AM", "午後": "PM", "오전": "AM", "오후": "PM"}


def chat_table(path: File, encoding: str | None) -> Table:
    """The `date` is as the phone wrote it, so that the whole column can settle the order of day and month."""
    text = read_text(path, encoding)
    starts = list(_MESSAGE.finditer(text))
    if not starts or text[: starts[0].start()].strip():
        raise fault(path, 1, "expected a message, such as `13/01/2021, 10:05 - Name: text`")
    records, lines, line = [], [], 1 + text.count("\n", 0, starts[0].start())
    for start, end in zip(starts, [*(one.start() for one in starts[1:]), len(text)], strict=True):
        words = _STAND_IN.sub("", text[start.end() : end]).translate(_MARKS).strip()
        if words and start["sender"]:
            half = _HALVES.get(re.sub(r"\W", "", start["before"] or start["after"] or "").lower(), "")
            time = f"{start['date']} {start['clock'].replace('.', ':')} {half}".strip()
            sender = start["sender"].translate(_MARKS).strip().removeprefix("~").strip()
            records.append({"text": words, "sender": sender, "date": start["date"], "time": time})
            lines.append(line)
        line += text.count("\n", start.start(), end)
    if skipped := len(starts) - len(records):
        notes.info(f"{path}: {skipped:,} notices, attachments and deleted messages are left out.")
    return table_of(path, records, lines, "each message")
