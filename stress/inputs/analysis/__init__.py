"""What follows from a format: the tightest bounds of its numbers, and how large its cases are."""
