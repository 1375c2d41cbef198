import json

scene = {
    "format": 1,
    "grid": ["..", ".#"],
    "styles": {".": {"color": "#ffffff"}, "#": {"color": "#000000", "label": "W"}},
    "pieces": {"pawn": {"at": [0, 0], "color": "#ff0000", "label": "P", "trail": "#00ff00"}},
    "moves": [{"piece": "pawn", "path": [[0, 1]], "paint": [[1, 0, "#"]], "caption": "right"}],
    "caption": "The pawn has moved",
}
print(json.dumps(scene))
