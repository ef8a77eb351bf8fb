"""What every benchmark shares. Import it first: it holds BLAS to one thread."""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", PREDINF_QUIET="1")

import time
from collections.abc import Callable


def processor_seconds() -> float:
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def timed(job: Callable[[], object], budget: float = 1.0) -> tuple[float, object]:
    """The least processor time of `job`, children included, over runs that fill `budget`."""
    times: list[float] = []
    while sum(times) < budget:
        began = processor_seconds()
        result = job()
        times.append(processor_seconds() - began)
    return min(times), result


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
