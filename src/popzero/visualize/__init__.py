"""`show`: a solution's answer as its problem's draw.py describes it. Only pictures need Pillow."""
