"""Read the data files of a GitHub archive, or of a mirror's copy with the same paths."""

import hashlib
import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


def read_members(archive: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    """The name, below the top folder, and the bytes of each file that matches `pattern`."""
    with tarfile.open(archive, "r:*") as tar:
        for member in tar:
            path = PurePosixPath(member.name)
            if member.isfile() and path.match(pattern) and (file := tar.extractfile(member)):
                yield "/".join(path.parts[1:]), file.read()


def members_digest(archive: Path, pattern: str) -> str:
    """A SHA-256 of the matching members that does not depend on their order or their compression."""
    members = read_members(archive, pattern)
    lines = sorted(f"{name} {hashlib.sha256(content).hexdigest()}\n" for name, content in members)
    return hashlib.sha256("".join(lines).encode()).hexdigest()
