"""Keep personal names out of a vocabulary, from how the judgments use each word."""

import re
from collections import Counter
from dataclasses import dataclass, field

from legalretrieve_reranker.text import english
from legalretrieve_reranker.text.analysis import Analysis

TITLES = {
    *("被告人", "被害人", "证人", "原告", "被告", "上诉人", "被上诉人", "第三人", "申请人", "同案犯", "罪犯"),
    *("审判长", "审判员", "陪审员", "书记员", "检察员", "辩护人", "代理人", "代表人", "伙同"),
}
PLACEHOLDER = re.compile(r"某|^x+$|^[a-z]$")
LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}\b")
# The segmenter's dictionary calls many common words proper nouns; this many judgments outvote it.
COMMON = 150


@dataclass
class NameEvidence:
    """Counts of the judgments that use each word as a name (Chinese) or as a common word (English)."""

    after_title: Counter[str] = field(default_factory=Counter)
    after_surname: Counter[str] = field(default_factory=Counter)
    in_lower_case: Counter[str] = field(default_factory=Counter)

    def observe(self, text: str, analysis: Analysis) -> None:
        if analysis.language == "zh":
            titled = [
                words[at + 1 : at + 3]
                for words in analysis.words
                for at, word in enumerate(words[:-1])
                if word in TITLES
            ]
            self.after_title.update({name[0] for name in titled})
            self.after_surname.update({name[-1] for name in titled if len(name[0]) == 1})
        else:
            lower = " ".join(set(LOWER_CASE_WORD.findall(text)))
            self.in_lower_case.update(set(english.words(lower, [(0, len(lower))])[0]))

    def may_be_name(self, language: str, word: str, frequency: int) -> bool:
        """Tell whether a word may be a name, erring towards yes.

        Place names count, lest a case be matched by its town.
        """
        if language == "en":
            return self.in_lower_case[word] < max(min(3, frequency), 0.25 * frequency)
        import rjieba

        if PLACEHOLDER.search(word):
            return True
        if len(word) == 1:
            return self.after_title[word] > 0.15 * frequency
        if frequency >= COMMON:
            return False
        proper = word.isascii() or any(tag.startswith(("nr", "ns")) for _, tag in rjieba.tag(word))
        return proper or self.after_surname[word] > 0.25 * frequency
