"""The command line. It parses the words, calls one of the layers below, and prints."""
