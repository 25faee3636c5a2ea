"""The summary of a comparison: two or three sentences in the texts' language."""

from legalretrieve_reranker.records import SharedBasis, Verdict

MAX_NAMES = 2
PHRASES = {
    "zh": {
        "match": "两案高度相似。",
        "partial": "两案部分相似。",
        "mismatch": "两案不相似。",
        "aligned": "所查案情的 {total} 个关键句中，{aligned} 句在该案中找到涉及同一问题的表述。",
        "unaligned": "未找到可对照引用的句子。",
        "opposed": "有 {opposed} 处表述可能相反。",
        "stated": "两案均涉及{names}。",
        "predicted": "该案涉及{names}，所查案情可能也与此有关。",
        "and": "、",
        "between": "",
    },
    "en": {
        "match": "The cases are closely similar.",
        "partial": "The cases are partly similar.",
        "mismatch": "The cases are not similar.",
        "aligned": "Key sentences of the query with a counterpart quoted: {aligned} of {total}.",
        "unaligned": "No sentence is quoted as making the same point.",
        "opposed": "Points with possibly opposite answers: {opposed}.",
        "stated": "Both involve {names}.",
        "predicted": "This case involves {names}, which may bear on the query too.",
        "and": " and ",
        "between": " ",
    },
}


def summarise(
    language: str, verdict: Verdict, shared: list[SharedBasis], aligned: int, opposed: int, total: int
) -> str:
    phrases = PHRASES[language]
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
