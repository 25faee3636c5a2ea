"""Training of the pair judge and of the finders that propose what it reads."""
