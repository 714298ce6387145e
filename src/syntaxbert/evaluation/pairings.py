"""Which system is tested against which: the baseline, and the controls of a model."""

from collections.abc import Iterator

from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.system_names import Systems, kind_of, known_settings, shots_of, varied

# A run's kind is its architecture and its marks, joined by "+". These marks take something from a
# model, and those add something to it.
_CONTROL_MARKS = frozenset(
    [
        *("random", "chain", "unlabelled", "no-graph"),
        *("test-random", "test-chain", "test-unlabelled", "test-shuffled"),
    ]
)
_ADDED_MARKS = frozenset(["augmented", "compare_words"])


def choose_baseline(systems: Systems, named: str | None) -> str:
    """Return the named system, or the first of that kind. By default it is bert, or the first."""
    if named in systems:
        return named
    of_kind = [name for name, runs in systems.items() if kind_of(runs) == (named or "bert")]
    if named and not of_kind:
        raise InputError(f'--baseline "{named}" is not one of {", ".join(systems)}.')
    return (of_kind or list(systems))[0]


def _closest(systems: Systems, name: str, candidates: list[str]) -> str | None:
    """Return the candidate with as many shots that differs in the fewest settings."""

    def distance(other: str) -> int:
        return len(varied(known_settings([systems[name][0], systems[other][0]])))

    fair = [each for each in candidates if shots_of(systems[each]) == shots_of(systems[name])]
    return min(fair, key=distance, default=None)


def against_baseline(systems: Systems, baseline: str, is_exact: bool) -> dict[str, str]:
    """Map each system to its baseline, which in a sweep is the one that had as many shots.

    Args:
        is_exact: whether the user chose this very system, and not just its kind.
    """
    kind = kind_of(systems[baseline])
    peers = [name for name, runs in systems.items() if kind_of(runs) == kind]
    is_alone = len(peers) == len(systems)
    by_shots = {shots_of(systems[name]): name for name in reversed(peers)}
    chosen = {}
    for name, runs in systems.items():
        own = baseline if is_exact or is_alone else by_shots.get(shots_of(runs), baseline)
        if own != name:
            chosen[name] = own
    return chosen


def _is_control(control: str, model: str) -> bool:
    """Whether one kind is another with one thing taken away."""
    control_marks, model_marks = set(control.split("+")), set(model.split("+"))
    if len(control_marks ^ model_marks) != 1 or model_marks & _CONTROL_MARKS:
        return False
    return bool(control_marks & _CONTROL_MARKS or (model_marks - control_marks) & _ADDED_MARKS)


def against_controls(systems: Systems) -> Iterator[tuple[str, str]]:
    """Yield each model with each of its controls, such as dc with dc+random."""
    by_kind: dict[str, list[str]] = {}
    for name, runs in systems.items():
        by_kind.setdefault(kind_of(runs), []).append(name)
    for model_kind, models in by_kind.items():
        for control, runs in systems.items():
            is_its_control = _is_control(kind_of(runs), model_kind)
            if is_its_control and (model := _closest(systems, control, models)):
                yield model, control
