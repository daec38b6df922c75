"""Judging a problem's tests, and finding those that it lacks."""

from stress.testset.review import Review, review

__all__ = ["Review", "review"]
