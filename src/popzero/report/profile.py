"""A profile, for the screen."""

from popzero.core.model import Solution
from popzero.judge.profiling import Profile
from popzero.report.text import Screen, clip, printable


def profile_lines(solution: Solution, profile: Profile | None, screen: Screen) -> list[str]:
    if profile is None:
        return screen.wrap(f"{solution.target}: --profile needs a Python solution that runs", "dim")
    lines = screen.wrap(f"{solution.target}: the hottest lines on {profile.case}", "bold")
    places = [printable(f"{line.path.name}:{line.number}") for line in profile.lines]
    for line, place in zip(profile.lines, places, strict=True):
        row = f"  {line.share:4.0%}  {place:<{max(map(len, places))}}  {printable(line.text)}"
        lines.append(clip(row, screen.width))
    if not profile.lines:
        lines.append("  it ended before any line could be timed")
    return lines
