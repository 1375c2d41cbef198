"""What is on disk: the workspace, its settings, its problems and their cases."""
