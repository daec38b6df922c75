"""The worker processes, and what a task can do inside one."""
