"""A test whose answer among the other tests of a file differs from its answer alone."""

from collections.abc import Sequence
from typing import NamedTuple

from stress.text import one_line_excerpt


class Leak(NamedTuple):
    file: str
    test: int  # from 1
    input: str  # a file of that test alone
    together: str
    alone: str
    doubt: bool  # both answers may be right

    @classmethod
    def of(
        cls,
        file: bytes,
        test: int,
        single: bytes,
        together: Sequence[bytes],
        alone: Sequence[bytes],
        doubt: bool,
    ) -> "Leak":
        here, there = (b" ".join(tokens).decode(errors="replace") for tokens in (together, alone))
        return cls(file.decode(), test, single.decode(), here, there, doubt)

    @property
    def difference(self) -> str:
        together, alone = one_line_excerpt(self.together), one_line_excerpt(self.alone)
        return f"test {self.test} gives {together} here, but {alone} alone"
