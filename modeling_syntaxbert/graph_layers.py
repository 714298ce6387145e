"""The constituency and dependency layers: thesis equations 3 to 9.

They run over real edges only, so time and memory grow linearly with the number of words.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .coattention import CoAttention
from .configuration_syntaxbert import SyntaxBertConfig
from .layout import places
from .word_comparison import WordComparison, WordInput
from .words import Gain, LabelEmbedding, Words, pad_words, sum_into, words_of

# A word's score for itself beats its score for a neighbour by about sqrt(hidden) / 2. An arc's
# label adds std^2 * sqrt(hidden) to the neighbour's. With smaller labels the softmax would start
# saturated on the word itself, and the tree would pass neither signal nor gradient.
ARC_LABEL_STD = 0.7
# A word receives every constituent that starts or ends at it. In a new layer that sum differs
# wherever two sentences are worded differently, and so it drowns the arcs' labels when words are
# compared one by one. There dc starts with its constituents this faint, and learns their gain.
CONSTITUENT_GAIN = 0.01


class Tree(NamedTuple):
    """A batch of trees, flattened.

    Attributes:
        children: `[edges]` every node. `parents` holds their parents, and for a root itself.
        labels: `[nodes]`
        starts: `[nodes]` first word of each constituent, and `ends` its last. For dependency trees
            the nodes are the words, and both are empty.
    """

    children: Tensor
    parents: Tensor
    labels: Tensor
    starts: Tensor
    ends: Tensor

    def barred(self, scores: Tensor) -> Tensor:
        """Shut the roots' edges out of `[2 * edges]` scores. Dropping them would need a count."""
        return scores.masked_fill((self.children == self.parents).repeat(2), -torch.inf)


def _edges(parents: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
    children = torch.arange(parents.shape[0], device=parents.device)
    return children, torch.where(parents >= 0, parents + offsets, children)


def dependency_trees(batch: dict[str, Tensor], words: Words) -> Tree:
    """Flatten `heads` and `deprels`."""
    heads = batch["heads"].flatten()[words.cells]
    labels = batch["deprels"].flatten()[words.cells]
    children, parents = _edges(heads, words.offsets[words.rows])
    no_spans = heads.new_empty(0)
    return Tree(children, parents, labels, no_spans, no_spans)


def constituency_trees(batch: dict[str, Tensor], words: Words) -> Tree:
    """Flatten the four `node_` inputs."""
    real = batch["node_starts"] >= 0
    cells = places(real, words.sizes.nodes)
    rows = cells // real.shape[1]
    counts = real.sum(1)
    offsets = counts.cumsum(0) - counts
    parents, labels, starts, ends = (
        batch[f"node_{name}"].flatten()[cells] for name in ("parents", "types", "starts", "ends")
    )
    children, parents = _edges(parents, offsets[rows])
    first = words.offsets[rows]
    return Tree(children, parents, labels, starts + first, ends + first)


def scaled_dot(left: Tensor, right: Tensor) -> Tensor:
    """Return the `[items]` dot products over sqrt(hidden), in single precision."""
    return (left * right).sum(-1, dtype=torch.float32) * left.shape[-1] ** -0.5


def attend(
    own_scores: Tensor, own_messages: Tensor, scores: Tensor, messages: Tensor, targets: Tensor
) -> Tensor:
    """Average each node's own message with those that reach it, under a softmax, then ReLU.

    Args:
        own_scores: `[nodes]`, with `own_messages` `[nodes, hidden]`.
        scores: `[edges]`, with `messages` `[edges, hidden]` and the `targets` that they reach.
    """
    highest = own_scores.detach().scatter_reduce(0, targets, scores.detach(), "amax")
    own_weights = (own_scores - highest).exp()
    weights = (scores - highest[targets]).exp()
    totals = own_weights.index_add(0, targets, weights)
    own = (own_weights / totals).to(messages.dtype)[:, None] * own_messages
    sent = (weights / totals[targets]).to(messages.dtype)[:, None] * messages
    return own.index_add_(0, targets, sent).relu_()


class GraphLayer(nn.Module):
    """What the two layers share: W1, W2 and b, and the residual connection with its layer norm."""

    def __init__(self, config: SyntaxBertConfig, *, num_labels: int, label_std: float) -> None:
        super().__init__()
        size = config.word_size
        self.labels = LabelEmbedding(num_labels, size, std=label_std)
        self.state_message = nn.Linear(size, size, bias=False)
        self.label_message = nn.Linear(size, size)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(size)

    def update(self, states: Tensor, tree: Tree) -> Tensor:
        """Return what each word gains from the tree, as `[words, hidden]`."""
        raise NotImplementedError

    def forward(self, states: Tensor, tree: Tree) -> Tensor:
        """Map `[words, hidden]` to `[words, hidden]`."""
        return self.norm(states + self.dropout(self.update(states, tree)))


class ConstituencyLayer(GraphLayer):
    """Equations 3 and 4. Constituent u attends over v: itself, its parent and its children.

    r_u = r_first + r_last,  z_u = r_u + label_u
    h_u = ReLU(sum_v softmax_v(z_u . z_v / sqrt(hidden)) (W1 r_v + W2 label_v + b))

    A word receives h_u once if u starts at it, and once if u ends at it.
    """

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config, num_labels=len(config.constituent_vocabulary), label_std=0.02)
        starts_faint = config.compare_words and "dependencies" in config.layers
        self.gain = (
            Gain(config.word_size, start=CONSTITUENT_GAIN) if starts_faint else nn.Identity()
        )

    def update(self, states: Tensor, tree: Tree) -> Tensor:
        """Bridge words into constituents, attend, and bridge back."""

        def spans(words: Tensor, labels: Tensor) -> Tensor:
            total = words.index_select(0, tree.starts).add_(words.index_select(0, tree.ends))
            return total.add_(labels.index_select(0, tree.labels))

        table = self.labels.table(states.device)
        keys = spans(states, table)
        # W1 and W2 are linear, so they can act on the words and the label table, which are smaller.
        messages = spans(self.state_message(states), self.label_message(table))
        scores = scaled_dot(keys.index_select(0, tree.children), keys.index_select(0, tree.parents))
        nodes = attend(
            scaled_dot(keys, keys),
            messages,
            tree.barred(scores.repeat(2)),
            messages.index_select(0, torch.cat([tree.parents, tree.children])),
            torch.cat([tree.children, tree.parents]),
        )
        received = sum_into(nodes, tree.starts, states.shape[0]).index_add_(0, tree.ends, nodes)
        return self.gain(received)


