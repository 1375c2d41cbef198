"""What a solution printed, as its problem's draw.py describes it: a grid, pieces and moves."""
