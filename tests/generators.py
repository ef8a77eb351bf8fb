"""Random machines, and ways to disguise a machine without changing its process."""

import numpy as np

import predinf_lite as pi


def random_unifilar(n_states, n_symbols, seed, forbidden=0.2):
    """One symbol from each state goes round a ring, so that every state is recurrent."""
    rng, transitions = np.random.default_rng(seed), np.zeros((n_symbols, n_states, n_states))
    for state in range(n_states):
        targets, chances = rng.integers(n_states, size=n_symbols), 0.1 + rng.random(n_symbols)
        allowed, ring = rng.random(n_symbols) > forbidden, rng.integers(n_symbols)
        targets[ring], allowed[ring] = (state + 1) % n_states, True
        transitions[range(n_symbols), state, targets] = chances * allowed / (chances @ allowed)
    return pi.Machine(transitions)


def random_chain(n_symbols, order, seed=0):
    """A Markov chain whose states are its last `order` symbols."""
    states = np.arange(n_symbols**order)
    chances = np.random.default_rng(seed).dirichlet(np.ones(n_symbols), len(states))
    transitions = np.zeros((n_symbols, len(states), len(states)))
    for x in range(n_symbols):
        transitions[x, states, (states * n_symbols + x) % len(states)] = chances[:, x]
    return pi.Machine(transitions)


def disguised(machine, seed):
    """Each state doubled, each edge shared unevenly between the copies, and all shuffled."""
    rng = np.random.default_rng(seed)
    doubled = np.tile(machine.transitions, (1, 2, 1))
    shares = rng.uniform(0.1, 0.9, doubled.shape)
    transitions = np.concatenate([doubled * shares, doubled * (1 - shares)], axis=2)
    order = rng.permutation(2 * machine.n_states)
    return pi.Machine(transitions[:, order][:, :, order], machine.alphabet)


def backwards(machine):
    """The generator of the same series read from right to left."""
    weights = machine.stationary
    return pi.Machine(machine.transitions.transpose(0, 2, 1) * weights / weights[:, None])
