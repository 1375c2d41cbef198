"""One module for each online judge that has an API. Each ends in an `Api`; see `table`."""
