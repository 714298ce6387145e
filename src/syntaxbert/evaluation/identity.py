"""Compare the identities of two runs. `training/identity.py` says what one holds."""

from typing import Any

Identity = dict[str, Any]

# These differ between the seeds of one system. `start` stands for `weights` there.
PER_SEED = ("seed", "control_seed", "data_seed", "weights")
SET_PREFIX = "rows of "


def differences(before: Identity, now: Identity) -> dict[str, tuple[Any, Any]]:
    """Return both values of each entry that differs. An entry that one lacks cannot be checked."""
    return {
        key: (before[key], now[key]) for key in now if key in before and before[key] != now[key]
    }


def in_words(changes: dict[str, tuple[Any, Any]]) -> str:
    """Write differences so that they can follow "was run with"."""
    return "; ".join(f"{key} {old}, and now it is {new}" for key, (old, new) in changes.items())


def shared_by_seeds(identity: Identity) -> Identity:
    """Return what two runs must agree on to be seeds of one system. Sets are checked apart."""
    return {
        key: value
        for key, value in identity.items()
        if key not in PER_SEED and not key.startswith(SET_PREFIX)
    }
