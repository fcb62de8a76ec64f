import numpy as np
import pytest

from netloupe.collapse.finding import Finding
from netloupe.collapse.geometric_rule import Check, GeometricEvidence


def evidence(network, *, model=(0.5, 0.5, 0.5, 0.5), distance=0.1, spread=0.005, growth=0.3, bridges=0.1):
    return GeometricEvidence(
        network=np.array(network),
        model=np.array(model),
        shuffled=np.array([network[0], 0.1, 0, 0]),
        spread=np.full(4, spread),
        error=np.full(4, spread / 2),
        distance=distance,
        distance_error=0.005,
        distance_limit=0.35,
        drift_limit=0.2,
        degree_growth=Check(value=growth, error=0.01, limit=0.4),
        bridges=Check(value=bridges, error=0.005, limit=0.05),
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (evidence([0.5, 0.5, 0.45, 0.4]), Finding("clustering kept", 3)),
        (evidence([0.5, 0.4, 0.2, 0.4]), Finding("clustering lost", 2)),
        (evidence([0.5, 0.4, 0.4, 0.28]), Finding("clustering kept", 3, "fades")),
        (evidence([0.5, 0.4, 0.4, 0.27]), Finding("clustering lost", 3, "self-similar")),
        (evidence([0.5, 0.5, 0.7, 0.1]), Finding("clustering grows", 2)),
        (evidence([0.5] * 4, distance=0.5), Finding("curve moves")),
        (evidence([0.5] * 4, distance=0.36), Finding("curve moves", None, "can't tell")),
        (evidence([0.5] * 4, distance=0.25), Finding("curve drifts")),
        (evidence([0.5] * 4, growth=0.5), Finding("links stay apart")),
        (evidence([0.5] * 4, growth=0.39), Finding("clustering kept", 3, "can't tell")),
        (evidence([0.5] * 4, bridges=0.01), Finding("few bridges")),
        (evidence([0.5] * 4, bridges=0.045), Finding("few bridges", None, "self-similar")),
        (evidence([0.5, 0.4, 0.2, 0.4], bridges=0.01), Finding("clustering lost", 2)),
        (evidence([0.7, 0.6, 0.5, 0.5]), Finding("beyond the model")),
        (evidence([0.05] * 4), Finding("few triangles")),
        (evidence([0.5, 0.1, 0, 0], model=[0.5, 0.11, 0.01, 0]), Finding("no contrast")),
        (evidence([0.5] * 4, spread=0.3), Finding("no contrast", None, None)),
        (evidence([0.5, 0.5, 0.5, 0], model=[0.5, 0.5, 0.5, np.nan]), Finding("clustering kept", 2)),
    ],
)
def test_each_part_of_the_rule(given, expected):
    assert given.finding() == expected


def test_noise_never_lowers_the_limit_below_the_shuffled_circle():
    noisy = evidence([0.5, 0.5, 0.5, -0.01], spread=0.18)
    assert noisy.judged[3] and noisy.limit[3] == 0 and noisy.finding().cause == "clustering lost"
