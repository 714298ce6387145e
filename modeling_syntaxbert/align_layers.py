"""`align`: compare the two sentences word by word and link by link.

Each difference gives a vector of evidence, and two sentences that agree give none. A word or link
may go without a counterpart only if it is upward in the premise or downward in the hypothesis. The
two sentences share weights, so what is learnt in upward contexts holds, reversed, in downward ones.
"""

from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, one_hot

from .configuration_syntaxbert import SyntaxBertConfig
from .losses import task_loss
from .vocabularies import POLARITIES, STANCES
from .words import Dense, LabelEmbedding, WordPooling, pad_words, sum_into, words_of

if TYPE_CHECKING:
    from .modeling_syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertOutput

NEEDS = 2  # A word or link needs a counterpart, or may go without.
# Where the alignment starts: the weights of a shared lemma, of two words that both lack one, of
# the cosines out of and in context, and of links in common. Training adds to them.
ALIGNMENT_PRIOR = (8.0, 2.0, 4.0, 2.0, 2.0)
# Two different words start as half a match when their cosine out of context is this.
MATCH_THRESHOLD = 0.7
# The slope there: a cosine 0.2 higher gives a match of 0.88, and one 0.2 lower gives 0.12.
MATCH_SHARPNESS = 10
# Shared links break ties. The cap keeps their weight (3 * 2.0) under that of a shared lemma.
MAX_SHARED_LINKS = 3
# `Dense` expects inputs of variance 1. Unit vectors and one-hot rows are far smaller, so these
# gains lift their share of a sum whose other terms are embeddings. Checkpoints depend on them.
LEXICAL_GAIN, COUNTERPART_GAIN, CHANGE_GAIN = 4, 2, 3
# Trust runs from 0 to this, so that it starts at 1 and leaves the reading as it is.
MAX_TRUST = 2


def take(values: Tensor, index: Tensor) -> Tensor:
    """Pick `[batch, items, ...]` from `[batch, words, ...]` by a `[batch, items]` index."""
    return values[torch.arange(len(index), device=index.device)[:, None], index]


def cosines(vectors: Tensor) -> Tensor:
    """Map `[batch, words, size]` to `[batch, words, words]`."""
    unit = normalize(vectors, dim=-1, eps=1e-6)
    return unit @ unit.mT


def perceptron(width: int) -> nn.Module:
    """Turn a sum of embeddings into evidence, which is never negative."""
    return nn.Sequential(nn.ReLU(), Dense(width, width), nn.ReLU())


def pool(evidence: Tensor, gates: Tensor) -> Tensor:
    """Keep the strongest `[batch, items, size]` evidence under each `[batch, items, groups]` gate.

    Returns:
        `[batch, groups * (size + 1)]`: each group's maximum, and the logarithm of its count.
    """
    strongest = (gates[..., None] * evidence[:, :, None]).amax(1).flatten(1)
    return torch.cat([strongest, gates.sum(1).log1p()], dim=-1)


class Links(NamedTuple):
    """A batch's links. Each field is `[batch, links]`, and padding points at word 0."""

    words: Tensor
    governors: Tensor
    roles: Tensor
    real: Tensor

    def matches(self, match: Tensor, reverse: bool = False) -> Tensor:
        """Return `[batch, links, links]`: how well both ends of two links match."""
        first, second = (self.governors, self.words) if reverse else (self.words, self.governors)
        lower = take(take(match, self.words).mT, first).mT
        upper = take(take(match, self.governors).mT, second).mT
        return lower * upper * (self.real[:, :, None] & self.real[:, None])

    def same_role(self) -> Tensor:
        """Return `[batch, links, links]`: whether two real links have one role."""
        return (self.roles[:, :, None] == self.roles[:, None]) & self.real[:, None]

    def ends(self, like: Tensor) -> tuple[Tensor, Tensor]:
        """Return the words and the governors as one-hot `[batch, links, words]`."""
        lower, upper = (
            (one_hot(end, like.shape[1]) * self.real[..., None]).to(like.dtype)
            for end in (self.words, self.governors)
        )
        return lower, upper


class Alignment(NamedTuple):
    """How the words of the two sentences correspond. Both sentences share the word axis.

    Attributes:
        match: `[batch, words, words]` how far two words say the same: 1 for a shared lemma.
        weights: `[batch, words, words]` each word's distribution over the other sentence.
        missing: `[batch, words]` 1 for a word whose lemma the other sentence lacks.
        cues: `[batch, words, cues]` the alignment's inputs, averaged under `weights`.
    """

    match: Tensor
    weights: Tensor
    missing: Tensor
    cues: Tensor


