"""An exported WhatsApp chat as a table, with a row for each message that someone wrote."""

import re

from polytopic._messages.progress import notes
from polytopic.io.files import File, fault, read_text
from polytopic.io.kinds import CHAT_STAMP
from polytopic.io.table import Table, table_of

# A notice may quote a colon, as in `Ann changed the subject to "Plans: May"`, and a name may quote a nickname.
_SENDER = r'(?:[^:\n"“„]|["“„][^:\n"“”]{0,80}["“”]){1,80}?'
_MESSAGE = re.compile(rf"(?m)^\ufeff?{CHAT_STAMP}(?:(?P<sender>{_SENDER}) ?:(?: |$))?")
_DELETED = (
    "this message was deleted|you deleted this message|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|"
    "se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|ce message a été supprimé|"
    "vous avez supprimé ce message|mensagem apagada|es[st]a mensagem foi apagada|você apagou es[st]a mensagem|"
    "questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd|"
    "(?:u hebt|je hebt) dit bericht verwijderd|данное сообщение удалено|вы удалили данное сообщение|"
    "bu mesaj silindi|pesan ini (?:telah )?dihapus"
)
_EDITED = "edited|bearbeitet|editó|editad[oa]|modifié|modificato|bewerkt|изменено|düzenlendi|diedit"
_OMITTED = "omitted|weggelassen|omitid[oa]|ocultad[oa]|omise?|absente?|omess[oa]|weggelaten"
_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])  # Of the writing direction.
# What stands for a picture, a call or a deleted message. In any language, Android puts the first in angle brackets,
# and an iPhone puts a left-to-right mark before each.
_STAND_IN = re.compile(
    r"(?im)\A(?:<[^\W\d][^<>\n]{0,60}>|\u200e.*|missed (?:voice|video) call"
    r"|\S.*\.(?:jpe?g|png|webp|gif|mp[34]|opus|m4a|aac|pdf|docx?|xlsx?|pptx?|txt|vcf|zip) \([^()\d\n]{1,30}\)"
    rf"|(?:{_DELETED})\.?|(?:image|video|audio|sticker|gif|document) omitted|location: https\S+"
    rf"|.* • \u200e.* (?:{_OMITTED}))[ \t]*$"
    rf"|\u200e<[^<>\n]{{1,80}}>|\u200e[^\u200e\n]{{0,12}} (?:{_OMITTED})[ \t]*$"
    rf"|<(?=[^<>\n]{{0,40}}(?:{_EDITED}))[^<>\n]{{1,60}}>[ \t]*$"
)
_HALVES = {
    "AM": r"am|vorm|morgens|vormittags|.*morning|.*mañana|.*manhã|.*madrugada|öö|ص|πμ|上午|凌晨|清晨|早上|午前|오전",
    "PM": r"pm|nachm|abends|(?:nach)?mittags|.*afternoon|.*evening|.*tarde|.*noche|.*noite|ös|م|μμ"
    r"|中午|下午|傍晚|晚上|午後|오후",
}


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
            date = start["date"].translate(_MARKS)
            sender = start["sender"].translate(_MARKS).strip().removeprefix("~").strip()
            records.append({"text": words, "sender": sender, "date": date, "time": f"{date} {_clock(start)}"})
            lines.append(line)
        line += text.count("\n", start.start(), end)
    if skipped := len(starts) - len(records):
        notes.info(f"{path}: {skipped:,} notices, attachments and deleted messages are left out.")
    return table_of(path, records, lines, "each message")


def _clock(stamp: re.Match[str]) -> str:
    words = re.sub(r"\W", "", stamp["before"] or stamp["after"] or stamp["early_half"] or "").lower()
    half = next((half for half, names in _HALVES.items() if re.fullmatch(names, words)), "")
    return f"{re.sub(r'[.]| h ', ':', stamp['clock'] or stamp['early'])} {half}".strip()
