import hashlib
import io
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from experiments.archives import members_digest
from experiments.download import DownloadError, fetch

BODY = b"one\ntwo\n" * 1000
PIN = {"sha256": hashlib.sha256(BODY).hexdigest()}


def archive(mode, top, members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as tar:
        for name, content in members.items():
            info = tarfile.TarInfo(f"{top}/{name}")
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


FILES = {
    "/whole": BODY,
    "/other": BODY.upper(),
    "/raw/data/1.txt": b"one",
    "/raw/data/2.txt": b"two",
    "/github": archive("w:gz", "repo-abc", {"README": b"?", "data/b.txt": b"2", "data/a.txt": b"1"}),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in (*FILES, "/cut"):
            self.send_error(404)
            return
        body = FILES.get(self.path, BODY)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def unreachable():
    with socket.socket() as held:  # Bound but not listening, so connections are refused.
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/words.txt"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "downloads" / "words.txt"


@pytest.mark.parametrize("pin", [PIN, {"bytes": 8000}, {"lines": 2000}])
def test_a_pinned_file_arrives(address, output, pin):
    fetch(output, url=f"{address}/whole", mirror=None, pin=pin)
    assert output.read_bytes() == BODY


@pytest.mark.parametrize(
    ("path", "message"), [("other", "not the pinned file"), ("cut", "Could not download"), ("gone", "Could not")]
)
def test_a_bad_download_leaves_nothing(address, output, path, message):
    with pytest.raises(DownloadError, match=message):
        fetch(output, url=f"{address}/{path}", mirror=None, pin=PIN)
    assert list(output.parent.iterdir()) == []


def test_without_a_network_the_error_names_the_address_and_the_mirror(unreachable, output):
    with pytest.raises(DownloadError, match=f"{unreachable}.*data_mirror.*POLYTOPIC_DATA_MIRROR"):
        fetch(output, url=unreachable, mirror=None, pin=PIN)


def test_the_mirror_comes_first_and_is_checked_too(unreachable, output, tmp_path):
    (tmp_path / "words.txt").write_bytes(BODY)
    fetch(output, url=unreachable, mirror=str(tmp_path), pin=PIN)
    (tmp_path / "words.txt").write_bytes(BODY[:-1])
    with pytest.raises(DownloadError, match="not the pinned file"):
        fetch(output, url=unreachable, mirror=str(tmp_path), pin=PIN)
    assert output.read_bytes() == BODY


def test_one_pin_serves_the_public_archive_and_the_mirrors(address, output, tmp_path):
    repacked = tmp_path / "repacked"
    repacked.write_bytes(archive("w:xz", "repo", {"data/a.txt": b"1", "data/b.txt": b"2"}))
    pin = {"members": "data/*.txt", "sha256": members_digest(repacked, "data/*.txt")}
    fetch(output, url=f"{address}/github", mirror=None, pin=pin)
    assert output.read_bytes() == FILES["/github"]
    with pytest.raises(DownloadError, match="not an archive"):
        fetch(output, url=f"{address}/whole", mirror=None, pin=pin)


def test_single_files_are_gathered_into_an_archive_with_the_mirrors_pin(address, output, tmp_path):
    (tmp_path / "mirrored").write_bytes(archive("w:xz", "repo", {"data/1.txt": b"one", "data/2.txt": b"two"}))
    pin = {"members": "data/*.txt", "sha256": members_digest(tmp_path / "mirrored", "data/*.txt")}
    with pytest.raises(DownloadError, match="Could not download"):
        fetch(output, url=f"{address}/raw", mirror=None, pin=pin, parts={"data/{}.txt": [1, 3]})
    assert not output.exists()
    fetch(output, url=f"{address}/raw", mirror=None, pin=pin, parts={"data/{}.txt": [1, 2]})
    assert members_digest(output, "data/*.txt") == pin["sha256"]


def test_a_file_is_found_in_a_subfolder_of_the_mirror(tmp_path, unreachable, output):
    (tmp_path / "mirror" / "lists").mkdir(parents=True)
    (tmp_path / "mirror" / "lists" / "words.txt").write_bytes(BODY)
    fetch(output, url=unreachable, mirror=str(tmp_path / "mirror"), pin=PIN)
    assert output.read_bytes() == BODY
