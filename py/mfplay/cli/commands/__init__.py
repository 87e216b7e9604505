"""One file a command: its docstring, `add_arguments(parser)` and `run(args)`."""
