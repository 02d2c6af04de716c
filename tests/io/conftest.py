import pytest

from polytopic.io.documents import Reading, as_table


@pytest.fixture
def columns_of(tmp_path):
    """Saves the content under the name, and reads every column of that file."""

    def columns_of(name, content, **reading):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return {name: list(cells) for name, cells in as_table(tmp_path / name, Reading(**reading), []).columns.items()}

    return columns_of
