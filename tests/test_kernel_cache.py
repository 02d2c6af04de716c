import os
import subprocess
import sys

import pytest

SCRIPT = """
import hashlib
from polytopic import CoSAC, MiFMRegressor, TopicModel
from polytopic.metrics import perplexity
from polytopic.simulate import simulate_interactions, simulate_lda

counts = simulate_lda(1500, n_words=600, n_topics=20, length=200, random_state=0).counts
model = CoSAC().fit(counts * 0.37)
table = simulate_interactions(301, 5, random_state=0)
mifm = MiFMRegressor(n_sweeps=30, burn_in=10, random_state=0).fit(table.frame, table.y)
for result in (model.components_, model.transform(counts), mifm.predict(table.frame)):
    print(hashlib.sha256(result.tobytes()).hexdigest())
ours = TopicModel(random_state=0).fit(counts)
print(hashlib.sha256(ours.components_.tobytes() + ours.transform(counts).tobytes()).hexdigest())
print(perplexity(model.components_, counts, counts))
"""


def test_kernels_give_the_same_bits_fresh_from_the_compiler_and_from_the_cache(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment) for _ in range(2))
    assert list(tmp_path.rglob("*.nbc"))
    assert fresh.splitlines() == cached.splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a home")
def test_a_read_only_install_without_a_home_gets_a_cache_of_its_own():
    script = (
        "import os; os.environ.pop('NUMBA_CACHE_DIR', None); os.access = lambda *_: False\n"
        "import numba, polytopic; assert os.path.isdir(numba.config.CACHE_DIR); print(numba.config.CACHE_DIR)"
    )
    folder = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.strip()
    assert not os.path.exists(folder)


def test_a_cached_kernel_is_loaded_without_the_compiler():
    script = (
        "import sys, numpy; from polytopic.text._kernels import numbered\n"
        "print(*numbered(numpy.array([7, 5, 7]))[0], 'numba.np.arraymath' in sys.modules)"
    )
    _, cached = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    assert cached.split() == [b"0", b"1", b"0", b"False"]
