"""A Hugging Face encoder in place of the small one."""
