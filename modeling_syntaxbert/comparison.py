"""Another import path for `align_layers`."""

from .align_layers import *  # noqa: F403
