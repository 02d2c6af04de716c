"""Model files: a zip of `.npy` arrays and a JSON header, with no pickle. docs/formats.md gives the layout."""

import io
import json
import os
import zipfile
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

import polytopic
from polytopic._files import replacing

FORMAT_VERSION = 1
_HEADER = "model.json"


def save(model: BaseEstimator, path: str | os.PathLike[str]) -> None:
    """Write a model's parameters and fitted attributes; a failure leaves any earlier file as it was."""
    arrays: list[np.ndarray] = []
    fitted = {key: value for key, value in vars(model).items() if key.endswith("_") and key[0] != "_"}
    header = {
        "format_version": FORMAT_VERSION,
        "estimator": type(model).__name__,
        "parameters": _parameters(model, arrays),
        "attributes": {key: _encode(value, arrays) for key, value in fitted.items()},
    }
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model that `model.save(path)` wrote. A damaged or newer file raises `ValueError`.

    Given a folder that the command line wrote, it reads the estimator in it.
    """
    path = os.path.join(path, "model.zip") if os.path.isdir(path) else path
    with open(path, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            header = json.loads(archive.read(_HEADER))
            if type(version := header["format_version"]) is not int or version < 1:
                raise ValueError(f"{version!r} is no format version")
            if version <= FORMAT_VERSION:
                return _restore(header, archive)
        except (ImportError, MemoryError):
            raise  # The machine lacks something; the file may be sound.
        except Exception as error:  # zipfile, its decompressors, JSON and NumPy each fail in ways of their own.
            raise ValueError(f"{path} is damaged, or is not a polytopic model: {error}") from error
    raise ValueError(
        f"{path} has format version {version}, newer than the {FORMAT_VERSION} that this release reads. "
        "Upgrade polytopic."
    )


def _parameters(model: BaseEstimator, arrays: list[np.ndarray]) -> dict[str, Any]:
    """A Dask client is a connection, not a setting, and is left out."""
    if _public_estimator(type(model).__name__) is not type(model):
        raise TypeError(f"Only polytopic's own estimators can be saved, not {type(model).__name__}.")
    return {key: _encode(value, arrays) for key, value in model.get_params(deep=False).items() if key != "client"}


def _restore(header: dict[str, Any], archive: zipfile.ZipFile) -> BaseEstimator:
    if (estimator := _public_estimator(header["estimator"])) is None:
        raise ValueError(f"this release has no estimator {header['estimator']!r}")
    model = estimator(**{key: _decode(value, archive) for key, value in header["parameters"].items()})
    vars(model).update({key: _decode(value, archive) for key, value in header["attributes"].items()})
    return model


def _public_estimator(name: str) -> type[BaseEstimator] | None:
    found = getattr(polytopic, name) if name in polytopic.__all__ else None
    return found if isinstance(found, type) else None


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """A JSON scalar, or an object whose one key names the kind of value."""
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case np.ndarray() if value.dtype == object:
            return {"strings": value.tolist()}
        case np.ndarray():
            arrays.append(value)
            return {"array": f"{len(arrays) - 1}.npy"}
        case np.random.RandomState():
            return {"random_state": [_encode(part, arrays) for part in value.get_state()]}
        case list() | tuple():
            return {"list" if isinstance(value, list) else "tuple": [_encode(item, arrays) for item in value]}
        case dict():
            return {"pairs": [[_encode(part, arrays) for part in pair] for pair in value.items()]}
        case BaseEstimator():
            return {"unfitted": {"estimator": type(value).__name__, "parameters": _parameters(value, arrays)}}
    raise TypeError(f"A {type(value).__name__} cannot be saved in a model file.")


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    match value:
        case {"strings": strings}:
            return np.array(strings, dtype=object)
        case {"array": name}:
            return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)  # `read` checks the CRC.
        case {"random_state": parts}:
            rng = np.random.RandomState()
            rng.set_state(tuple(_decode(part, archive) for part in parts))
            return rng
        case {"list": items}:
            return [_decode(item, archive) for item in items]
        case {"tuple": items}:
            return tuple(_decode(item, archive) for item in items)
        case {"pairs": pairs}:
            return {_decode(key, archive): _decode(item, archive) for key, item in pairs}
        case {"unfitted": header}:
            return _restore(header | {"attributes": {}}, archive)
        case dict():
            raise ValueError(f"unknown kind of value {list(value)}")
    return value
