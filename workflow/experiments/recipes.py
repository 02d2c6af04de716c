"""What goes into a file of the workflow, and so into its name. The Snakefile imports this, so it imports nothing slow.

A name ends in a digest of the file's settings, of the revisions that it depends on and of its inputs' names. Code,
commit, installed versions and hardware play no part. A file that exists is therefore current.
"""

import hashlib
import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import Any, NamedTuple

MIRROR_VARIABLE = "POLYTOPIC_DATA_MIRROR"

Settings = dict[str, Any]


class Recipe(NamedTuple):
    """A file, the files that it is made from, and the settings of each step on the way to it. Its own step is last."""

    path: str
    inputs: list[str]
    steps: Settings


def resolve(name: str) -> Any:
    """The function `module:function` of this package. Settings name it so, and thus do not depend on where that is."""
    return resolve_name(f"{__package__}.{name}")


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def recipe(step: str, path: str, settings: Settings, revisions: Settings, sources: Sequence[Recipe] = ()) -> Recipe:
    """`path` is the readable name, which gets its digest before the suffix."""
    own, inputs = {"settings": settings, "revisions": revisions}, [source.path for source in sources]
    earlier = {key: value for source in sources for key, value in source.steps.items()}
    name = PurePosixPath(path)
    return Recipe(str(name.with_suffix(f".{digest([own, inputs])}{name.suffix}")), inputs, earlier | {step: own})


def revisions(config: Settings, *names: str) -> Settings:
    """The revision of each method, study or set of rules in `names`, and of all that they use.

    A baseline also brings the pinned version of its library.
    """
    parts = (
        config["methods"] | config["studies"] | {key: config[key] for key in ("preparation", "simulation", "scoring")}
    )
    found: Settings = {}
    for name in names:
        if name not in parts:
            raise ValueError(f"The config has no method or study named {name!r}.")
        found |= {name: parts[name].get("revision", 1)} | revisions(config, *parts[name].get("uses", []))
        if library := parts[name].get("library"):
            found[library] = config["libraries"][library]
    return found


def without(settings: Settings, *keys: str) -> Settings:
    return {key: value for key, value in settings.items() if key not in keys}


def method_settings(config: Settings, name: str, variants: list[Settings]) -> Settings:
    """What a job needs to fit a method once with each of `variants`, which are changes to its settings."""
    method = config["methods"][name]
    return {
        "adapter": f"methods.{method['adapter']}",
        "told_k": method.get("told_k", False),
        "dated": method.get("dated", False),
        "variants": [method.get("settings", {}) | variant for variant in variants],
    }


def download(config: Settings, name: str) -> Recipe:
    """A download is named by its pin alone: where it comes from changes no result."""
    pin = without(config["downloads"][name], "url", "parts")
    return Recipe(f"build/downloads/{digest(pin)}/{name}", [], {})


def download_settings(config: Settings, name: str, mirror: str | None) -> Settings:
    pin = dict(config["downloads"][name])
    return {"url": pin.pop("url"), "parts": pin.pop("parts", None), "mirror": mirror, "pin": pin}


def real_corpus(config: Settings, name: str) -> Recipe:
    """A corpus of text. With `tuning` in the config, its validation part takes the place of its test documents."""
    if name not in config["corpora"]:
        raise ValueError(f"No corpus is named {name!r}. Choose from {', '.join(config['corpora'])}.")
    corpus = config["corpora"][name]
    rules = without(config["preparation"], "revision") | corpus.get("settings", {})
    settings = {"reader": f"datasets.{corpus['reader']}", "points": [rules], "tuning": config["tuning"]}
    files = [download(config, file) for file in corpus.get("files", [])]
    used = revisions(config, "preparation") | {name: corpus.get("revision", 1)}
    return recipe("corpus", f"build/corpora/{name}.npz", settings, used, files)
