"""Two texts in, an explained comparison out."""
