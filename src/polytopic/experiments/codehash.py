"""Hash the code that a function runs, and no other.

The hash covers every top-level definition of this package that the function reaches by name, across
`from polytopic… import …`. Comments, docstrings, annotations, inlining hints and layout do not count, nor does
the version of Python. Nothing is imported, so the workflow can hash all its jobs at start-up.
"""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).parents[2]
_UNHASHED_MODULES = {"polytopic.storage"}  # Every estimator can save itself, but no result depends on how.
_UNHASHED_FIELDS = {"annotation", "returns", "type_comment", "kind", "ctx"}
_UNHASHED_KEYWORDS = {"forceinline"}  # A hint to the compiler, which changes a result by rounding at most.


def digest(value: Any) -> str:
    """A short, stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@cache
def code_hash(*functions: str, source: Path = SOURCE) -> str:
    """Hash the definitions reached from `functions`, each given as `package.module:name`."""
    pending = [tuple(function.split(":")) for function in functions]
    for module, name in pending:
        if name not in _definitions(module, source):
            raise LookupError(f"{module} defines no {name}.")
    reached: dict[tuple[str, ...], list[str]] = {}
    while pending:
        if (symbol := pending.pop()) not in reached:
            reached[symbol], used = _read_symbol(*symbol, source)
            pending += used
    return digest(sorted(text for texts in reached.values() for text in texts))


@cache
def _read_symbol(module: str, name: str, source: Path) -> tuple[list[str], list[tuple[str, str]]]:
    """The statements that define a name, and the symbols that they use."""
    texts, used = [], []
    for statement in _definitions(module, source).get(name, []):
        if isinstance(statement, ast.ImportFrom):
            origins = list(_own_imports(statement, source, only=name))
            if origins:
                used += origins
                continue
            texts.append(f"{statement.module}:{name}")
            continue
        texts.append(json.dumps(_canonical(statement)))
        for node in _walk(statement):
            if isinstance(node, ast.Name):
                used.append((module, node.id))
            elif isinstance(node, ast.ImportFrom):
                used += _own_imports(node, source)
    return texts, used


def _own_imports(node: ast.ImportFrom, source: Path, only: str | None = None) -> Iterator[tuple[str, str]]:
    if not node.module or node.module.partition(".")[0] != "polytopic" or node.module in _UNHASHED_MODULES:
        return
    for alias in node.names:
        if only not in (None, alias.asname or alias.name):
            continue
        if _path(submodule := f"{node.module}.{alias.name}", source).exists():
            yield from ((submodule, name) for name in _definitions(submodule, source))
        else:
            yield node.module, alias.name


def _path(module: str, source: Path) -> Path:
    path = source.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _definitions(module: str, source: Path) -> dict[str, list[ast.stmt]]:
    """Each top-level name of a module, with the statements that bind it."""
    found: dict[str, list[ast.stmt]] = {}
    pending = ast.parse(_path(module, source).read_bytes()).body
    for statement in pending:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names = [name]
            case ast.ImportFrom(names=aliases):
                names = [alias.asname or alias.name for alias in aliases]
            case ast.If(body=body, orelse=orelse):
                names = []
                pending += body + orelse
            case _:
                nodes = ast.walk(statement)
                names = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        for name in names:
            found.setdefault(name, []).append(statement)
    return found


def _fields(node: ast.AST) -> Iterator[tuple[str, Any]]:
    for field, value in ast.iter_fields(node):
        # Newer Pythons add fields, which are empty in code that the older ones can parse.
        if field not in _UNHASHED_FIELDS and value is not None and value != []:
            yield field, value


def _walk(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, list):
        for item in node:
            yield from _walk(item)
    elif isinstance(node, ast.AST):
        yield node
        yield from _walk([value for _, value in _fields(node)])


def _canonical(node: Any) -> Any:
    match node:
        case ast.JoinedStr():
            return [_canonical(part) for part in node.values if getattr(part, "value", None) != ""]
        case ast.AST():
            return [type(node).__name__, {field: _canonical(value) for field, value in _fields(node)}]
        case list():
            return [_canonical(item) for item in node if not _is_docstring(item) and not _is_hint(item)]
    return ascii(node)


def _is_hint(node: Any) -> bool:
    return isinstance(node, ast.keyword) and node.arg in _UNHASHED_KEYWORDS


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
