"""An index in a folder: SQLite holds the truth, and tantivy and FAISS follow it."""
