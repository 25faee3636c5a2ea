"""Files to cases, one module a format."""
