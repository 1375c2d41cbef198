"""Running a problem's draw.py on an answer, and reading the scene that it prints."""
