"""UTF-8 that a program once read in an older encoding, and saved again: `hÃ´pital` for `hôpital`."""

import re

_LATER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸˇ˘˛˝\ufffd]"  # A character's later bytes, as Windows shows them.
_CYRILLIC = "[°-»ЂЃ‚ѓ„…†‡€‰Љ‹ЊЌЋЏѕєёїјЅ]"
# The first characters of a garbled one, and what follows them. A pair that ordinary text has too must come twice.
_SIGNS = {
    "ÂÄÅÈĂĹ": _LATER,
    "Ã": f"{_LATER}|(?<![A-Z]Ã) ",
    "É": "™",
    "ÎÏÐÑÕ×ØÙĐŃ": f"{_LATER}[Î-ÛĐŃ]{_LATER}",
    "â": f"€|{_LATER}{{2}}",
    "áïð": f"[»º¬¼¿Ÿƒ\x9f]{_LATER}",
    "àãäåæçèéêëìí": f"{_LATER}{{2}}[à-í]{_LATER}",
    "РС": f"{_CYRILLIC}[РС]{_CYRILLIC}",  # Windows-1251
    "Гв": "[©¤¶¨¡јЂ]",
    "√‚": "[©®™†°¢§•ß≠±≥¥∂∫ªºüÄ]",  # Mac Roman
    "├": "[⌐ñ╢╝¿í│▒┤º]",  # DOS
}
_PATTERNS = {first: re.compile(f"{first}(?:{rest})") for firsts, rest in _SIGNS.items() for first in firsts}


def mended(text: str) -> str:
    """ftfy decides whether a text is garbled, and changes nothing else. It is slow, so it sees only suspect texts."""
    if text.isascii() or not any(_PATTERNS[first].search(text) for first in filter(text.__contains__, _PATTERNS)):
        return text
    import ftfy

    return ftfy.fix_encoding(text)
