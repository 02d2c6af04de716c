from itertools import count

import pytest

from polytopic.experiments.codehash import code_hash

MAIN = '''
from polytopic.helper import double
from polytopic import whole

LIMIT = 3

def run(x: int) -> int:
    """Words."""
    from polytopic.helper import late
    return late(double(x)) + LIMIT + whole.one()

def unused():
    return 1
'''
HELPER = "def double(x):\n    return 2 * x\n\ndef late(x):\n    return x + 5\n\ndef idle():\n    return 7\n"
WHOLE = "def one():\n    return 11\n"


@pytest.fixture
def hash_with(tmp_path):
    numbers = count()

    def edited(old="", new=""):
        package = tmp_path / str(next(numbers)) / "polytopic"
        package.mkdir(parents=True)
        assert old in MAIN + HELPER + WHOLE
        for name, text in {"__init__": "", "main": MAIN, "helper": HELPER, "whole": WHOLE}.items():
            (package / f"{name}.py").write_text(text.replace(old, new))
        return code_hash("polytopic.main:run", source=package.parent)

    return edited


@pytest.mark.parametrize("edit", [("2 * x", "3 * x"), ("LIMIT = 3", "LIMIT = 4"), ("+ 5", "+ 6"), ("11", "12")])
def test_an_edit_to_code_that_runs_changes_the_hash(hash_with, edit):
    assert hash_with(*edit) != hash_with()


@pytest.mark.parametrize(
    "edit",
    [("Words.", "Other words."), ("x: int", "x: float"), ("return 7", "return 8"), ("2 * x", "(2*x)  # Why.")],
)
def test_any_other_edit_does_not(hash_with, edit):
    assert hash_with(*edit) == hash_with()


def test_a_misspelt_function_is_named():
    with pytest.raises(LookupError, match="defines no lad"):
        code_hash("polytopic.experiments.methods.gibbs:lad")
