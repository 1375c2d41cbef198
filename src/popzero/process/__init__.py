"""Running programs. `runner` is part of the judge, and it sends requests to a `supervisor`."""
