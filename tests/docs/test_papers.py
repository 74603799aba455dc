import importlib
import subprocess
import sys

import numpy as np
import pytest

from tests.conftest import ROOT

PAPERS = ROOT / "docs" / "papers"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PAPERS)
    return importlib.import_module


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["noise", "coding"])
def test_one_command_redraws_a_papers_figures(paper, tmp_path):
    command = [sys.executable, PAPERS / f"{paper}.py", "--quick", "--out", tmp_path]
    run = subprocess.run(command, check=True, capture_output=True, text=True)
    assert "100%" in run.stderr
    committed = {path.name for path in (PAPERS / "figures").glob(f"{paper}-*.png")}
    assert {path.name for path in tmp_path.iterdir()} == committed


# Measured at σ = 0.1 on 100 trials, with scikit-learn 1.9.1 and a separate JADE.
FIGURE_4 = {
    "FastICA": [20.0, 19.8, 19.5, 18.9, 18.5, 15.5, 7.4, 5.1, 6.8, 14.0, 17.4, 18.5, 18.5],
    "JADE": [19.5, 18.2, 17.8, 16.8, 15.5, 8.3, 1.4, 1.7, 1.6, 3.9, 9.7, 12.3, 11.9],
}


# On 100 trials, JADE's means have a standard error of half the tolerance.
@pytest.mark.slow
@pytest.mark.parametrize(("method", "trials"), [("FastICA", 100), ("JADE", 1000)])
@pytest.mark.filterwarnings("ignore")
def test_figure_4_matches_independent_implementations(script, method, trials):
    noise = script("noise")
    scores = [noise.thirteen_source_trial(0.1, trial, [method])[1] for trial in range(trials)]
    tolerance = [2 if 1.9 <= shape <= 2.5 else 1 for shape in noise.SHAPES]
    assert (np.abs(np.mean(scores, axis=0) - FIGURE_4[method]) <= tolerance).all()


@pytest.mark.slow
@pytest.mark.parametrize("corpus", ["speech", "music"])
def test_generated_audio_shows_the_gap_between_the_modes(corpus, script):
    coding = script("coding")

    def gap_db(alpha):
        def mer_db(pair, mode):
            return coding.mer_db(coding.draw(corpus, pair, kbps=32, alpha=alpha, mode=mode))

        # The table's 30 pairs: one pair's gap scatters by 5 to 10 dB.
        return np.median([mer_db(pair, "joint") - mer_db(pair, "stereo") for pair in range(30)])

    # On recordings the means are 45.2 against 46.0 dB, and 53.0 against 29.4.
    assert abs(gap_db(0.1)) < 3
    assert gap_db(0.9) > 15
