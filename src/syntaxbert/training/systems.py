"""The systems that `compare` trains: architectures, their readouts and their controls."""

from collections.abc import Sequence
from typing import NamedTuple

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.core.errors import InputError

COMPARE_WORDS = "compare_words"
_STRUCTURES = ("random", "chain", "unlabelled")
CONTROL_FLAGS = {
    **{name: ["--structure_control", name] for name in _STRUCTURES},
    "no-graph": ["--num_graph_layers", "0"],
    "no-augment": ["--augment", "none"],
    **{f"test-{name}": ["--eval_structure_control", name] for name in _STRUCTURES},
    "test-shuffled": ["--eval_shuffle_words"],
}


class System(NamedTuple):
    """What the seeds of a comparison share.

    Attributes:
        compares_words: None leaves that setting to the recipe.
        control: "" for the true structure.
    """

    architecture: str
    compares_words: bool | None = None
    control: str = ""

    @property
    def name(self) -> str:
        """Such as dc+compare_words+random."""
        readout = COMPARE_WORDS if self.compares_words else ""
        return "+".join(filter(None, (self.architecture, readout, self.control)))

    @property
    def is_only_scored(self) -> bool:
        """Whether its control applies at test time, to the model that was trained without it."""
        return self.control.startswith("test-")

    def flags(self) -> list[str]:
        """Return the flags that make a run this system."""
        flags = ["--architecture", self.architecture, *CONTROL_FLAGS.get(self.control, ())]
        if self.compares_words is not None:
            flags += [f"--{COMPARE_WORDS}", str(self.compares_words).lower()]
        return flags

    def accepts(self, control: str) -> bool:
        """Whether a control means anything for its architecture."""
        definition = ARCHITECTURES[self.architecture]
        if control in ("test-shuffled", "no-augment"):
            return True
        if control == "no-graph":
            return definition.graph_stack
        if control.endswith("chain") and "frames" in definition.layers:
            return False
        return bool(definition.layers)


def _uncontrolled(names: Sequence[str]) -> list[System]:
    """Read --architectures. Beside one that compares words, a bare name means one that does not."""
    suffix = f"+{COMPARE_WORDS}"
    varies_readout = any(name.endswith(suffix) for name in names)
    systems = []
    for name in names:
        architecture = name.removesuffix(suffix)
        if architecture not in ARCHITECTURES:
            raise InputError(
                f'Architecture "{name}" is not one of {", ".join(ARCHITECTURES)}, nor one of them '
                f"with {suffix} after it. Give controls with --controls."
            )
        has_setting = COMPARE_WORDS in ARCHITECTURES[architecture].settings
        if name.endswith(suffix) and not has_setting:
            raise InputError(f"{architecture} has no setting {COMPARE_WORDS}. Drop {suffix}.")
        compares_words = name.endswith(suffix) if varies_readout and has_setting else None
        systems.append(System(architecture, compares_words))
    return systems


def list_systems(architectures: Sequence[str], controls: Sequence[str]) -> list[System]:
    """Return each architecture as it is, and then under each control that it can take."""
    plain = _uncontrolled(architectures)
    systems = list(plain)
    for entry in controls:
        only, _, control = entry.rpartition(":")
        if control not in CONTROL_FLAGS:
            raise InputError(f'Control "{control}" is not one of {", ".join(CONTROL_FLAGS)}.')
        takers = [each for each in plain if only in ("", each.name) and each.accepts(control)]
        if not takers:
            raise InputError(f'Control "{entry}" applies to none of {", ".join(architectures)}.')
        systems += [each._replace(control=control) for each in takers]
    return list(dict.fromkeys(systems))
