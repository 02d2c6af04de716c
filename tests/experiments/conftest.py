import pytest

from experiments.config import load_config


@pytest.fixture
def config():
    return load_config()
