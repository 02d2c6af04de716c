"""A sentence model's folder, from the cache of the Hugging Face hub or else from the hub itself."""

from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors

from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import Advance, notes, stage
from polytopic.text.embeddings.network import GRAPHS, NEEDED, OPTIONAL, WEIGHTS, network_file

_SECONDS = 20  # For the hub to answer.


def hub_folder(name: str, revision: str | None) -> Path:
    """It is named after the model's commit. A model that is cached needs no network, and is not updated."""
    try:
        cached = hub.try_to_load_from_cache(name, NEEDED[0], revision=revision)
        if isinstance(cached, str) and network_file(Path(cached).parent):
            return Path(cached).parent
        return _downloaded(name, revision)
    except (errors.HFValidationError, errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
        raise ValueError(
            f"{name!r} is neither a folder nor a model that the Hugging Face hub offers"
            f"{f' at the revision {revision}' * bool(revision)}. A model's name has the form OWNER/MODEL."
        ) from error
    except Exception as error:  # The hub's client has changed its HTTP library, and so its errors, more than once.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ValueError(
            f"The embedding model {name} is not on this computer, and could not be downloaded ({cause}). Connect to "
            f"the internet and try again. Or run `hf download {name} --local-dir FOLDER` on another computer, copy "
            f"that folder here, and give it as {option('embeddings', 'FOLDER')}."
        ) from error


def _downloaded(name: str, revision: str | None) -> Path:
    """The network comes last, so a folder that has it is whole."""
    listed = hub.model_info(name, revision=revision, files_metadata=True, timeout=_SECONDS).siblings or []
    sizes = {file.rfilename: file.size or 0 for file in listed}
    network = next((file for file in (*GRAPHS, WEIGHTS) if file in sizes), "")
    files = [file for file in (*OPTIONAL, *NEEDED, f"{network}_data", network) if file in sizes]
    size, folder = sum(map(sizes.__getitem__, files)), Path(name)
    notes.info(f"Downloading {name} ({size / 1e6:.0f} MB). Later runs need no network.", extra={"is_early": True})
    with stage(f"Downloading {size / 1e6:.0f} MB", size) as advance:
        bar = _silent_bar(advance) if uses_flags() else None  # Outside the command, the hub's own bars show.
        for file in files:
            path = Path(hub.hf_hub_download(name, file, revision=revision, tqdm_class=bar))
            folder = path.parents[file.count("/")]
    return folder


def _silent_bar(advance: Advance) -> Any:
    class Bar(hub.utils.tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

    return Bar
