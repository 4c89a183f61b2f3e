"""Shows how far a long command is."""

import sys
import threading


class Progress:
    """A counter that a terminal redraws, and a log gets ten times."""

    def __init__(self, title: str, total: int) -> None:
        self._title, self._total, self._done = title, total, 0
        self._lock = threading.Lock()

    def advance(self) -> None:
        with self._lock:
            self._done += 1
            line = f"{self._title}: {self._done}/{self._total}"
            if sys.stderr.isatty():
                end = "\n" if self._done == self._total else ""
                print(f"\r{line}", end=end, file=sys.stderr, flush=True)
            elif (self._done == self._total
                  or self._done % max(self._total // 10, 25) == 0):
                print(line, file=sys.stderr, flush=True)
