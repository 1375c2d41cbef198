"""Makes every solution and case a test, whether or not popzero is installed."""

pytest_plugins = ["popzero.plugin"]
