"""A Hugging Face encoder adds its passage vectors to the score as one more signal."""
