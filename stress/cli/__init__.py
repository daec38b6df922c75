"""The command line. `app.py` lists the commands, and only this package prints."""
