import pytest
import yaml


@pytest.fixture
def config(root):
    return yaml.safe_load((root / "config.yaml").read_text(encoding="utf-8"))
