"""Which variant is faster, by how much, and how its time grows. Every run is judged."""
