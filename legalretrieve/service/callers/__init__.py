"""Setting a search engine up to call the service as its reranker."""
