"""What every layer uses: the vocabulary, errors, files and the cache."""
