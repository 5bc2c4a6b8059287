"""The `demur` command: arguments and printing. `main.py` lists every command."""
