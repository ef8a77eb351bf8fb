"""Reference values, and the inputs that they belong to."""

import json
from pathlib import Path

import numpy as np

import predinf_lite as pi
from predinf_lite import processes


def reference(name):
    return json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text("utf-8"))


DISCRETE = reference("discrete")
TABLES = {case["name"]: case for case in DISCRETE["tables"]}
PROCESSES = {
    "golden_mean": processes.golden_mean(),
    "even": processes.even(),
    "rrxor": processes.rrxor(),
    "period4": processes.periodic([0, 0, 1, 1]),
    "sns": processes.simple_nonunifilar(),
}


def table_of(name):
    case = TABLES[name]
    if "counts" in case:
        return np.array(case["counts"])
    return pi.past_future(PROCESSES[case["process"]], case["past"], case["future"])


def random_table(rows, columns, seed, concentration=0.5):
    cells = np.random.default_rng(seed).dirichlet(np.full(rows * columns, concentration))
    return cells.reshape(rows, columns)
