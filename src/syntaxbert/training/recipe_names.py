"""The shipped recipes, by name."""

from importlib.resources import files
from pathlib import Path

RECIPE_ENDINGS = (".yaml", ".yml", ".json")


def shipped_recipes() -> dict[str, Path]:
    """Map names, such as "thesis/snli", to files."""
    folder = Path(str(files("syntaxbert.configs")))
    paths = (path for path in sorted(folder.rglob("*.yaml")) if path.parent.name != "accelerate")
    return {path.relative_to(folder).with_suffix("").as_posix(): path for path in paths}


def find_recipe(name: str, beside: Path = Path()) -> Path | None:
    """Return the recipe that a path or a name stands for. The user's own file comes first.

    `thesis/snli`, `snli` and `configs/thesis/snli.yaml` all name one shipped recipe. A bare
    `snli.yaml` is always the user's file, so that a missing one is an error.
    """
    own, shipped = beside / name, shipped_recipes()
    if name.lower().endswith(RECIPE_ENDINGS):
        as_in_a_clone = {f"configs/{key}.yaml": path for key, path in shipped.items()}
        return own if own.exists() else as_in_a_clone.get(name, own)
    matches = [path for key, path in shipped.items() if name in (key, path.stem)]
    matches = [path for path in matches if len(matches) == 1 or path.parent.name != "glue"]
    return matches[0] if len(matches) == 1 else None
