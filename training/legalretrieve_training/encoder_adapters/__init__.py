"""Train the heads through which a model uses a Hugging Face encoder."""
