"""Model files: a zip of `.npy` arrays and a JSON header, with no pickle. docs/formats.md gives the layout."""

import copy
import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

import polytopic
from polytopic._runtime.files import replacing
from polytopic._runtime.spill import DiskFull, OnDisk, Spill

FORMAT_VERSION = 3
_HEADER = "model.json"
_LEVEL = 1  # The higher levels of compression take several times as long, to save a few per cent.
_FEW = 500  # Up to this many integers take less room in the header than in a member of their own.


@dataclass(frozen=True)
class Stored(OnDisk):
    """Its file is a small archive, which a model file takes whole."""

    spill: Spill
    name: str

    def read(self) -> Any:
        with Archive(self.spill.folder / self.name) as archive:
            return _decode(archive.header, archive)


Members = dict[str, np.ndarray | Stored]


def stored_in(spill: Spill | None, value: Any) -> Any:
    """The value as `Stored`; or without a `spill`, itself. Its arrays are not compressed, as each pass reads them."""
    if spill is None:
        return value
    is_dense = isinstance(value, np.ndarray) and value.dtype.kind == "f"  # Packing would make it no smaller.
    members: Members = {"values.npy": value} if is_dense else {}
    header = {"array": "values.npy"} if is_dense else _encode(value, members)
    _write(content := io.BytesIO(), header, members, zipfile.ZIP_STORED)
    return Stored(spill, spill.put(content.getbuffer()).name)


class Described(NamedTuple):
    """An estimator's class, its parameters and its fitted attributes."""

    name: str
    parameters: dict[str, Any]
    attributes: dict[str, Any]

    @classmethod
    def of(cls, model: Any) -> Self:
        name, kind = model.__class__.__name__, model.__class__
        if _public_estimator(name) is not kind:
            raise TypeError(f"Only polytopic's own estimators can be saved, not {name}.")
        fitted = {key: value for key, value in vars(model).items() if key.endswith("_") and key[0] != "_"}
        return cls(name, model.get_params(deep=False), fitted)

    def built(self) -> Any:
        if (estimator := _public_estimator(self.name)) is None:
            raise ValueError(f"this release has no estimator {self.name!r}")
        vars(model := estimator(**self.parameters)).update(self.attributes)
        return model


class Archive(zipfile.ZipFile):
    """A file that is being read."""

    @cached_property
    def header(self) -> Any:
        return json.loads(self.read(_HEADER))

    @property
    def version(self) -> int:
        if type(version := self.header["format_version"]) is not int or version < 1:
            raise ValueError(f"{version!r} is no format version")
        return version

    @cached_property
    def spill(self) -> Spill:
        """Stored values are copied here, since the model file may be replaced while they are still needed."""
        return Spill()

    def copy_member(self, name: str, other: zipfile.ZipFile) -> None:
        """Add it to a file that is being written, compressed as it is. `zipfile` has no call for that."""
        assert self.fp is not None
        assert other.fp is not None
        start = (entry := copy.copy(self.getinfo(name))).header_offset
        stop = min((one.header_offset for one in self.filelist if one.header_offset > start), default=self.start_dir)
        self.fp.seek(start)
        entry.header_offset = other.fp.seek(other.start_dir)
        other.start_dir += other.fp.write(self.fp.read(stop - start))
        other.filelist.append(entry)

    def estimator(self) -> Any:
        return _restore(self.header, self)

    def analysis(self) -> dict[str, Any] | None:
        return _decode(self.header.get("analysis"), self)


def save(
    model: Any, path: str | os.PathLike[str], analysis: dict[str, Any] | None = None, *, reusing: bool = False
) -> None:
    """Write an estimator, or one that is `Described`, with its `analysis`. A failure leaves any earlier file whole.

    `reusing` says that the earlier file is sound, so that the arrays which it has need not be compressed again.
    """
    members: Members = {}
    described = model if isinstance(model, Described) else Described.of(model)
    header = {"format_version": FORMAT_VERSION} | _entry(described, members)
    header |= {} if analysis is None else {"analysis": _encode(analysis, members)}
    with replacing(path) as scratch, Archive(path) if reusing else nullcontext() as earlier:
        _write(scratch, header, members, zipfile.ZIP_DEFLATED, earlier)


def _write(file: Any, header: Any, members: Members, compression: int, earlier: Archive | None = None) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        # A bare `ZipInfo` carries no date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header), zipfile.ZIP_DEFLATED, _LEVEL)
        for name, member in members.items():
            if earlier and name in earlier.NameToInfo:  # A member is named for its content.
                earlier.copy_member(name, archive)
            elif isinstance(member, Stored):
                archive.writestr(zipfile.ZipInfo(name), (member.spill.folder / member.name).read_bytes())
            else:
                np.save(content := io.BytesIO(), member, allow_pickle=False)
                _add_array(archive, name, content.getbuffer(), compression)


