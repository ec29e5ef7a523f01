"""Simulates the data files that the manual's examples read: practice_data.py FOLDER"""

import csv
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from random import Random

Row = dict[str, object]


def inv_logit(x: float) -> float:
    return 1 / (1 + math.exp(-x))


def chance(rng: Random, probability: float) -> int:
    return int(rng.random() < probability)


def poisson(rng: Random, mean: float) -> int:
    count = 0
    while (mean := mean - rng.expovariate(1)) > 0:
        count += 1
    return count


def category(value: float, cutpoints: Iterable[float]) -> int:
    return 1 + sum(value > cutpoint for cutpoint in cutpoints)


def reading(rng: Random) -> Iterator[Row]:
    """Condition B is about 12% slower."""
    items = [rng.gauss(0, 0.1) for _ in range(24)]
    for subject in range(1, 31):
        speed, effect = rng.gauss(6, 0.15), rng.gauss(0.12, 0.06)
        for (item, difficulty), condition in product(enumerate(items, 1), "AB"):
            rt = rng.lognormvariate(speed + difficulty + effect * (condition == "B"), 0.2)
            yield {"subject": subject, "item": item, "condition": condition, "rt": round(rt)}


def participants(rng: Random) -> Iterator[Row]:
    for subject in range(1, 25):
        yield {"subject": subject, "handedness": "left" if chance(rng, 0.2) else "right"}


def stroop(rng: Random) -> Iterator[Row]:
    """Patients and older people are slower, patients have more interference, and slow people err less."""
    conflicts = {"congruent": 0, "neutral": 0.4, "incongruent": 1}
    for subject in range(1, 25):
        is_patient, age, care = subject > 12, 20 + int(45 * rng.random()), rng.gauss(0, 1)
        speed = 6.1 + 0.1 * is_patient + 0.005 * age + 0.1 * care
        interference = rng.gauss(0.1 + 0.08 * is_patient, 0.03)
        for trial, congruency in enumerate(sorted(list(conflicts) * 20, key=lambda _: rng.random()), 1):
            conflict, practice = conflicts[congruency], 0.15 * math.exp(-trial / 10)
            yield {
                "subject": subject,
                "group": "patient" if is_patient else "control",
                "age": age,
                "trial": trial,
                "congruency": congruency,
                "rt": round(rng.lognormvariate(speed + interference * conflict + practice, 0.2)),
                "correct": chance(rng, inv_logit(2.6 + 0.7 * care - 0.8 * conflict)),
            }


def training(rng: Random) -> Iterator[Row]:
    """Training raises attention, which raises recall."""
    for person in range(1, 121):
        trained, education, age = person % 2, 1 + int(4 * rng.random()), 20 + int(45 * rng.random())
        attention, sleep, anxiety = rng.gauss(0.8 * trained, 1), rng.gauss(8 - age / 40, 1), rng.gauss(0, 1)
        before = rng.gauss(14 + 2 * math.sqrt(education) + 0.6 * sleep - anxiety, 2)
        yield {
            "id": person,
            "trained": trained,
            "age": age,
            "education": education,
            "sleep": "" if chance(rng, 0.15) else round(sleep, 1),
            "anxiety": round(rng.gauss(anxiety, 0.4), 2),
            "anxiety_se": 0.4,
            "attention": round(attention, 2),
            "recall_pre": round(before, 1),
            "recall_post": round(rng.gauss(before + 1.5 * attention + 0.5 * trained, 1.5), 1),
        }


def ratings(rng: Random) -> Iterator[Row]:
    for person in range(1, 21):
        leniency = rng.gauss(0, 0.5)
        for item, frame, _ in product(range(1, 4), ("gain", "loss"), range(4)):
            liking = leniency - 0.6 * (frame == "loss")
            slider = 100 * inv_logit(rng.gauss(liking, 1.2))
            yield {
                "id": person,
                "item": f"q{item}",
                "frame": frame,
                "rating": category(rng.gauss(liking + 0.2 * item, 1), (-1.2, -0.3, 0.5, 1.3)),
                "answer": ("no", "perhaps", "yes")[category(rng.gauss(liking, 1), (-0.6, 0.3)) - 1],
                "slider": 0 if slider < 8 else 100 if slider > 92 else round(slider),
            }


def recognition(rng: Random) -> Iterator[Row]:
    """Old words have a d' of about 1.3, and an SD of 1.25."""
    for person in range(1, 13):
        bias, sensitivity = rng.gauss(0, 0.3), rng.gauss(1.3, 0.3)
        for old in (0, 1) * 50:
            rating = category(rng.gauss(bias + old * sensitivity, 1 + old / 4), (-0.5, 0.1, 0.6, 1.1, 1.8))
            yield {
                "id": person,
                "old": old,
                "rating": rating,
                "said_old": int(rating > 3),
                "confidence": math.ceil(abs(rating - 3.5)),
            }


