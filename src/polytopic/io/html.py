"""The text of a web page."""

import re

_UNSEEN = (
    "head, title, script, style, noscript, template, iframe, svg, [hidden], "
    '[style*="display:none" i], [style*="display: none" i]'
)
_HIDING = re.compile(r"<(?=(?:title|script|style|noscript|template|iframe|svg)\b)", re.IGNORECASE)
_IN_LINE = "a abbr b big code del em font i ins mark s small span strong sub tt u wbr"


def visible_text(page: str) -> str:
    """What a browser would show of a page or a piece of one, with a line for each paragraph or cell."""
    from selectolax.lexbor import LexborHTMLParser

    if "</" not in page:  # In a title that quotes `<script src="a.js">`, the tag would hide the rest.
        page = _HIDING.sub("&lt;", page)
    # Outside a table the parser ignores the tags of cells, and would run their words together.
    tree = LexborHTMLParser(re.sub(r"(?i)<(?=/?t[dhr]\b)", " <", page))
    for node in reversed(tree.css(_UNSEEN)):
        node.decompose()
    tree.unwrap_tags(_IN_LINE.split())
    tree.merge_text_nodes()
    return "\n".join(filter(None, map(str.strip, tree.text(separator="\n").splitlines())))
