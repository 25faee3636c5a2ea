"""Tune a Hugging Face encoder, and fit the heads that weigh its signal."""
