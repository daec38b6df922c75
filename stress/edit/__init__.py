"""Edits that turn one valid case into another, for shrinking and for mutation."""

from stress.edit.mutation import mutated

__all__ = ["mutated"]