class Aligner(nn.Module):
    """Aligns by lemma and by similarity, and breaks ties by the links that two words share."""

    def __init__(self) -> None:
        super().__init__()
        self.matching = nn.Linear(2, 1)
        self.weighting = nn.Linear(len(ALIGNMENT_PRIOR), 1, bias=False)

    def forward(
        self, context: Tensor, static: Tensor, batch: dict[str, Tensor], links: Links
    ) -> Alignment:
        """Align `[batch, words, size]` vectors, in and out of context."""
        sides, lemmas = batch["word_sides"], batch["lemmas"]
        real = sides >= 0
        across = (sides[:, :, None] != sides[:, None]) & real[:, :, None] & real[:, None]
        same = (lemmas[:, :, None] == lemmas[:, None]) & across
        similar = torch.stack([cosines(static), cosines(context)], dim=-1)
        logits = MATCH_SHARPNESS * (
            similar[..., 0] - MATCH_THRESHOLD + self.matching(similar)[..., 0]
        )
        match = torch.where(same, 1.0, logits.sigmoid() * across).to(context.dtype)
        missing = (real & ~same.any(-1)).to(context.dtype)

        lower, upper = links.ends(match)
        alike = links.same_role()
        shared = lower.mT @ (alike * (upper @ match @ upper.mT)) @ lower
        shared = shared + upper.mT @ (alike * (lower @ match @ lower.mT)) @ upper
        both_missing = missing[:, :, None] * missing[:, None]
        cues = torch.stack(
            [same, both_missing, *similar.unbind(-1), shared.clamp(max=MAX_SHARED_LINKS)], dim=-1
        )
        scores = cues @ cues.new_tensor(ALIGNMENT_PRIOR) + self.weighting(cues)[..., 0]
        weights = scores.masked_fill(~across, torch.finfo(scores.dtype).min).softmax(-1) * across
        return Alignment(match, weights, missing, (weights[..., None] * cues).sum(2))


class WordEvidence(nn.Module):
    """Words that one sentence has and the other lacks, by what they are and where they attach."""

    def __init__(self, config: SyntaxBertConfig, embedding_size: int) -> None:
        super().__init__()
        width = config.comparison_size
        self.kinds = LabelEmbedding(len(config.kind_vocabulary), width, std=0.5)
        self.stances = LabelEmbedding(len(STANCES), width, std=0.5)
        # By role, and by whether the link's other end is missing too.
        self.upward = LabelEmbedding(2 * len(config.link_vocabulary), width, std=0.5)
        self.downward = LabelEmbedding(2 * len(config.link_vocabulary), width, std=0.2)
        self.lexical = Dense(2 * embedding_size, width)
        self.cues = Dense(len(ALIGNMENT_PRIOR), width)
        self.evidence = perceptron(width)

    def forward(
        self, static: Tensor, batch: dict[str, Tensor], links: Links, alignment: Alignment
    ) -> Tensor:
        """Return `[batch, words, width]`."""
        lower, upper = links.ends(alignment.match)
        missing = alignment.missing.long()
        total = self.kinds(batch["word_kinds"]) + self.stances(batch["stances"])
        total = total + lower.mT @ self.upward(2 * links.roles + take(missing, links.governors))
        total = total + upper.mT @ self.downward(2 * links.roles + take(missing, links.words))
        unit = normalize(static, dim=-1, eps=1e-6)
        lexical = torch.cat([unit, alignment.weights @ unit], dim=-1)
        return self.evidence(
            total + LEXICAL_GAIN * self.lexical(lexical) + self.cues(alignment.cues)
        )


class LinkEvidence(nn.Module):
    """Links whose two words are in the other sentence, but are not linked so there."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        width = config.comparison_size
        self.num_roles = len(config.link_vocabulary)
        self.roles = LabelEmbedding(self.num_roles, width, std=0.5)
        self.kinds = LabelEmbedding(2 * len(config.kind_vocabulary), width, std=0.3)
        self.counterparts = Dense(2 * self.num_roles, width)
        self.evidence = perceptron(width)

    def forward(
        self, batch: dict[str, Tensor], links: Links, match: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return `[batch, links, width]` evidence, and `[batch, links]` how unsupported each is."""
        forward, backward = links.matches(match), links.matches(match, reverse=True)
        found = match.amax(-1)
        expected = take(found, links.words) * take(found, links.governors) * links.real
        roles = one_hot(links.roles, self.num_roles).to(match.dtype)
        instead = torch.cat([forward @ roles, backward @ roles], dim=-1).clamp(max=1)
        kinds = 2 * batch["word_kinds"]
        total = self.roles(links.roles) + COUNTERPART_GAIN * self.counterparts(instead)
        total = total + self.kinds(take(kinds, links.words))
        total = total + self.kinds(take(kinds, links.governors) + 1)
        return self.evidence(total), expected - (forward * links.same_role()).amax(-1)


