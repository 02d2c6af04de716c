"""A message's own words, without the messages that it quotes and without its signature.

mail-parser-reply knows how mail programs head an earlier message in 13 languages. Its own split is not used, since that
drops answers between quotations, and all that follows a list item or a line that starts with "Thanks,".
"""

import re
from functools import cache

_QUOTATION = re.compile(r"(?m)^>(?![\d=]).*(?:\n+>.*)*")  # Not `>50% agree`.
_WROTE = r"wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|napisał|napsal|kirjoitti|писал|пишет|写道"
_ATTRIBUTION = re.compile(
    rf"(?m)(?:^(?:On|Am|Le|El|Em|Il|Op|Den) (?=.*\d).{{0,200}}(?<![.!?])\n|^.{{0,200}}\d:\d\d.{{0,200}}<\n)?"
    rf"^(?:(?=.*(?:{_WROTE}|\d:\d\d|@)).{{0,300}}[:：])[ \t]*\s*\Z"
)
FORWARDED = (
    "forwarded message|weitergeleitete[n]? nachricht|message (?:transféré|réexpédié)|mensaje reenviado|"
    "mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht|(?:пересылаемое|перенаправленное) сообщение"
)
_FORWARDED = re.compile(
    rf"(?im)^(?:> ?)?(?:-{{2,}} ?(?:{FORWARDED}|forwarded by)\b.*"
    rf"|(?:begin|anfang der|début du|inicio del|início da|inizio) (?:{FORWARDED})\s?:)[ \t]*$"
)
# Outlook's sender, date, recipient and subject, in more languages than the library has.
_OUTLOOK = re.compile(
    r"\*?(?:De|От|От кого|Від|Lähettäjä|Kimden|Fra|Från|Od|Feladó|De la|Από|Dari|Từ|מאת|من|寄件者|보낸 사람)\s?[:：].*"
    r"(?=(?:\n.*){0,3}\d\d[:.]\d\d)(?:\n[^:：\n]{1,20}[:：].*){3}"
)
_PHONES = (
    r"(?:Sent from my|Get Outlook for|Von meinem(?=.* gesendet)|Envoyé de(?:puis)? mon|Enviado (?:desde mi|do meu)"
    r"|Inviato da(?=l mio| iP)|Verstuurd vanaf mijn|Skickat från min|Sendt fra min|Отправлено с(?= iP))"
)
_PGP = re.compile(
    r"(?ms)^-----BEGIN PGP (?:SIGNED MESSAGE-----\n(?:Hash: [^\n]*\n)*"
    r"|SIGNATURE-----\n(?:[^-\n][^\n]*\n|\n)*+-----END PGP SIGNATURE-----)"
)
_HEADERS = re.compile(r"\s*(?:[-_]{3,}.*\n\s*)?(?:[* ]*[\w -]{1,20}[:：].*\n(?:[ \t]+\S.*\n)*){0,8}")
# Programs that drop the space after the two dashes leave them looking like a rule, so those count only near the end.
_SIGNATURE = re.compile(
    rf"(?ms)^(?:- )?--[ \t\xa0]+$.*|^--$(?=(?:\n[^\n]{{0,100}}){{0,10}}\Z).*|^(?-s:{_PHONES})[^\n.]{{1,60}}\s*\Z"
)
_LAST_RULE = re.compile(r"(?m)^(?:_{3,}+|-{3,}+[^-\n]{0,40}-{3,}+)\s*\Z")
_LONGEST_LINE = 300


def own_words(text: str, is_forward: bool = False) -> str:
    """What someone forwards is part of their message, though its headers are not."""
    parts, text = [], _PGP.sub("", text)
    while text:
        mark = _FORWARDED.search(text)
        mark = mark if mark and (is_forward or not mark[0].startswith(">")) else None
        own, text = (text[: mark.start()], text[mark.end() :]) if mark else (text, "")
        lines = _without_quotations(own).split("\n")
        start = next((place for place in range(len(lines)) if _heads_a_message(lines, place)), len(lines))
        if start < len(lines):
            text = "\n".join([*lines[start:], text]) if is_forward else ""
        own = _LAST_RULE.sub("", "\n".join(lines[:start]).rstrip("\n"))
        parts.append(_SIGNATURE.sub("", own.rstrip("\n")).strip())
        if text.lstrip().startswith(">"):
            text = re.sub(r"(?m)^> ?", "", text)
        text, is_forward = _HEADERS.sub("", text + "\n", count=1).strip(), False
    return "\n\n".join(filter(None, parts))


def _without_quotations(text: str) -> str:
    """Nor the line that says whose they are."""
    *above, last = _QUOTATION.split(text)
    kept = [piece[:-600] + _ATTRIBUTION.sub("", piece[-600:]) for piece in above]
    return re.sub(r"\n{3,}", "\n\n", "".join([*kept, last]))


def _heads_a_message(lines: list[str], place: int) -> bool:
    """Two lines such as `Date:` and `Subject:` may be the writer's own, and so may `On Monday she wrote:`."""
    line = lines[place].strip()
    if len(line) > _LONGEST_LINE or not re.search(r"[:：]|^--", line):
        return False
    window = "\n".join(one.strip()[:_LONGEST_LINE] for one in lines[place : place + 8])
    if _OUTLOOK.match(window):
        return True
    if not (found := _heading().match(window)):
        return False
    heading = found[0].strip()
    if "\n" not in heading and heading.endswith((":", "：", "-")):
        return heading.endswith("-") or bool(re.search(r"\d", heading))
    return len(re.findall(r"(?m)^[^:\n]{1,20}:", heading)) > 2 or (heading.count("\n") > 0 and "@" in line)


@cache
def _heading() -> re.Pattern[str]:
    from mailparser_reply import EmailMessage
    from mailparser_reply.constants import MAIL_LANGUAGES

    return EmailMessage("", [code for code in MAIL_LANGUAGES if len(code) == 2]).HEADER_REGEX
