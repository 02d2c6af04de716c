import json
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import count
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest

from polytopic.analysis import fit_topics, open_analysis
from polytopic.cli import main


@contextmanager
def command(folder):
    """`polytopic serve` in a process of its own, and its link."""
    with subprocess.Popen([sys.executable, "-m", "polytopic", "serve", folder], stdout=subprocess.PIPE) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline().decode())[0]
        finally:
            process.kill()


def test_only_the_page_itself_is_answered(serve, folder, send, key):
    url = serve(folder).url
    link, rename = urlsplit(url), {"key": key, "version": "", "names": {"0": "Intruder"}}
    strangers = [
        {"Authorization": ""},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer é"},
        {"Host": "example.org"},
        {"Host": f"example.org:{link.port}"},
        {"Host": f"127.0.0.1.example.org:{link.port}"},
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{link.port + 1}"},
    ]
    for headers in strangers:
        for refused in (send(url, "/", **headers), send(url, "/api/edit", rename, **headers)):
            assert (refused.status, "farm" in refused.text) == (403, False), headers
    assert open_analysis(folder).names == {}
    assert send(url, f"/?{link.query}", Authorization="").status == 200
    assert send(url, "/", Host=f"localhost:{link.port}").status == 200
    assert send(url, "/api/edit", rename, Origin=f"http://{link.netloc}").status == 200


def test_no_path_leads_to_a_file(serve, folder, send):
    url = serve(folder).url
    for path in [
        "/model.zip",
        "/report.html",
        "/../topics/topics.csv",
        "/%2e%2e/topics/topics.csv",
        "/api/../model.zip",
    ]:
        assert send(url, path).status == 404, path
    assert [send(url, f"/api/{name}", {}).status for name in ("close", "_page", "..%2fmodel.zip")] == [404] * 3


def test_the_page_may_run_only_its_own_scripts(serve, folder, send):
    page = send(serve(folder).url, "/")
    policy = dict(part.strip().split(" ", 1) for part in page.headers["Content-Security-Policy"].split(";"))
    assert (policy["default-src"], policy["connect-src"], policy["frame-ancestors"]) == ("'none'", "'self'", "'none'")
    assert {f"'nonce-{nonce}'" for nonce in re.findall(r'<script [^>]*nonce="(.*?)"', page.text)} == {
        policy["script-src"]
    }
    assert "Set-Cookie" not in page.headers


def test_a_bad_request_says_why_and_changes_nothing(serve, folder, send, key):
    url, before = serve(folder).url, (folder / "model.zip").read_bytes()
    for name, content, status, words in [
        ("document", {"key": key}, 400, "row"),
        ("document", {"key": key, "row": 10**6}, 409, "document"),
        ("document", {"key": key, "row": -1}, 409, "document"),
        ("documents", {"key": key, "group": "nobody"}, 409, "nobody"),
        ("edit", {"key": key, "version": "", "names": {"0": "A"}, "merges": [[1, 77]]}, 409, "77"),
        ("code", {"key": key, "coder": "A", "row": 0, "codes": [0], "offered": [0, 1, 2]}, 409, "changed elsewhere"),
        ("edit", {"key": "another", "version": "", "drops": [0]}, 409, "fitted anew"),
    ]:
        answer = send(url, f"/api/{name}", content)
        assert (answer.status, words in json.loads(answer.text)["error"]) == (status, True), answer.text
    assert (folder / "model.zip").read_bytes() == before


def test_edits_at_the_same_moment_are_all_kept(serve, folder, send, key):
    first, second = serve(folder), serve(folder)

    def rename(topic):
        request = {"key": key, "version": "", "names": {topic: f"Name {topic}"}}
        return send((first, second)[topic % 2].url, "/api/edit", request).status

    with ThreadPoolExecutor(3) as pool:
        statuses = pool.map(rename, range(3))
        assert main(["edit", str(folder), "--name", "3=Name 3"]) == 0
    assert list(statuses) == [200] * 3
    first.stop(), second.stop()
    names = {topic: f"Name {topic}" for topic in range(4)}
    assert open_analysis(folder).names == pd.read_csv(folder / "topics.csv", index_col="topic").name.to_dict() == names


def test_a_kill_in_the_middle_of_edits_keeps_each_that_was_answered(folder, send, key):
    answered = []

    def rename(url):
        with suppress(OSError, HTTPException):
            for turn in count():
                assert send(url, "/api/edit", {"key": key, "version": "", "names": {0: f"Turn {turn}"}}).status == 200
                answered.append(turn)

    with ThreadPoolExecutor(1) as pool, command(folder) as (process, url):
        assert {one.laddr.ip for one in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        renaming = pool.submit(rename, url)
        while len(answered) < 3 and not renaming.done():
            time.sleep(0.01)
    renaming.result()
    name = open_analysis(folder).names[0]
    assert name in (f"Turn {answered[-1]}", f"Turn {answered[-1] + 1}")
    assert pd.read_csv(folder / "topics.csv").name[0] == name


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_stopping_the_command_brings_the_folder_up_to_date_without_a_copy_of_the_texts(folder, send, key):
    files = {path.name for path in folder.iterdir()}
    with command(folder) as (process, url):
        send(url, "/api/edit", {"key": key, "version": "", "names": {0: "Harvests"}})
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert "Harvests" in (folder / "report.html").read_text(encoding="utf-8")
    assert {path.name for path in folder.iterdir()} == files


def test_a_port_that_is_taken_is_named(serve, folder, capsys):
    port = urlsplit(serve(folder).url).port
    assert main(["serve", str(folder), "--port", str(port)]) == 1
    assert f"Port {port} is taken" in capsys.readouterr().err


def test_an_analysis_without_a_folder_gets_the_edits_itself(write, visit):
    found = fit_topics(frame := write(60), topics=3)
    with found.serve(block=False) as workbench:
        page = visit(workbench, "topic=1")
        page.fill("#name", "Ships")
        page.press("#name", "Enter")
        page.get_by_text("until you call save").wait_for()
        assert visit(workbench, "document=7").inner_text("#text .words") == frame.text[7]
    assert found.names == {1: "Ships"}


def test_after_edits_the_page_has_the_numbers_of_a_report_made_afresh(serve, folder, send, key, tmp_path):
    url = serve(folder).url
    for edit in ({"names": {3: "Last"}}, {"merges": [[1, 3]]}, {"drops": [0]}, {"descriptions": {1: "Both"}}):
        live = json.loads(send(url, "/api/edit", {"key": key, "version": ""} | edit).text)["page"]["data"]
    open_analysis(folder).write_report(report := tmp_path / "afresh.html")
    afresh = json.loads(re.search(r'"application/json">(.*?)</script>', report.read_text(encoding="utf-8"))[1])
    assert len(live.pop("live")["steps"]) == 4
    assert live == afresh
