"""Constituency trees as flat lists. Nothing here recurses, so depth is no problem."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.alignment import align_words

_TOKEN = re.compile(r"\(\s*([^\s()]+)\s+([^\s()][^()]*)\)|\(\s*([^\s()]*)|(\))|([^\s()]+)")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PENN_TAG = re.compile(
    r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|WP\$?|W?DT|PDT|WRB|CC|CD|EX|FW|IN|LS|MD|POS|RP|SYM|TO"
    r"|UH|HYPH|NFP|ADD|AFX|GW|XX|-[LR]RB-|[.,:$#]|``|''"
)
_FIX = "Correct the tree, or pass --reparse."


@dataclass
class Tree:
    """Constituents in preorder, preterminals included.

    Attributes:
        parents: index of each constituent's parent, -1 for the root.
        starts: its first leaf, and `ends` its last.
        tags: the preterminal label of each of the `leaves`.
    """

    labels: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    leaves: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def add(self, label: str, parent: int, start: int, end: int) -> int:
        """Append a constituent, and return its index."""
        self.labels.append(label)
        self.parents.append(parent)
        self.starts.append(start)
        self.ends.append(end)
        return len(self.labels) - 1


def are_penn_tags(tags: Collection[str]) -> bool:
    """Whether most of some part-of-speech tags are the Penn Treebank's, which our models read."""
    return 2 * sum(map(bool, map(_PENN_TAG.fullmatch, tags))) > len(tags)


def check_penn_tags(tags: Collection[str], tagger: str) -> None:
    """Refuse a tagger of another tag set, such as ParTUT's, on which every rule would fail."""
    if not are_penn_tags(tags):
        raise InputError(
            f"{tagger} does not give Penn Treebank tags, which the models and the rules read. "
            "Give --parser_model one that does, as the default does."
        )


def escape(word: str) -> str:
    """Write a word so that it can be a leaf."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def unescape(leaf: str) -> str:
    """Undo the Penn Treebank's spelling of brackets."""
    if "B-" in leaf:
        for escaped, bracket in _ESCAPES.items():
            leaf = leaf.replace(escaped, bracket)
    return leaf


def parse_tree(text: str) -> Tree:
    """Read a bracketed tree. Empty elements (-NONE-) are left out."""
    tree, open_nodes = Tree(), [-1]
    for tag, leaf, label, closing, stray in _TOKEN.findall(text):
        position = len(tree.leaves)
        if closing:
            if len(open_nodes) == 1:
                raise InputError(f'is unbalanced: it has a ")" too many. {_FIX}')
            tree.ends[open_nodes.pop()] = position - 1
        elif stray:
            raise InputError(f'is unbalanced, or "{stray[:40]}" lacks a (TAG word) pair. {_FIX}')
        elif tree.labels and len(open_nodes) == 1:
            raise InputError(f"is unbalanced: it goes on after its root has closed. {_FIX}")
        elif not tag:
            open_nodes.append(tree.add(label or "ROOT", open_nodes[-1], position, -1))
        elif tag != "-NONE-":
            tree.add(tag, open_nodes[-1], position, position)
            tree.leaves.append(unescape(leaf.rstrip()))
            tree.tags.append(tag)
    if len(open_nodes) > 1:
        raise InputError(f'is unbalanced: it lacks {len(open_nodes) - 1} ")". {_FIX}')
    if not tree.leaves:
        raise InputError(f"has no words. {_FIX}")
    if any(end < start for start, end in zip(tree.starts, tree.ends, strict=True)):
        return respan(tree, tree.starts, tree.ends)
    return tree


def respan(tree: Tree, starts: Sequence[int], ends: Sequence[int]) -> Tree:
    """Give the constituents new spans, dropping those that are left with no word."""
    result, numbers = Tree(leaves=tree.leaves, tags=tree.tags), {-1: -1}
    for node, (start, end) in enumerate(zip(starts, ends, strict=True)):
        parent = numbers[tree.parents[node]]
        numbers[node] = (
            result.add(tree.labels[node], parent, start, end) if start <= end else parent
        )
    return result


def fit_tree(tree: Tree, words: Sequence[str]) -> Tree:
    """Make a tree's spans count `words`, which may split or repeat the text differently."""
    if tree.leaves == words:
        return tree
    spans = align_words(tree.leaves, words)
    if spans is None:
        raise InputError(
            f'is the tree of another sentence: its leaves read "{" ".join(tree.leaves)[:80]}" and '
            f'the words "{" ".join(words)[:80]}". {_FIX}'
        )
    return respan(tree, [spans[leaf][0] for leaf in tree.starts], [spans[i][1] for i in tree.ends])


def cut_tree(tree: Tree, length: int) -> Tree:
    """Keep what covers the first `length` words."""
    if tree.ends[0] < length:
        return tree
    return respan(tree, tree.starts, [min(end, length - 1) for end in tree.ends])
