"""Edits that turn one case into another. Shrinking and mutation choose among the same ones.

An edit gives values that may break the format, and `fit` makes the nearest valid case of them.
"""

from stress.edit.mutator import Mutator, Parent
from stress.edit.refilling import refilled

__all__ = ["Mutator", "Parent", "refilled"]
