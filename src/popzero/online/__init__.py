"""Everything that talks to an online judge or to the browser."""
