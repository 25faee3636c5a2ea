"""Measure rankers on retrieval benchmarks, beside an independent BM25."""
