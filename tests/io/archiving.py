"""Archives in memory, from the files' names and contents."""

import io
import tarfile
import zipfile


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        for name, given in files.items():
            content = given.encode() if isinstance(given, str) else given
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()
