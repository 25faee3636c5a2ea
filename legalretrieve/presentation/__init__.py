"""What the terminal, the web page and the report all say, and in which order."""
