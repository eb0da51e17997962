import numpy as np
import pytest

from forecastlab.core.calibration.verdict import NO_EVIDENCE, RIVALS, running_verdict


def test_the_evidence_by_hand():
    # Against 90%, a slope b gives odds of 9 to the power of b. Here there is one hit, and four misses.
    rivals = [(9**slope / (1 + 9**slope), weight) for slope, weight in RIVALS.items()]
    evidence = sum(weight * (sure / 0.9) * ((1 - sure) / 0.1) ** 4 for sure, weight in rivals)
    assert sum(RIVALS.values()) == pytest.approx(1)
    test = running_verdict([0.9, 0.9, 0.1, 0.9, 0.9], [1, 0, 1, 0, 0])
    assert test == ("overconfident", pytest.approx(1 / evidence), 0)


@pytest.mark.parametrize(("right", "fault"), [(6, "overconfident"), (7, "overconfident"), (9, "underconfident")])
def test_the_fault_shows_at_the_promised_number_of_answers(right, fault):
    y = np.arange(10) < right
    rounds = 1 + int(running_verdict([0.8] * 10, y).more_answers) // 10
    verdicts = [running_verdict([0.8] * 10 * n, np.tile(y, n)).verdict for n in (rounds - 1, rounds)]
    assert verdicts == [NO_EVIDENCE, fault]


@pytest.mark.slow
def test_a_calibrated_player_survives_twenty_looks():
    random = np.random.default_rng(0)
    p = random.choice([0.5, 0.6, 0.7, 0.8, 0.9, 0.99], (200, 200))
    games = zip(p, random.random(p.shape) < p, strict=True)
    faulted = [any(running_verdict(p[:n], y[:n]).verdict != NO_EVIDENCE for n in range(10, 201, 10)) for p, y in games]
    assert np.mean(faulted) <= 0.05
