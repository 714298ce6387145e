import pytest

from tests.graft.conftest import base  # noqa: F401
from tests.helpers import pairs, write


@pytest.fixture
def adapt(train, base, tmp_path):  # noqa: F811
    """Train `dep` on the frozen base, from parsed rows and with a cache of its own."""
    flags = ["--model_name_or_path", base, "--architecture", "dep", "--freeze_encoder"]
    flags += ["--compare_words", "--encoder_layers", 1, 2, "--graph_size", 12]
    flags += ["--validation_file", write(tmp_path / "dev.jsonl", pairs(24, seed=1))]
    flags += ["--cache_dir", tmp_path / "cache", "--skip_label_check"]
    return lambda *more, **options: train(*flags, *more, **options)
