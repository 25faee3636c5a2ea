from legalretrieve_reranker.details.records import Court


def english_court(name: str) -> Court:
    return Court(name)
