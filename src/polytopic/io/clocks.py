"""Take the time of day out of a date. It stays on its own clock, since converting time zones would move documents
between periods."""

import numpy as np
import polars as pl

# A zone's short name mostly ends in T, but is not Oct or Sept.
_ZONE = (
    r"\s*(?:(?:z|utc|etc/gmt|mes?z|msk|wib|[a-z]{0,2}[abd-oq-z]t|[cp]t|(?:[a-z]+ ){1,3}time|[a-z]{4,}/[a-z_/-]+)\b)?"
)
_AT = r"(?:at|a las?|às|alle|om|klo?\.?)"
_CLOCK = (
    rf"(?i)(?:^|t|,?\s+(?:{_AT}\s+)?)"
    r"(\d{1,2})(?::(\d\d)?|h(\d\d)?\b)(?::\d\d?(?:[.,:]\d+)?)?\s*([ap]\.? ?m\b\.?)?"
    rf"{_ZONE}\s*(?:[-+−]\d\d?:?(?:\d\d)?{_ZONE})?\s*(?:\([a-z].*\)|\[.*\])?"
)
# Only beside a whole date is 10.15.20 a time of day.
_DAY = r"(?:\d+[-/.]+ ?\d+[-/.]+ ?\d+|\d+[^\d:]*\pL{3}[^\d:]*\d+|\pL{3}[^\d:]*\d+[^\d:]+\d+)"
_DOTTED = r"([012]?\d)\.([0-5]\d)(?:\.[0-5]\d(?:[.,]\d+)?)?"
_RESPELLINGS = (
    (r"(\d{4}):(\d\d:\d\d:\d\d)", "$1 $2"),  # As web servers and SAS write it.
    (r"(\d\d?)[時时点시] ?(\d\d?)[分분](?: ?\d\d?[秒초])?", " $1:$2"),
    (r"(^|\s)(\d\d?):(\d)\b", "$1$2:0$3"),
    (r"(\d) h (\d\d)\b", "$1:$2"),
    (r"^(\d+[-/.]\d+[-/.]\d+)(?:[,_]| ?\()(\d\d?:\d\d)", "$1 $2"),
    (r"(?i)(:\d\d(?: ?[ap]m)?)(?: - | ?– ?)\d\d?:\d\d(?: ?[ap]m)?", "$1"),  # A meeting stands for its start.
    (r"(?:上午|凌晨|清晨|早上|午前|오전) *(\d\d?:[\d:]+)", " $1 am"),
    (r"(?:中午|下午|傍晚|晚上|午後|오후) *(\d\d?:[\d:]+)", " $1 pm"),
    (r"(:\d\d) ?(?:nachm\.|abends|μ\.μ\.|م|de la (?:tarde|noche)|da (?:tarde|noite))", "$1 pm"),
    (rf"^([^:]*?{_DAY}[^\d:]*)[T_\s-]{_DOTTED}($|[^\d.])", "$1 $2:$3$4"),
    (rf"^{_DOTTED},? +(\D*{_DAY})", "$1:$2 $3"),
    (r"^(\d{4}-\d\d-\d\d)[T_ -]([012]\d)(?:-?([0-5]\d)(?:-?[0-5]\d)?)?($|Z|\+)", "$1 $2:$3$4"),
    (r"(?i)((?:^|\s)\d\d?)(?:\.(\d\d))?\s*([ap]\.? ?m\b)", "$1:$2$3"),  # 5 PM, 5.30 PM
)


def without_clocks(texts: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """What is left of each text, and its time since midnight. That is NaT for a time that no clock shows."""
    for pattern, usual in _RESPELLINGS:
        if texts.str.contains(pattern).any():  # Looking is quicker than replacing.
            texts = texts.str.replace(pattern, usual)
    *numbers, half = texts.str.extract_groups(_CLOCK).struct.unnest().fill_null("0")
    hour, *minutes = (part.cast(pl.Int64, strict=False).fill_null(0).to_numpy() for part in numbers)
    minute, noon = sum(minutes), half.str.to_lowercase().str.head(1).to_numpy()
    is_real = (minute < 60) & (60 * hour + minute <= 24 * 60)
    hour = np.where(noon == "0", hour, np.where(hour > 12, hour, hour % 12 + 12 * (noon == "p")))
    since = np.where(is_real, 60 * hour + minute, np.nan).astype("timedelta64[m]")
    return texts.str.replace(_CLOCK, " ").str.strip_chars(), since
