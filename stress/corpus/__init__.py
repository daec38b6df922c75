"""The saved findings of one problem."""

from stress.corpus.entry import Entry, Record, load_entry
from stress.corpus.location import corpus_of
from stress.corpus.store import Corpus

__all__ = ["Corpus", "Entry", "Record", "corpus_of", "load_entry"]
