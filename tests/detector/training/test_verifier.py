import subprocess
import sys

import numpy as np
import pytest

from detector.weights import Weights
from tests.support.packs import write_pack

pytestmark = pytest.mark.slow


def test_a_verifier_is_cut_trained_and_saved_as_the_runtimes_load_it(runtime, tmp_path):
    import torch  # takes seconds

    from detector.networks.inference import VerifierInference
    from detector.training import verifier

    pack, path = write_pack(tmp_path / "pack.zip"), tmp_path / "verifier.safetensors"
    cutter = [sys.executable, "-m", "detector.training.verifier_samples"]
    subprocess.run([*cutter, tmp_path, pack], check=True)
    torch.manual_seed(0)
    model = verifier.Verifier()
    losses = list(verifier.train(model, verifier.Samples(tmp_path), np.linspace(0, 0.5, 15)))
    assert np.mean(losses[-3:]) < 0.7 * losses[0]

    verifier.save(model, path, len(losses))
    size = Weights(path).size
    logits = VerifierInference(Weights(path))(torch.zeros(2, size, size, 3, dtype=torch.uint8))
    assert logits.shape == (2, 5, 3)
