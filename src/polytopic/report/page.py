"""Fill a template. Users' text is escaped in the page, and is JSON that scripts put in as text."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def write_page(path: Path, template: str, content: dict[str, Any]) -> None:
    templates = Environment(loader=PackageLoader("polytopic.report"), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    path.write_text(templates.get_template(template).render(content), encoding="utf-8", errors="replace")
