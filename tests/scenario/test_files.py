import numpy as np
import pytest

from pytest_icafair import Scenario
from pytest_icafair.scenario.drawing import draw
from pytest_icafair.scenario.files import read_scenarios
from pytest_icafair.scenario.library import library, select
from tests.conftest import ROOT

FORMAT_1 = ROOT / "tests" / "data" / "scenarios-format-1.toml"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "my checks.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_scenarios(path)

    return read


def test_a_format_1_file_is_read_whole_with_its_sweeps():
    scenarios = read_scenarios(FORMAT_1)
    assert [scenario.name for scenario in scenarios] == [
        *("électrodes-snr_db20", "électrodes-snr_db26.5", "own-matrix"),
        *("coded-kbps48-joint", "coded-kbps48-dual", "coded-kbps64-joint", "coded-kbps64-dual"),
    ]
    shapes = [draw(scenario, 0, 0).X.shape for scenario in scenarios[1:4]]
    assert shapes == [(5, 20_000), (2, 5000), (2, 2**15)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda b: b.replace(b"\n", b"\r\n"),
        lambda b: b"\xef\xbb\xbf" + b,
        lambda b: b.replace(b"1.0,", b"1,").replace(b"20000", b"2e4").replace(b"10.0", b"10"),
        lambda b: b.replace(b'["offset", "float32"]', b'["float32", "offset"]'),
    ],
    ids=["windows line ends", "byte-order mark", "1 for 1.0", "another order"],
)
def test_a_file_as_people_save_it_gives_the_same_draws(saved, read):
    clean, scenarios = read_scenarios(FORMAT_1), read(saved(FORMAT_1.read_bytes()))
    assert scenarios == clean
    np.testing.assert_array_equal(draw(scenarios[0], 0, 0).X, draw(clean[0], 0, 0).X)


def test_every_scenario_survives_being_written_as_toml(read):
    scenarios = [*library(), *read_scenarios(FORMAT_1), Scenario(name='a "b" \\ 🎵')]
    assert read("\n".join(scenario.to_toml() for scenario in scenarios)) == scenarios


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("sigmma = 0.1", "unknown key 'sigmma'. Did you mean 'sigma'"),
        ("sweep.sigmma = [0.1]", "Did you mean 'sigma'"),
        ('sources = "super-gausian"', "sources cannot be .* Did you mean 'super-gaussian'"),
        ('awkward = ["int61"]', "awkward cannot be .* Did you mean 'int16'"),
        ('awkward = ["int16", "float32"]', "awkward cannot hold both"),
        ('sigma = "0.1"', "sigma must be a number"),
        ("sigma = nan", "sigma must be finite"),
        ("sigma = [0.1, 0.2]", r"use sweep\.sigma"),
        ("sigma = 0,1", "not valid TOML.*line 3"),
        ("fraction = 80", r"write 0\.8"),
        ("sigma = 0\nfraction = 0.5", "Use min_mer_db"),
        ("kbps = 65\nmin_mer_db = 20", "nearest legal rate is 64"),
        ("n_sources = 2\nsigma = 0.3\nnoise = [[1, 0], [0, 1]]", "Leave out sigma"),
        ("kbps = 64", "min_mer_db is needed"),
        ("kbps = 64\nsigma = 0.1", "sigma cannot go with kbps"),
        ('mode = "dual"', "mode needs kbps"),
        ("sources = 1.9", "no calibrated demand"),
        ("n_samples = 50", "a non-separator could meet it"),
        ("n_sources = 1", "n_sources must be at least 2"),
        ("n_samples = 10_000_000_000", "over the limit"),
        ("trials = 1_000_000", "trials must be at most 10,000"),
        ("mixing = [[1, 2], [3]]", "mixing must be an array"),
        ("condition = 1979-05-27", "condition must be a number"),
        ("sources = { a = 1 }", "sources cannot be"),
        (
            f"sweep.n_samples = {[*range(99)]}\nsweep.sigma = {[*range(99)]}",
            "1,000 scenarios at most",
        ),
        ('[[scenario]]\nname = "mine"', "2 scenarios have the name 'mine'"),
        ("[[scenario]]", "needs a name"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(lines, message, read):
    with pytest.raises(ValueError, match=rf"my checks\.toml: .*{message}"):
        read(f'[[scenario]]\nname = "mine"\n{lines}')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no scenario"),
        ('[scenario]\nname = "a"', "double brackets"),
        ('[[scenarios]]\nname = "a"', "Did you mean 'scenario'"),
        ("sigma = 0.1", r"after a \[\[scenario\]\]"),
        ("format = 2", "Upgrade"),
        ('format = "1"', "format must be a number"),
        ("# é".encode("cp1252"), "not UTF-8"),
        ("#" * 2**21, "over the limit"),
    ],
    ids=range(8),
)
def test_a_file_that_is_not_scenarios_says_why(content, message, read):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_the_sets_are_nested_and_quick_is_accuracy_only():
    quick, standard, full = (set(select(name)) for name in ("quick", "standard", "full"))
    assert quick < standard < full
    assert {scenario.kind for scenario in quick} == {"accuracy"}


def test_selections():
    assert {scenario.codec for scenario in select("opus*")} == {"opus"}
    assert len(select([f"{FORMAT_1}::coded-*-dual", "noise-high"])) == 3
    with pytest.raises(ValueError, match="Did you mean 'standard'"):
        select("standrad")
    with pytest.raises(ValueError, match=r"absent\.toml: cannot be read"):
        select("absent.toml")


def test_a_draw_depends_on_the_problem_but_not_its_name_or_threshold():
    first = draw(Scenario(sigma=0.05), 0, 0).X
    np.testing.assert_array_equal(first, draw(Scenario(name="b", sigma=0.05, fraction=0.2), 0, 0).X)
    for seed, trial in ((1, 0), (0, 1)):
        assert not np.allclose(first, draw(Scenario(sigma=0.05), seed, trial).X)
