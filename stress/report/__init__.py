"""Results as text for people and for other programs: one file for each kind of output."""
