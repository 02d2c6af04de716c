import json
import shutil
import warnings
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import product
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
def second_tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tabs, second_tab, serve):
    """Open a workbench, or a folder's report. It may not fail, open a dialog or ask another host."""
    mishaps, origins, pages = [], set(), [*tabs.values(), second_tab]
    listeners = {
        "pageerror": lambda error: mishaps.append(error),
        "dialog": lambda dialog: (dialog.type == "beforeunload" or mishaps.append(dialog), dialog.accept()),
        "console": lambda line: "Failed to load resource" in line.text or mishaps.append(line.text),
        "request": lambda sent: urlsplit(sent.url)[:2] in origins or mishaps.append(sent),
    }

    def visit(source, address="", width=1280, beside=False):
        url = source.url if hasattr(source, "url") else (source / "report.html").as_uri()
        origins.add(urlsplit(url)[:2])
        (page := second_tab if beside else tabs[width]).goto("about:blank")
        page.goto(f"{url}#{address}")
        page.locator("main h2").first.wait_for()
        return page

    for page in pages:
        page.context.set_offline(False)
    for page, (event, listener) in product(pages, listeners.items()):
        page.on(event, listener)
    yield visit
    n_images = sum(page.locator("img").count() for page in pages)
    for page in pages:
        if page.url != "about:blank":
            page.goto("about:blank")
        page.context.set_offline(True)
    for page, (event, listener) in product(pages, listeners.items()):
        page.remove_listener(event, listener)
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
