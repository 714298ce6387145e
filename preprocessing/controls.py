"""Controls: structure of the right shape that carries none, or only part, of the truth."""

import random

from syntaxbert.preprocessing.trees import Tree

UNLABELLED = "<unk>"


def control_dependencies(
    control: str, heads: list[int], deprels: list[str], generator: random.Random
) -> tuple[list[int], list[str]]:
    """Replace a dependency tree. The random one has the true labels, on other arcs."""
    length = len(heads)
    if control == "unlabelled":
        return heads, [UNLABELLED] * length
    if control == "chain":
        return list(range(length)), [UNLABELLED] * length
    order = generator.sample(range(length), length)
    labels = [label for label, head in zip(deprels, heads, strict=True) if head]
    labels += [UNLABELLED] * (length - 1 - len(labels))
    generator.shuffle(labels)
    new_heads, new_deprels = [0] * length, ["root"] * length
    for rank, word in enumerate(order[1:], 1):
        new_heads[word] = order[generator.randrange(rank)] + 1
        new_deprels[word] = labels.pop()
    return new_heads, new_deprels


def control_tree(control: str, tree: Tree, generator: random.Random) -> Tree:
    """Replace a constituency tree with a random binary one, a right-branching one, or its shape.

    The random tree draws its phrase labels and tags from those of the true tree.
    """
    if control == "unlabelled":
        return Tree([UNLABELLED] * len(tree.labels), tree.parents, tree.starts, tree.ends)
    inner = set(tree.parents)
    phrases = [label for node, label in enumerate(tree.labels) if node in inner] or tree.labels
    tags = [label for node, label in enumerate(tree.labels) if node not in inner]
    result, waiting = Tree(), [(-1, 0, tree.ends[0])]
    while waiting:
        parent, start, end = waiting.pop()
        choices = tags if start == end else phrases
        label = UNLABELLED if control == "chain" else generator.choice(choices)
        node = result.add(label, parent, start, end)
        if start < end:
            split = start if control == "chain" else generator.randrange(start, end)
            waiting += [(node, split + 1, end), (node, start, split)]
    return result


def control_tags(control: str, tags: list[str], generator: random.Random) -> list[str]:
    """Shuffle a frame's tags across its words, or make them all O."""
    return generator.sample(tags, len(tags)) if control == "random" else ["O"] * len(tags)