class ShiftEvidence(nn.Module):
    """Hypothesis words that the premise has too, but under another polarity or stance."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        width = config.comparison_size
        self.kinds = LabelEmbedding(len(config.kind_vocabulary), width, std=0.5)
        self.changes = Dense(len(POLARITIES) ** 2 + len(STANCES) ** 2, width)
        self.evidence = perceptron(width)

    def forward(self, batch: dict[str, Tensor], alignment: Alignment) -> tuple[Tensor, Tensor]:
        """Return `[batch, words, width]` evidence, and `[batch, words]` how much each shifted."""
        changes = []
        shifted = (batch["word_sides"] == 1) * (1 - alignment.missing)
        kept = torch.ones_like(shifted)
        for name, marks in (("polarities", POLARITIES), ("stances", STANCES)):
            own = one_hot(batch[name], len(marks)).to(shifted.dtype)
            theirs = alignment.weights @ own
            changes.append((own[..., None] * theirs[:, :, None]).flatten(2))
            kept = kept * (own * theirs).sum(-1)
        total = self.kinds(batch["word_kinds"]) + CHANGE_GAIN * self.changes(
            torch.cat(changes, dim=-1)
        )
        return self.evidence(total), shifted * (1 - kept).clamp(min=0)


class AlignReadout(nn.Module):
    """The pooled evidence, beside the encoder's own reading, which the evidence can turn down."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        width = config.comparison_size
        size = config.hidden_size
        self.output_size = 4 * width + size
        self.pooling = WordPooling(config)
        self.aligner = Aligner()
        self.words = WordEvidence(config, getattr(config.encoder_config, "embedding_size", size))
        self.links, self.shifts = LinkEvidence(config), ShiftEvidence(config)
        self.verdict = Dense((2 * NEEDS + 1) * (width + 1), 4 * width)
        self.narrow = Dense(size, 2 * width)
        self.contrast = Dense(6 * width, 2 * width)
        self.reading = nn.Linear(size + 2 * (2 * width + 1), size)
        self.trust = nn.Linear(4 * width, 1)

    def slow_layers(self, config: SyntaxBertConfig) -> tuple[nn.Module, ...]:
        """Return the layers that take the encoder's rate. The evidence's is too high for them."""
        return (self.narrow, self.contrast, self.reading) if config.reading_loss else ()

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summarise `[batch, pieces, hidden]` states. `batch` also holds the pieces' embeddings."""
        sides = batch["word_sides"]
        words = words_of(batch)
        context = pad_words(self.pooling(states, words), words, sides.shape)
        pieces = batch["embeddings"].flatten(0, 1).index_select(0, words.pieces)
        static = pad_words(
            sum_into(pieces, words.piece_words, len(words.cells)), words, sides.shape
        )
        # One more link of padding: a batch of one-word sentences has none to take a maximum of.
        starts, ends, roles = (
            nn.functional.pad(batch[name], (0, 1), value=-1)
            for name in ("link_words", "link_governors", "link_roles")
        )
        links = Links(starts.clamp(min=0), ends.clamp(min=0), roles.clamp(min=0), starts >= 0)
        alignment = self.aligner(context, static, batch, links)

        polarities = batch["polarities"]  # Upward is 0 and downward 1, as are the two sides.
        needs = one_hot((polarities == sides).long(), NEEDS)
        link_evidence, unsupported = self.links(batch, links, alignment.match)
        shift_evidence, shifted = self.shifts(batch, alignment)
        # An explanation takes evidence away with these three.
        missing, unsupported, shifted = (
            gate * batch[name].to(gate.dtype) if name in batch else gate
            for name, gate in (
                ("kept_words", alignment.missing),
                ("kept_links", unsupported),
                ("kept_shifts", shifted),
            )
        )
        evidence = [
            pool(self.words(static, batch, links, alignment), missing[..., None] * needs),
            pool(link_evidence, unsupported[..., None] * take(needs, links.governors)),
            pool(shift_evidence, shifted[..., None]),
        ]
        verdict = self.verdict(torch.cat(evidence, dim=-1)).relu()

        own = self.narrow(context)
        theirs = alignment.weights @ own
        contrast = self.contrast(torch.cat([own, own - theirs, own * theirs], dim=-1)).relu()
        by_side = torch.stack([sides == 0, sides == 1], dim=-1).to(contrast.dtype)
        reading = self.reading(torch.cat([states[:, 0], pool(contrast, by_side)], dim=-1)).tanh()
        trust = MAX_TRUST * self.trust(verdict).sigmoid()
        return {
            "pooler_output": torch.cat([verdict, trust * reading], -1),
            "word_states": context,
            "alignment": alignment.weights,
            "reading": reading,
        }


def reading_loss(
    model: "SyntaxBertForSequenceClassification",
    output: "SyntaxBertOutput",
    batch: dict[str, Tensor],
) -> Tensor:
    """Make the reading classify alone. The evidence learns faster, and would leave it idle."""
    verdict_size = output["pooler_output"].shape[1] - output["reading"].shape[1]
    alone = model.classifier(nn.functional.pad(output["reading"], (verdict_size, 0)))
    return model.config.reading_loss * task_loss(alone, batch["labels"], model.config)
