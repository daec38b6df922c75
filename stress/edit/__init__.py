"""Edits that turn one case into another. Shrinking and mutation choose among the same ones.

An edit gives values that may break the format, and `fit` makes the nearest valid case of them.
"""

from stress.edit.mutation import mutated
from stress.edit.mutator import Mutator, Parent

__all__ = ["Mutator", "Parent", "mutated"]
