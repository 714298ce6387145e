"""The rows that a graft's head can learn from."""

import logging
from dataclasses import replace

import numpy as np
import pyarrow.compute
from datasets import Dataset

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.map_stage import PreparedSet

logger = logging.getLogger("syntaxbert")

# Where one of these features is above 0, the base or a rule gives the answer.
_DECIDERS = ("obstacle", "proof")


def without_decided_rows(prepared: PreparedSet) -> PreparedSet:
    """Leave out the rows on which the head is silent. The base need not be asked them."""
    table = prepared.features.data.table
    is_open = np.ones(len(table), dtype=bool)
    for name in set(_DECIDERS) & set(table.column_names):
        is_open &= pyarrow.compute.list_element(table[name], 0).to_numpy() == 0
    if is_open.all():
        return prepared
    if not is_open.any():
        raise InputError(
            f"{prepared.name} has no pair for the head to learn from: the base or a rule decides "
            "each one. Give more pairs, whose two sentences share most of their words."
        )
    logger.info(
        f"{(~is_open).sum():,} of {len(table):,} parsed pairs are left out of training: the base "
        "or a rule decides them."
    )
    return replace(
        prepared,
        table=prepared.table.select(np.flatnonzero(is_open), keep_in_memory=True),
        features=Dataset(table.filter(is_open)),
        truncated=prepared.truncated[is_open],
    )
