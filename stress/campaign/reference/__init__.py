"""Where expected outputs come from, and how far a weak reference can be trusted."""
