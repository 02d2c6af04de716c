import json
import shutil
import warnings
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from polytopic.analysis import fit_topics, open_analysis
from polytopic.analysis.api.topics import findings_of


@pytest.fixture(scope="session")
def original(letters, tmp_path_factory):
    """The folder of a fit to the letters, whose file is beside it."""
    letters.to_csv(table := tmp_path_factory.mktemp("workbench") / "letters.csv", index=False)
    columns = {"text": "text", "time": "date", "group": "team", "keep": ["title", "subject"]}
    with warnings.catch_warnings(action="ignore"):
        fit_topics(table, **columns, period="week", topics=4).save(folder := table.with_name("topics"))
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original.parent, tmp_path / "copy") / original.name


@pytest.fixture
def serve():
    """Start a workbench on a folder. It stops after the test."""
    with ExitStack() as running:
        yield lambda folder: running.enter_context(open_analysis(folder).serve(block=False))


@pytest.fixture(scope="session")
def screens(browser):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    return {1280: browser.new_context(), 390: browser.new_context(**phone)}


@pytest.fixture
def visit(screens, serve):
    """Open a workbench, or a folder's report, in a new tab. It may not fail, open a dialog or ask another host."""
    mishaps, pages = [], []

    def visit(source, address="", width=1280):
        url = source.url if hasattr(source, "url") else (source / "report.html").as_uri()
        pages.append(page := screens[width].new_page())
        page.set_default_timeout(10_000)
        page.on("pageerror", mishaps.append)
        page.on("dialog", lambda dialog: mishaps.append(dialog) or dialog.dismiss())
        page.on("console", lambda line: "Failed to load resource" in line.text or mishaps.append(line.text))
        page.on("request", lambda sent: urlsplit(sent.url)[:2] == urlsplit(url)[:2] or mishaps.append(sent))
        page.goto(f"{url}#{address}")
        page.locator("main h2").first.wait_for()
        return page

    yield visit
    n_images = sum(page.locator("img").count() for page in pages)
    for page in pages:
        page.close()
    assert (mishaps, n_images) == ([], 0)


@pytest.fixture(params=["workbench", "file"])
def source(request, folder, serve):
    """Each of the two sources of the views."""
    return serve(folder) if request.param == "workbench" else folder


@pytest.fixture
def send():
    """Send a request to a workbench exactly as it is given, with the token unless the `headers` replace it."""

    def send(url, path, content=None, **headers):
        link = urlsplit(url)
        headers = {"Authorization": f"Bearer {link.query.removeprefix('token=')}"} | headers
        with closing(HTTPConnection(link.netloc)) as connection:
            connection.request(
                *(("GET", path, None) if content is None else ("POST", path, json.dumps(content))), headers
            )
            response = connection.getresponse()
            return SimpleNamespace(status=response.status, headers=response.headers, text=response.read().decode())

    return send


@pytest.fixture(scope="session")
def key(original):
    return findings_of(open_analysis(original)).state.key
