"""The download step: fetch a pinned file from the mirror folder or its public address, and check it."""

import io
import shutil
import tarfile
from lzma import LZMAError
from pathlib import Path
from typing import Any

import pooch
import requests

from experiments.archives import members_digest
from experiments.recipes import MIRROR_VARIABLE
from polytopic._runtime.files import replacing

_TIMEOUT = 60


class DownloadError(SystemExit):
    """A file could not be had, or is not the pinned one. The job ends with this message, not a traceback."""


def fetch(output: Path, *, url: str, mirror: str | None, pin: dict[str, Any], parts: dict | None = None) -> None:
    """Write `output` only once the whole file is here and matches `pin`.

    With `parts` (path patterns, each with its first and last number), it is an archive of those files under `url`.
    """
    mirrored = Path(mirror).expanduser() / output.name if mirror else None
    if mirrored and not mirrored.is_file():  # A mirror may sort its files into subfolders.
        mirrored = min(mirrored.parent.glob(f"*/{output.name}"), default=mirrored)
    with replacing(output) as scratch:
        if mirrored and mirrored.is_file():
            shutil.copyfile(mirrored, scratch)
            _check(scratch, pin, str(mirrored))
            return
        try:
            if parts:
                _gather(url, parts, scratch)
            else:
                pooch.HTTPDownloader(timeout=_TIMEOUT)(url, str(scratch), None)
        except requests.RequestException as error:
            looked = f" The mirror has no {mirrored}." if mirrored else ""
            raise DownloadError(
                f"Could not download {url} ({type(error).__name__}).{looked} Put the file, named "
                f"{output.name}, in a folder, and give that folder as `--config data_mirror=FOLDER` or in "
                f"the variable {MIRROR_VARIABLE}."
            ) from error
        _check(scratch, pin, url)


def copy(output: Path, *, folder: str) -> None:
    """Take a file that the user supplies."""
    with replacing(output) as scratch:
        shutil.copyfile(Path(folder, output.name), scratch)


def _gather(url: str, parts: dict[str, list[int]], archive: Path) -> None:
    with tarfile.open(archive, "w:xz") as tar, requests.Session() as session:
        for pattern, (first, last) in parts.items():
            for path in map(pattern.format, range(first, last + 1)):
                response = session.get(f"{url}/{path}", timeout=_TIMEOUT)
                response.raise_for_status()
                member = tarfile.TarInfo(f"repository/{path}")
                member.size = len(response.content)
                tar.addfile(member, io.BytesIO(response.content))


def _check(path: Path, pin: dict[str, Any], origin: str) -> None:
    measures = {
        # GitHub does not promise stable archive bytes, so an archive is pinned by its members.
        "sha256": lambda: members_digest(path, pin["members"]) if "members" in pin else pooch.file_hash(path),
        "bytes": lambda: path.stat().st_size,
        "lines": lambda: len(path.read_bytes().splitlines()),
    }
    for name in sorted(measures.keys() & pin.keys()):
        try:
            found = measures[name]()
        except (tarfile.TarError, EOFError, LZMAError) as error:
            raise DownloadError(f"{origin} is cut off, or is not an archive.") from error
        if found != pin[name]:
            raise DownloadError(f"{origin} is not the pinned file: {name} {found}, expected {pin[name]}.")
