"""Serve a page, and the answers to its requests, to the user's own browser and to nobody else."""

import contextvars
import inspect
import json
import secrets
import socket
from collections.abc import Callable, Mapping
from threading import Thread
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

Page = Callable[[str], bytes]  # From the nonce of its scripts.
Answers = Mapping[str, Callable[..., Any]]  # By name. Each takes a request's JSON as keywords, and gives plain values.

_LOOPBACK = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The page's address holds the token.
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """It listens at once, and answers from a thread of its own. A `port` of 0 is any that is free."""

    def __init__(self, page: Page, answers: Answers, port: int) -> None:
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise ValueError(f"Port {port} is taken or not allowed. Choose another, or none for a free one.") from error
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://{_LOOPBACK}:{port}/?token={token}"
        app = _app(page, answers, port, token)
        settings = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        self._uvicorn = uvicorn.Server(settings)
        # The context says whether messages name the command's options or the library's keywords.
        self._thread = Thread(target=contextvars.copy_context().run, args=(self._uvicorn.run, [listener]), daemon=True)
        self._thread.start()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # On Windows, Ctrl+C cannot end a wait that has no limit.

    def stop(self) -> None:
        """Requests that are under way are answered first."""
        self._uvicorn.should_exit = True
        self.wait()


def _app(page: Page, answers: Answers, port: int, token: str) -> Starlette:
    async def guard(request: Request, respond: RequestResponseEndpoint) -> Response:
        refusal = _refusal(request, port, token)
        response = PlainTextResponse(refusal, 403) if refusal else await respond(request)
        response.headers.update(_HEADERS)
        return response

    def front(_: Request) -> Response:
        try:
            content = page(nonce := secrets.token_urlsafe(16))
        except (ValueError, OSError) as error:
            return PlainTextResponse(str(error), 409)
        return HTMLResponse(content, headers={"Content-Security-Policy": _POLICY.format(nonce)})

    async def api(request: Request) -> Response:
        if not (answer := answers.get(request.path_params["name"])):
            return PlainTextResponse("Not Found", 404)
        return await run_in_threadpool(_answered, answer, await request.body())

    routes = [Route("/", front), Route("/api/{name}", api, methods=["POST"])]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


def _refusal(request: Request, port: int, token: str) -> str | None:
    """Another site can point its own name at this machine, or have the browser send a request. Neither has the token.

    The token is never a cookie, which the browser would also send to whatever listens on this machine's other ports.
    """
    host = request.headers.get("host", "")
    if host not in (f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")):
        return f"The workbench answers only at {_LOOPBACK}:{port}."
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return "The workbench answers only its own page."
    given = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get("token", "")
    if not secrets.compare_digest(given.encode(), token.encode()):
        return "Open the whole link that polytopic serve printed. Its token is new each time that the workbench starts."
    return None


def _answered(answer: Callable[..., Any], body: bytes) -> Response:
    try:
        keywords = inspect.signature(answer).bind(**json.loads(body)).kwargs
    except (ValueError, TypeError) as error:
        return _json({"error": f"The request is malformed: {error}."}, 400)
    try:
        content = answer(**keywords)
    except (ValueError, OSError) as error:
        return _json({"error": str(error)}, 409)
    return _json(content)


def _json(content: Any, status: int = 200) -> Response:
    """In ASCII, since a user's text may hold half of a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content, allow_nan=False, separators=(",", ":")), status, media_type="application/json")
