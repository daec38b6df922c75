"""Running every valid case exactly once, over as many runs as it takes."""
