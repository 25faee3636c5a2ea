"""Encoders turn words and passages into vectors."""
