"""The summary of a comparison: two or three sentences in the texts' language."""

from legalretrieve_reranker.notices import phrases_in
from legalretrieve_reranker.records import SharedBasis, Verdict

MAX_NAMES = 2


def summarise(
    language: str, verdict: Verdict, shared: list[SharedBasis], aligned: int, opposed: int, total: int
) -> str:
    phrases = phrases_in(language, "summary")
    sentences = [
        phrases[verdict],
        phrases["aligned" if aligned else "unaligned"].format(aligned=aligned, total=total),
    ]
    if opposed:
        sentences.append(phrases["opposed"].format(opposed=opposed))
    if shared:
        predicted = shared[0].predicted
        names = [item.name for item in shared if item.predicted == predicted][:MAX_NAMES]
        sentences.append(
            phrases["predicted" if predicted else "stated"].format(names=phrases["and"].join(names))
        )
    return phrases["between"].join(sentences)
