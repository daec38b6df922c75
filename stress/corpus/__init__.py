"""The saved findings of one problem."""

from stress.corpus.entry import Entry, Record, load_entry
from stress.corpus.store import Corpus, corpus_of

__all__ = ["Corpus", "Entry", "Record", "corpus_of", "load_entry"]
