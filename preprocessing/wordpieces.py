"""Split words into wordpieces one at a time, so that no piece belongs to two words."""

from bisect import bisect_right
from collections.abc import Sequence
from copy import deepcopy
from itertools import groupby
from typing import TYPE_CHECKING

from syntaxbert.core.errors import InputError

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

MEMO_SIZE = 200_000


def word_starts(words: Sequence[str], text: str) -> list[int]:
    """Return where each word starts. One that the text spells otherwise follows the one before."""
    starts, position = [], 0
    for word in words:
        found = text.find(word, position, position + len(word) + 8)
        starts.append(position if found < 0 else found)
        position = starts[-1] + len(word)
    return starts


def word_at(span: tuple[int, int], starts: Sequence[int], text: str) -> int:
    """Return the word in which a piece starts, after any space of its own."""
    first = span[1] - len(text[span[0] : span[1]].lstrip())
    return max(bisect_right(starts, first) - 1, 0)


class WordTokenizer:
    """A word-by-word view of a Transformers tokenizer.

    Text that spells a special token, such as "[SEP]", is treated as ordinary text.
    """

    def __init__(self, tokenizer: "PreTrainedTokenizerBase") -> None:
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(
                f"{type(tokenizer).__name__} is not backed by the tokenizers library. "
                "Choose an encoder that has a tokenizer.json."
            )
        self.backend = deepcopy(tokenizer.backend_tokenizer)
        self.backend.no_padding()
        self.backend.no_truncation()
        self.special_ids = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        self.unknown_id = tokenizer.unk_token_id
        self.memo: dict[str, list[int]] = {}
        self.marks_spaces = self.pieces(" a") != self.pieces("a")

        probe = self.backend.encode("a", "a")
        slots = zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True)
        # The pair's layout: (None, id, segment) for a special token, (side, _, segment) for text.
        self.template: list[tuple[int | None, int, int]] = []
        for side, run in groupby(slots, key=lambda slot: slot[0]):
            members = list(run)
            self.template += members if side is None else members[:1]
        self.num_special = sum(side is None for side, _, _ in self.template)

    def pieces(self, word: str) -> list[int]:
        """Return at least one piece: a word that the tokenizer erases gets the unknown token."""
        if word not in self.memo:
            if len(self.memo) >= MEMO_SIZE:
                self.memo.clear()
            self.backend.encode_special_tokens = True  # Not kept when a worker unpickles us.
            ids = self.backend.encode(word, add_special_tokens=False).ids
            ids = [self.unknown_id if piece in self.special_ids else piece for piece in ids]
            self.memo[word] = ids or [self.unknown_id]
        return self.memo[word]

    def split(self, words: Sequence[str], text: str = "") -> list[list[int]]:
        """Return each word's pieces.

        Byte-level vocabularies spell a word differently after a space. A word gets that space
        unless it comes first, or `text` shows it attached to the word before.
        """
        if not self.marks_spaces:
            return [self.pieces(word) for word in words]
        result, position = [], 0
        for index, word in enumerate(words):
            attached = index == 0 or text.startswith(word, position)
            result.append(self.pieces(word if attached else " " + word))
            found = text.find(word, position, position + len(word) + 8)
            position = found + len(word) if found >= 0 else position
        return result

    def share(self, words: Sequence[str], text: str) -> list[list[int]]:
        """Give each word the pieces that start in it, when the whole text is tokenised at once.

        These are the pieces that a stock model reads. The second word of "cannot" may get none.
        """
        starts = word_starts(words, text)
        self.backend.encode_special_tokens = True
        encoded = self.backend.encode(text, add_special_tokens=False)
        result: list[list[int]] = [[] for _ in words]
        for piece, span in zip(encoded.ids, encoded.offsets, strict=True):
            result[word_at(span, starts, text)].append(piece)
        return result

    def count_special(self, sides: int) -> int:
        """Return the number of special tokens around one text, or two."""
        return self.num_special if sides == 2 else self.backend.num_special_tokens_to_add(False)

    def assemble(self, *sides: Sequence[list[int]]) -> dict[str, list[int]]:
        """Lay out one or two sides between the special tokens.

        Returns:
            `input_ids`, `token_type_ids` and `word_ids`. Words are numbered across both sides, and
            special tokens have word -1.
        """
        ids: list[int] = []
        segments: list[int] = []
        word_ids: list[int] = []
        word = 0
        for side, special_id, segment in self.template:
            if side is None:
                ids.append(special_id)
                word_ids.append(-1)
            elif side == len(sides):
                break
            else:
                for pieces in sides[side]:
                    ids += pieces
                    word_ids += [word] * len(pieces)
                    word += 1
            segments += [segment] * (len(ids) - len(segments))
        return {"input_ids": ids, "token_type_ids": segments, "word_ids": word_ids}
