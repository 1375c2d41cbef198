"""Finding problems in a tree of folders that was not made for popzero. Start at tree.py."""
