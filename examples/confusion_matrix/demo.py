"""Trains two small classifiers on made-up animals, and logs their confusion matrices to logs/. Needs tensorboardX."""

import random
import time

from log_matrix import add_matrix
from tensorboardX import SummaryWriter  # type: ignore[import]

# Each animal is a cloud of points around its place.
PLACES = {"cat": (0, 0), "lynx": (2, 1), "fox": (5, 0), "dog": (7, 2), "wolf": (8, 4), "owl": (1, 6), "hawk": (3, 7)}
CLASSES = list(PLACES)


def example(label: int) -> complex:
    x, y = PLACES[CLASSES[label]]
    return complex(random.gauss(x, 1), random.gauss(y, 1))


def evaluate(centres: list[complex]) -> list[list[int]]:
    counts = [[0] * len(CLASSES) for _ in CLASSES]
    for actual, row in enumerate(counts):
        for _ in range(200):
            point = example(actual)
            distances = [abs(point - centre) for centre in centres]
            row[distances.index(min(distances))] += 1
    return counts


def train(rate: float) -> None:
    centres = [complex(random.gauss(4, 2), random.gauss(3, 2)) for _ in CLASSES]
    with SummaryWriter(f"logs/rate_{rate}") as writer:
        for step in range(30):
            centres = [centre + rate * (example(label) - centre) for label, centre in enumerate(centres)]
            add_matrix(writer, "validation", evaluate(centres), CLASSES, step)
            writer.flush()
            time.sleep(0.2)  # Slow enough to watch.


if __name__ == "__main__":
    train(0.2)
    train(0.03)
