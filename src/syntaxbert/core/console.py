"""How commands talk: results on standard output, everything else on standard error."""

import atexit
import gc
import io
import logging
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from syntaxbert.core.errors import InputError, first_line, naming_flags
from syntaxbert.core.escaping import printable
from syntaxbert.core.writing import guarding_inputs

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


# How the system, safetensors, Arrow and torch.save each report a disk that is full.
_NO_ROOM = re.compile(
    "No space left|File too large|quota exceeded|failed writing file|unexpected pos"
)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        mark = "warning: " if record.levelno >= logging.WARNING else ""
        return mark + printable(record.getMessage())


def _fail(message: str) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    raise SystemExit(2) from None


def _drop_output() -> None:
    """Keep Python from trying standard output again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Imports and rows make little garbage to collect. Training's tensors must go sooner.

    At its usual threshold the collector takes a fifth of the time, and a second more at exit.
    """
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def command_line() -> Iterator[None]:
    """Show our log, and end a user's mistake with one message and status 2."""
    logger, handler = logging.getLogger("syntaxbert"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would encode a pipe in its code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with naming_flags(), unwinding(), guarding_inputs():
            yield
            sys.stdout.flush()
    except InputError as error:
        _fail(error.message)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        _drop_output()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except ModuleNotFoundError as error:
        name = str(error.name).partition(".")[0]
        package = {"sklearn": "scikit-learn", "yaml": "pyyaml"}.get(name, name)
        _fail(f"This needs {package}, which is not installed. Run: pip install {package}")
    except MemoryError:
        _fail("There is not enough memory. Split the input, or use a smaller batch.")
    except RecursionError:
        _fail("The input is nested too deeply. Flatten the columns that hold lists or objects.")
    except Exception as error:
        if _NO_ROOM.search(f"{error} {error.__context__}"):
            _fail(
                f"The output cannot be written ({first_line(error)}). The disk may be full: free "
                "some space there and in $TMPDIR, or write elsewhere."
            )
        if isinstance(error, OSError) and error.filename:
            _fail(f"{error.filename} cannot be used ({error.strerror}). Check the path.")
        raise
    finally:
        logger.removeHandler(handler)
