"""What is done for a language whose family has no way of its own."""
