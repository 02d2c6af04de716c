"""How much one run takes. Past a limit it is refused at once, before it can run out of memory."""

LIMITS = {
    "bytes": 4_000_000_000,
    "documents": 20_000_000,
    "words": 2_000_000,
    "topics": 2_000,
    "shares": 2_000_000_000,
    "rows": 2_000_000,
    "columns": 1_000,
}


def check_size(count: int, unit: str, what: object) -> None:
    if count > LIMITS[unit]:
        raise ValueError(f"{what} has more than {LIMITS[unit]:,} {unit}, which is the limit for one run.")
