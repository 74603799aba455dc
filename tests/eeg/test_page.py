"""The examples of docs/eeg.md are short, and are real gates."""

import pytest

from tests.conftest import ROOT
from tests.docs.examples import blocks


@pytest.mark.slow
@pytest.mark.parametrize("code", blocks(ROOT / "docs" / "eeg.md", "python"), ids=["blink", "own"])
def test_an_example_passes_fastica_and_fails_pca(code, user):
    assert len(code.splitlines()) < 20
    user.write("test_ica.py", code)
    user.write("test_pca.py", code.replace("import FastICA", "import PCA as FastICA"))
    user.run("test_ica.py").assert_outcomes(passed=1)
    result = user.run("test_pca.py")
    result.assert_outcomes(failed=1)
    assert "dB is required" in result.text
