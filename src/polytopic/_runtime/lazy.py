"""pandas, imported on first use. On a small file, the command would spend longer on that than on its work.

`lazy_loader.load` does not serve here: it enters pandas in `sys.modules`, where Polars finds it and so imports it.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["is_pandas", "pd"]


def is_pandas(value: object) -> bool:
    """Whether it is a frame or a series, which it cannot be if nobody has imported pandas."""
    return "pandas" in sys.modules and isinstance(value, pd.DataFrame | pd.Series)


class _Pandas:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("pandas"), name)


if TYPE_CHECKING:
    import pandas as pd
else:
    pd = _Pandas()
