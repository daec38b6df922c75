"""The one search loop, and its parts: schedulers, the executor and feedback."""
