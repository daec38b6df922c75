"""The command line: one file a command. Options are read here, and only this package prints."""
