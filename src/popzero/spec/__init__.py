"""The input spec: one line from which inputs are generated, checked and shrunk."""
