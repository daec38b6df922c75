"""The values of one case: reading them from text, writing them as text, and measuring them."""