class DependencyLayer(GraphLayer):
    """Equations 5 to 7. Word i attends over j: itself, its head and its dependents.

    h_i = ReLU(sum_j softmax_j((r_i + v_ij) . (r_j + v_ij) / sqrt(hidden)) (W1 r_j + W2 v_ij + b))

    v_ij embeds the arc's label and direction: row 2 * label when j is the head, and the next row
    when j is the dependent. It is zero for the word itself.
    """

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config, num_labels=2 * len(config.arc_labels), label_std=ARC_LABEL_STD)

    def update(self, states: Tensor, tree: Tree) -> Tensor:
        """Pass messages both ways along each arc."""
        targets = torch.cat([tree.children, tree.parents])
        sources = torch.cat([tree.parents, tree.children])
        relations = 2 * tree.labels
        arcs = torch.cat([relations, relations + 1])
        labels = self.labels(arcs)
        scores = scaled_dot(
            states.index_select(0, targets) + labels, states.index_select(0, sources) + labels
        )
        messages = self.state_message(states)
        table = nn.functional.pad(self.labels.table(states.device), (0, 0, 0, 1))
        label_messages = self.label_message(table)  # The last row is for the word itself.
        return attend(
            scaled_dot(states, states),
            messages + label_messages[-1],
            tree.barred(scores),
            messages.index_select(0, sources).add_(label_messages.index_select(0, arcs)),
            targets,
        )


LAYERS = {
    "tree": (ConstituencyLayer, constituency_trees),
    "dependencies": (DependencyLayer, dependency_trees),
}


class GraphBlock(nn.Module):
    """One layer, or both in turn, joined by equations 8 and 9.

    g = sigmoid(con + dep),  s = g * con + (carry - g) * dep
    """

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        self.carry = config.carry
        self.order = config.layers if config.graph_order == "con_first" else config.layers[::-1]
        self.layers = nn.ModuleDict({name: LAYERS[name][0](config) for name in self.order})

    def forward(self, states: Tensor, trees: dict[str, Tree]) -> Tensor:
        """Map `[words, hidden]` to `[words, hidden]`."""
        outputs = {}
        for name in self.order:
            states = outputs[name] = self.layers[name](states, trees[name])
        if len(outputs) == 1:
            return states
        con, dep = outputs["tree"], outputs["dependencies"]
        return torch.sigmoid(con + dep) * (con - dep) + self.carry * dep


class GraphReadout(nn.Module):
    """`con`, `dep` and `dc`: word pooling, graph blocks, then co-attention or `compare_words`."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        size = config.word_size
        self.output_size = 4 * size
        self.layer_names = config.layers
        self.compare_words = config.compare_words
        self.pooling = WordInput(config)
        self.blocks = nn.ModuleList(GraphBlock(config) for _ in range(config.num_graph_layers))
        if self.compare_words:
            self.comparison = WordComparison(size, size)
        else:
            self.coattention = CoAttention(size, config.single_text)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summarise `[batch, pieces, hidden]` states."""
        words = words_of(batch)
        trees = {name: LAYERS[name][1](batch, words) for name in self.layer_names}
        states, alignment = self.pooling(states, batch, words)
        for block in self.blocks:
            states = block(states, trees)
        if self.compare_words:
            return self.comparison(states, alignment, words)
        summary, affinity = self.coattention(states, words)
        return {
            "pooler_output": summary,
            "word_states": pad_words(states, words, batch["word_sides"].shape),
            "coattention": affinity,
        }
