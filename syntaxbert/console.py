"""How commands talk: results on standard output, everything else on standard error."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from syntaxbert.preprocessing.errors import InputError


@contextmanager
def command_line() -> Iterator[None]:
    """Show our log, and end a user's mistake with one message and status 2."""
    logger, handler = logging.getLogger("syntaxbert"), logging.StreamHandler(sys.stderr)
    handler.addFilter(_mark_warnings)
    handler.setFormatter(logging.Formatter("%(mark)s%(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        logger.removeHandler(handler)


def _mark_warnings(record: logging.LogRecord) -> bool:
    record.mark = "warning: " if record.levelno >= logging.WARNING else ""
    return True
