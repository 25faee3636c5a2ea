"""A Hugging Face encoder, whose passage vectors are one more signal."""
