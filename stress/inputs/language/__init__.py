"""The format language: from the text of a format to its tree."""