def discrimination(rng: Random) -> Iterator[Row]:
    """Noise raises the threshold by 3."""
    for subject in range(1, 11):
        threshold, sigma = rng.gauss(0, 2), rng.lognormvariate(1.6, 0.2)
        for condition, x in product(("quiet", "noise"), range(-15, 16, 5)):
            z = (x - threshold - 3 * (condition == "noise")) / sigma
            louder = sum(chance(rng, 0.01 + 0.49 * math.erfc(-z / math.sqrt(2))) for _ in range(20))
            yield {"subject": subject, "condition": condition, "x": x, "n": 20, "louder": louder}


def decisions(rng: Random) -> Iterator[Row]:
    """A diffusion, in steps of 2 ms."""
    step = 0.002
    for participant in range(1, 9):
        skill, caution, ndt = rng.gauss(1, 0.3), rng.lognormvariate(0, 0.1), rng.lognormvariate(-1.2, 0.1)
        for difficulty, instruction, _ in product(("easy", "hard"), ("accuracy", "speed"), range(15)):
            drift, bound = (
                skill + (difficulty == "easy"),
                caution * (0.55 if instruction == "speed" else 0.85),
            )
            evidence, time = 0.0, ndt
            while abs(evidence) < bound:
                evidence, time = evidence + rng.gauss(drift * step, math.sqrt(step)), time + step
            yield {
                "participant": participant,
                "difficulty": difficulty,
                "instruction": instruction,
                "rt": round(time, 3),
                "correct": int(evidence > 0),
            }


def choices(rng: Random) -> Iterator[Row]:
    """The delta rule. Option 1 pays 80% of the time, and option 0 pays 20%."""
    for subject in range(1, 11):
        rate, gain, values = inv_logit(rng.gauss(-1, 0.4)), rng.lognormvariate(1.2, 0.2), [0.5, 0.5]
        for trial in range(1, 61):
            choice = chance(rng, inv_logit(gain * (values[1] - values[0])))
            reward = chance(rng, 0.8 if choice else 0.2)
            values[choice] += rate * (reward - values[choice])
            yield {"subject": subject, "trial": trial, "choice": choice, "reward": reward}


def colours(rng: Random) -> Iterator[Row]:
    """With more colours to remember, people guess more often. A tenth of their memories are of a lure."""
    for person in range(1, 9):
        capacity = rng.gauss(3, 0.4)
        for size in (2, 3) * 40:
            lures = [rng.uniform(-3.14, 3.14) for _ in range(size - 1)]
            recalled = rng.gauss(lures[0] if chance(rng, 0.1) else 0, 0.15 * size)
            error = recalled if chance(rng, inv_logit(capacity - 0.7 * size)) else rng.uniform(-3.14, 3.14)
            yield {
                "id": person,
                "set_size": size,
                "error": round(math.remainder(error, 6.28), 3),
                "lure1": round(lures[0], 3),
                "lure2": round(lures[1], 3) if size == 3 else "",
            }


def diary(rng: Random) -> Iterator[Row]:
    """People drink on more days, and more, at weekends. Mood carries over from day to day."""
    for person in range(1, 21):
        thirst, temper, carried = rng.gauss(0.8, 0.3), rng.gauss(5, 1), 0.0
        for day in range(1, 22):
            weekend, carried = int(day % 7 in (6, 0)), rng.gauss(0.4 * carried, 1)
            drinks = chance(rng, 0.4 + 0.4 * weekend) * poisson(rng, math.exp(thirst + 0.4 * weekend))
            mood = round(temper + 0.5 * weekend + carried, 1)
            yield {"id": person, "day": day, "weekend": weekend, "drinks": drinks, "mood": mood}


def forgetting(rng: Random) -> Iterator[Row]:
    for subject in range(1, 13):
        start = rng.gauss(80, 8)
        for delay in (0, 1, 2, 4, 7, 14):
            recall = rng.gauss(start * math.exp(-0.15 * delay), 4)
            yield {"subject": subject, "delay": delay, "recall": round(recall, 1)}


def studies(rng: Random) -> Iterator[Row]:
    for study in range(1, 17):
        se = rng.uniform(0.08, 0.3)
        yield {"study": study, "d": round(rng.gauss(rng.gauss(0.35, 0.15), se), 2), "se": round(se, 2)}


TABLES: list[Callable[[Random], Iterator[Row]]] = [
    *(reading, stroop, participants, training, ratings, recognition, discrimination),
    *(decisions, choices, colours, diary, forgetting, studies),
]


def write(path: Path, rows: list[Row]) -> None:
    if path.exists():
        sys.exit(f"{path} exists already; name a new folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main(folder: Path) -> None:
    tables = {table.__name__: list(table(Random(1))) for table in TABLES}
    for name, rows in tables.items():
        write(folder / f"{name}.csv", rows)
    for subject in range(1, 5):
        own = [row for row in tables["stroop"] if row["subject"] == subject]
        trials = [{key: row[key] for key in ("trial", "congruency", "rt", "correct")} for row in own]
        write(folder / "raw" / f"p{subject:02}_stroop.csv", trials)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
