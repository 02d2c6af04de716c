"""Fill a template. Users' text is escaped in the page, and is JSON that scripts put in as text."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_SCRIPTS = Path(__file__).with_name("scripts")


def write_page(path: Path, template: str, content: dict[str, Any]) -> None:
    path.write_bytes(filled(template, content))


def filled(template: str, content: dict[str, Any], nonce: str = "") -> bytes:
    """A page that is served has a `nonce`, without which its policy lets no script run."""
    templates = Environment(loader=PackageLoader("polytopic.report"), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    page = templates.get_template(template).render(content, import_map=_import_map, nonce=nonce)
    return page.encode(errors="replace")


def _import_map() -> dict[str, dict[str, str]]:
    """Each module as a `data:` address, so that the browser links them itself and the page is still one file."""
    modules = {path.relative_to(_SCRIPTS).as_posix(): path.read_bytes() for path in sorted(_SCRIPTS.rglob("*.js"))}
    prefix = "data:text/javascript;base64,"
    return {"imports": {f"report/{name}": prefix + b64encode(code).decode() for name, code in modules.items()}}
