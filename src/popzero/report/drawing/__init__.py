"""Drawing a scene, in the terminal or as a picture."""
