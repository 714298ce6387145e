"""Stop cleanly: a signal unwinds the command, and a run ends with the `compare` that started it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# Set for a child whose standard input is a pipe that its parent holds open for as long as it lives.
_FOLLOWS = "SYNTAXBERT_FOLLOW_PARENT"


@contextmanager
def _handling(numbers: Sequence[int], handler: Callable[[int, Any], None]) -> Iterator[None]:
    """Handle these signals for a while. One that is ignored, as under nohup, stays ignored."""
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [n for n in numbers if is_main and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _follow_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


@contextmanager
def unwinding() -> Iterator[None]:
    """Turn a request to stop into an exit, so that every clean-up runs."""

    def stop(number: int, _: Any) -> None:
        raise SystemExit(128 + number)

    with _handling(_STOPS, stop):
        if os.environ.pop(_FOLLOWS, None):
            threading.Thread(target=_follow_parent, daemon=True).start()
        yield


@contextmanager
def uninterrupted(on_signal: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Put a request to stop off until the block has ended."""
    received: list[int] = []

    def note(number: int, _: Any) -> None:
        received.append(number)
        on_signal()

    with _handling([*_STOPS, signal.SIGINT], note):
        yield
    if received:
        raise SystemExit(128 + received[0])


def run_child(command: Sequence[str]) -> int:
    """Run one of our commands, which stops cleanly when this process is stopped or killed."""
    reading, writing = os.pipe()
    with open(reading, "rb") as theirs, open(writing, "wb") as ours, uninterrupted(ours.close):
        environment = {**os.environ, _FOLLOWS: "1"}
        child = subprocess.run(command, stdin=theirs, stdout=sys.__stderr__, env=environment)
    return child.returncode
