"""Count for thousands of small rules at once, a word at a time."""

from math import ceil, log

import numpy as np

from predinf_lite.arrays import Integers
from predinf_lite.causal.rules import Series


class Lanes:
    """A series cut into equal lanes of at most `most_words` words, to be followed side by side.

    Whatever does not fill a lane is left out, so the counts serve only to rank rules.
    """

    def __init__(self, series: Series, most_words: int) -> None:
        lengths, self.n_symbols = np.diff(series.stretches).ravel(), series.n_symbols
        shortish = int(np.quantile(lengths.repeat(lengths), 0.25))
        # Longer words mean fewer steps, but larger tables: the two costs balance near √N.
        balanced = log(len(series.codes) / 3) / 2 / log(max(self.n_symbols, 2))
        self.word = max(1, min(int(balanced), shortish // 8))
        available = max(1, shortish // self.word - 1)
        stride = available // ceil(available / most_words) * self.word
        span = self.word + stride  # a lane's first word only lets the rules find their feet
        self.begins = np.concatenate(
            [np.arange(begin, end - span + 1, stride) for begin, end in series.stretches.tolist()]
        )
        codes = series.codes[self.begins + np.arange(span).reshape(-1, self.word, 1)]
        self.words = self.n_symbols ** np.arange(self.word)[::-1] @ codes

    def work(self, n_tables: int, n_states: int) -> int:
        """Roughly how many array entries `counts` would fill."""
        return int(n_tables * (self.words.size + 4 * n_states * self.n_symbols**self.word))

    def counts(self, tables: Integers, first_states: Integers) -> Integers:
        """``counts[table, s, x]`` for each table of successors, given each lane's first state."""
        n_tables, n_rows, n_symbols = tables.shape
        offsets = np.arange(n_tables) * n_rows  # all tables together make one large rule
        successors = (tables + offsets[:, None, None]).reshape(-1, n_symbols)
        after = [np.arange(len(successors))]  # by length of word: where (state, word) leads
        for _ in range(self.word):
            after.append(successors.take(after[-1], axis=0).ravel())
        n_words = n_symbols**self.word
        jumps = after.pop() * n_words

        pairs = np.empty((*self.words.shape, n_tables), dtype=np.int64)
        now = (first_states[:, None] + offsets) * n_words
        for words, pair in zip(self.words[..., None], pairs, strict=True):
            now = jumps.take(np.add(now, words, out=pair))
        visits = np.bincount(pairs[1:].ravel(), minlength=len(jumps)).astype(float)

        counts = np.zeros(successors.shape)
        for states in reversed(after):  # credit each word's last symbol, then drop it
            by_symbol = visits.reshape(-1, n_symbols)
            for symbol in range(n_symbols):
                counts[:, symbol] += np.bincount(states, by_symbol[:, symbol], len(counts))
            visits = by_symbol @ np.ones(n_symbols)
        return counts.astype(np.int64).reshape(tables.shape)
