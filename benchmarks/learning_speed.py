"""The time to learn a machine from 10⁶ symbols, beside sofic and emic; and its growth with N."""

from timing import print_header, print_row, timed  # isort: skip

from functools import partial
from statistics import geometric_mean

from learners import EXAMPLES, emic, n_states, ours, sofic
from random_machines import REPORTING_SEED

LENGTHS = 10**3, 10**4, 10**5, 10**6, 10**7


def main():
    print_header("process", "ours (s)", "sofic (×)", "emic (×)", "states: true, ours, sofic, emic")
    ratios = []
    for name, machine in EXAMPLES.items():
        symbols = machine.sample(10**6, REPORTING_SEED).tolist()  # a list suits the peers best
        runs = [timed(partial(learner, symbols), budget=2) for learner in (ours, sofic, emic)]
        seconds, found = zip(*runs, strict=True)
        ratios.append([peer / seconds[0] for peer in seconds[1:]])
        sizes = ", ".join(map(str, [machine.n_states, *map(n_states, found)]))
        print_row(name, f"{seconds[0]:.2f}", *(f"{r:.1f}" for r in ratios[-1]), sizes)
    means = (f"{geometric_mean(column):.1f}" for column in zip(*ratios, strict=True))
    print_row("geometric mean", "", *means, "")

    print()
    print_header("ours (s) at N =", *(f"{n:,}" for n in LENGTHS))
    for name in ("golden mean", "even", "RRXOR"):
        symbols = EXAMPLES[name].sample(max(LENGTHS), REPORTING_SEED)
        # The budget allows a second run at 10⁷: the first also pays for fresh pages of memory.
        seconds = [timed(partial(ours, symbols[:n]), budget=5)[0] for n in LENGTHS]
        print_row(name, *(f"{s:.2f}" for s in seconds))


if __name__ == "__main__":
    main()
