from types import SimpleNamespace

import pandas as pd
import pytest

from polytopic.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder. Data frames among the keywords are first saved as `NAME.csv`."""
    monkeypatch.chdir(tmp_path)

    def run(command, code=0, **frames):
        for name, frame in frames.items():
            frame.to_csv(f"{name}.csv", index=False)
        result, (out, err) = main(command.split()), capsys.readouterr()
        assert result == code, err
        lines = [line for line in err.splitlines() if not line.startswith("Compiling") and not line.endswith(" s")]
        read = lines.pop(0) if lines and lines[0].startswith("Read ") else ""
        assert code == 0 or len(lines) == 1
        return SimpleNamespace(out=out, err="\n".join(lines), read=read)

    return run


@pytest.fixture
def table():
    return lambda path: pd.read_csv(path, dtype={"id": str}, keep_default_na=False, na_values=[""])