def _add_array(archive: zipfile.ZipFile, name: str, content: memoryview, compression: int) -> None:
    """Numbers seldom repeat but in runs. Looking only for those takes half the time, and makes a smaller file."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.file_size = compression, len(content)
    with archive.open(entry, "w") as member:
        if compression == zipfile.ZIP_DEFLATED:  # `zipfile` has no call for a strategy.
            vars(member)["_compressor"] = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS, strategy=zlib.Z_RLE)
        member.write(content)


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[Archive]:
    """Whatever goes wrong in reading the file within the block is put down to damage."""
    with open(path, "rb") as file:
        try:
            if (archive := Archive(file)).version <= FORMAT_VERSION:
                yield archive
                return
        except (ImportError, MemoryError, DiskFull):
            raise  # The machine lacks something; the file may be sound.
        except Exception as error:  # zipfile, its decompressors, JSON and NumPy each fail in ways of their own.
            raise ValueError(f"{path} is damaged, or is not a polytopic model: {error}") from error
    raise ValueError(
        f"{path} has format version {archive.version}, newer than the {FORMAT_VERSION} that this release reads. "
        "Upgrade polytopic."
    )


def _entry(estimator: Described, members: Members) -> dict[str, Any]:
    """A Dask client is a connection, not a setting, and is left out."""
    parameters = {key: value for key, value in estimator.parameters.items() if key != "client"}
    return {
        "estimator": estimator.name,
        "parameters": {key: _encode(value, members, fitted=False) for key, value in parameters.items()},
        "attributes": {key: _encode(value, members) for key, value in estimator.attributes.items()},
    }


def _restore(header: dict[str, Any], archive: Archive) -> Any:
    parts = ({key: _decode(value, archive) for key, value in header[part].items()} for part in Described._fields[1:])
    return Described(header["estimator"], *parts).built()


def _public_estimator(name: str) -> type | None:
    found = getattr(polytopic, name) if name in dir(polytopic) else None
    return found if isinstance(found, type) else None


def _encode(value: Any, members: Members, fitted: bool = True) -> Any:
    """A JSON scalar, or an object whose one key names the kind of value."""
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case np.ndarray() if value.dtype == object:
            return {"strings": value.tolist()}
        case np.ndarray() if value.dtype.kind in "biu" and value.ndim == 1 and value.size <= _FEW:
            return {"integers": [value.dtype.str, value.tolist()]}
        case np.ndarray():
            return _packed(value, members)
        case sparse.csr_array():
            # Within a row the columns rise, so their steps are small. Unsigned arithmetic wraps, and wraps back.
            columns = value.indices.astype(np.min_scalar_type(value.shape[1]))
            parts = value.data, np.diff(columns, prepend=columns.dtype.type(0)), np.diff(value.indptr)
            return {"sparse": [*(_encode(part, members) for part in parts), int(value.shape[1])]}
        case Stored():
            members[name := f"{value.name}.zip"] = value
            return {"stored": name}
        case np.random.RandomState():
            return {"random_state": [_encode(part, members) for part in value.get_state()]}
        case list() | tuple():
            return {"list" if isinstance(value, list) else "tuple": [_encode(item, members) for item in value]}
        case dict():
            return {"pairs": [[_encode(part, members) for part in pair] for pair in value.items()]}
        case _ if fitted and hasattr(value, "get_params"):
            return {"fitted": _entry(Described.of(value), members)}
        case _ if hasattr(value, "get_params"):
            return {"unfitted": _entry(Described.of(value)._replace(attributes={}), members)}
    raise TypeError(f"A {type(value).__name__} cannot be saved in a model file.")


def _packed(array: np.ndarray, members: Members) -> dict[str, Any]:
    """An array in the narrowest type that loses nothing, stored once however often it occurs.

    The first bytes of all its values come first, then the second, and so on, which compresses much better.
    """
    narrow = array
    if array.dtype.kind in "iu" and array.size and array.min() >= 0:
        narrow = array.astype(np.min_scalar_type(array.max()))
    elif array.dtype == np.float64:
        with np.errstate(over="ignore", under="ignore"):
            narrow = single if np.array_equal(single := array.astype(np.float32), array) else array
    planes = np.ascontiguousarray(narrow.ravel().view(np.uint8).reshape(-1, narrow.itemsize).T)
    name = f"{hashlib.sha256(planes.data).hexdigest()[:24]}-{narrow.itemsize}.npy"
    members[name] = planes
    return {"packed": [name, narrow.dtype.str, array.dtype.str, list(array.shape)]}


def _decode(value: Any, archive: Archive) -> Any:
    match value:
        case {"strings": strings}:
            return np.array(strings, dtype=object)
        case {"integers": [dtype, integers]}:
            return np.array(integers, dtype=dtype)
        case {"array": name}:
            return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)  # `read` checks the CRC.
        case {"packed": [name, stored, dtype, shape]}:
            planes = _decode({"array": name}, archive)
            return np.ascontiguousarray(planes.T).ravel().view(stored).astype(dtype, copy=False).reshape(shape)
        case {"sparse": [*parts, n_columns]}:
            values, steps, sizes = (_decode(part, archive) for part in parts)
            columns, starts = steps.cumsum(dtype=steps.dtype), np.append(0, sizes.cumsum())
            index = np.int32 if len(values) < 2**31 else np.int64
            matrix = sparse.csr_array((values, columns.astype(index), starts.astype(index)), (len(sizes), n_columns))
            matrix.check_format()  # The kernels trust the columns.
            return matrix
        case {"stored": name}:
            return Stored(archive.spill, archive.spill.put(archive.read(name)).name)
        case {"fitted": header}:
            return _restore(header, archive)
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
