"""The command line. Each command is a module with `configure(parser)` and `execute(args)`."""
