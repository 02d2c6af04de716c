"""Read a model file of any format version. What comes out is always in today's."""

import os
from pathlib import Path
from typing import Any

from polytopic.storage.archive import FORMAT_VERSION, opened
from polytopic.storage.folder import MODEL


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model that `save` wrote, in this release or an earlier one.

    Parameters
    ----------
    path : str or path-like
        A model file, or a folder of results that contains `model.zip`.

    Returns
    -------
    estimator
        The fitted model. For a folder this is only its estimator, whereas `open_analysis` gives the whole analysis.

    Raises
    ------
    ValueError
        If the file is damaged, or was written in a newer format.

    Examples
    --------
    >>> from polytopic import GDM
    >>> GDM(2, random_state=0).fit([[9, 1, 0], [8, 2, 0], [0, 1, 9]]).save("model.zip")
    >>> load("model.zip").n_components_
    2
    """
    with opened(Path(path, MODEL) if os.path.isdir(path) else path) as archive:
        model = archive.estimator()
    if archive.version == FORMAT_VERSION:
        return model
    from polytopic.storage.migrations import migrated_estimator

    return migrated_estimator(model)


def load_analysis(path: Path) -> dict[str, Any]:
    """The plain values of the analysis in a folder's model file."""
    with opened(path) as archive:
        saved = archive.analysis() if archive.version == FORMAT_VERSION else archive.estimator()
    if archive.version < FORMAT_VERSION:
        from polytopic.storage.migrations import migrated_analysis

        saved = migrated_analysis(saved)
    if saved is None:
        raise ValueError(f"{path} is a bare estimator, without words or column names. Open it with polytopic.load.")
    return saved
