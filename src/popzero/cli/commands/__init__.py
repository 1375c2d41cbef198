"""One module for each command. It has `Options` and `execute`, and its docstring is its help."""
