"""The voice of each sentence. A set phrase opens a passage, which lasts until the next one."""

import re
from collections.abc import Sequence

from legalretrieve_reranker.text.chinese import cues
from legalretrieve_reranker.text.chinese.splitting import LIST_MARK
from legalretrieve_reranker.text.language import Section, Span, Voice

# Characters in which a cue is looked for. Witnesses say many things that look like one.
_OPENING = 80
_OPENING_IN_EVIDENCE = 32
_LONGEST = 400
_BODY = {Section.FACTS: False, Section.REASONING: True}  # whether it is reasoning
_FIXED: dict[Section, Voice] = {Section.RULING: "court"}

_VOICE_SIGN = re.compile(cues.VOICE_SIGN)
_OWN_COURT = re.compile(cues.OWN_COURT, re.VERBOSE)
_FINDINGS = re.compile(cues.FINDINGS, re.VERBOSE)
_SUMMING_UP = re.compile(cues.SUMMING_UP)
_RULING_ON_EVIDENCE = re.compile(cues.RULING_ON_EVIDENCE)
_NO_ANSWER = re.compile(cues.NO_ANSWER)
_SAME_COURT = re.compile(cues.SAME_COURT, re.VERBOSE)
_NAMED_COURT = re.compile(cues.NAMED_COURT, re.VERBOSE)
_COURT_SIGN = re.compile(cues.COURT_SIGN)
_CLAIM = re.compile(cues.CLAIM, re.VERBOSE)
_CLAIM_SIGN = re.compile(cues.CLAIM_SIGN)
_PLEA_AFTER_EVIDENCE = re.compile(cues.PLEA_AFTER_EVIDENCE)
_TESTIMONY = re.compile(cues.TESTIMONY)
_PLEADING = re.compile(cues.PLEADING)
_ANSWER = re.compile(cues.ANSWER)
_APPRAISAL = re.compile(cues.APPRAISAL)
_APPEAL = re.compile(cues.APPEAL)
_RANKS = [re.compile(rank) for rank in cues.COURT_RANKS]
_LOWER_COURT = re.compile(cues.LOWER_COURT)
_EVIDENCE = re.compile(cues.EVIDENCE, re.VERBOSE)
_EVIDENCE_SIGN = re.compile(cues.EVIDENCE_SIGN)
_EVIDENCE_END = re.compile(cues.EVIDENCE_END)
_NEXT_COUNT = re.compile(cues.NEXT_COUNT, re.VERBOSE)
_LIST_MARK = re.compile(LIST_MARK)


def voices(
    text: str, spans: Sequence[Span], sections: Sequence[Section], words: Sequence[Sequence[str]]
) -> list[Voice | None]:
    """Return the voice of each sentence. Captions and closing formulas have none."""
    sentences = [text[start : min(end, start + _LONGEST)] for start, end in spans]
    reader = _Reader(_deciding_rank(text, sentences))
    found: list[Voice | None] = []
    for sentence, section in zip(sentences, sections, strict=True):
        if section in _BODY:
            found.append(reader.read(sentence, _BODY[section]))
        else:
            found.append(_FIXED.get(section))
    return found


def _rank(court: str) -> int:
    return max((rank for rank, names in enumerate(_RANKS, 1) if names.search(court)), default=0)


def _deciding_rank(text: str, sentences: list[str]) -> int | None:
    """Return the rank of the highest court that a report names, or None where the court speaks for itself."""
    if "本院认为" in text:
        return None
    named = (_NAMED_COURT.match(sentence) for sentence in sentences if "认为" in sentence)
    return max((_rank(match[0]) for match in named if match and match["bare"] is None), default=0)


class _Reader:
    def __init__(self, deciding_rank: int | None) -> None:
        self.deciding_rank = deciding_rank
        self.bench: Voice = "court"  # the court whose proceedings are being told
        self.narrator: Voice | None = None  # whose passage this is
        self.in_evidence = self.in_reasoning = self.claim_goes_on = False

    def read(self, sentence: str, reasoning: bool) -> Voice | None:
        if reasoning and not self.in_reasoning:
            self._open("court")
        self.in_reasoning = reasoning
        reach = _OPENING_IN_EVIDENCE if self.in_evidence else _OPENING
        if _VOICE_SIGN.search(sentence, 0, reach) and (voice := self._cued(sentence)):
            self.claim_goes_on = voice == "party" and sentence.endswith((":", ";"))
            return voice
        if reasoning:
            listed = self.claim_goes_on and not _ANSWER.search(sentence)
            self.claim_goes_on = listed and (sentence.endswith(";") or bool(_LIST_MARK.match(sentence)))
            return "party" if listed else self.narrator
        return self._in_facts(sentence)

    def _open(self, voice: Voice) -> Voice:
        self.narrator, self.in_evidence = voice, False
        if voice != "party":
            self.bench = voice
        return voice

    def _cued(self, sentence: str) -> Voice | None:
        if (own := _OWN_COURT.search(sentence, 0, _OPENING)) and ":" not in sentence[: own.start()]:
            return self._open("court")
        if _COURT_SIGN.search(sentence, 0, _OPENING) and (voice := self._named_court(sentence)):
            return voice
        if _FINDINGS.match(sentence):
            return self._open("court")
        if _SAME_COURT.match(sentence) or _SUMMING_UP.search(sentence, 0, _OPENING // 2):
            # A party's own list has such headings too.
            heading = self.narrator == "party" and _LIST_MARK.match(sentence) and not _ANSWER.search(sentence)
            return None if heading else self._open(self.bench)
        if _CLAIM_SIGN.search(sentence, 0, _OPENING) and (claim := _CLAIM.match(sentence)):
            return self._claim(sentence, claim)
        if self.narrator == "party" and _RULING_ON_EVIDENCE.search(sentence):
            return self._open(self.bench)
        return self.bench if self.narrator == "party" and _NO_ANSWER.match(sentence) else None

    def _named_court(self, sentence: str) -> Voice | None:
        named = _NAMED_COURT.match(sentence)
        if not named or _CLAIM.match(sentence, 0, named.start("court") + len(named["court"])):
            return None
        own_reasoning = self.in_reasoning and self.deciding_rank is None
        if own_reasoning or named["bare"] is not None:
            if _APPRAISAL.search(sentence) and self.narrator != "lower_court":
                return None
            if self.narrator == "party" and named["bare"] is not None and "被告人" not in sentence:
                return None
        rank = self.deciding_rank
        if named["court"].endswith("该院") or (named["court"] == "法院" and rank is not None):
            return self._open(self.bench)
        if rank is not None and not _LOWER_COURT.search(named["court"]) and _rank(named[0]) >= rank:
            return self._open("court")
        return "lower_court" if own_reasoning else self._open("lower_court")

    def _claim(self, sentence: str, claim: re.Match[str]) -> Voice | None:
        if _APPEAL.search(claim[0]) and self.deciding_rank is None:
            self.bench = "court"
        if _ANSWER.search(sentence, claim.end()) and (
            self.in_reasoning or not claim[0].endswith(("称", ":"))
        ):
            return self._open(self.bench)
        # In a story or a witness's account, the parties also think and say things.
        if self.in_evidence and not _PLEA_AFTER_EVIDENCE.match(sentence):
            return None
        if claim["weak"] is not None and (cue := _EVIDENCE.match(sentence)) and cue["listing"]:
            return None
        in_story = not self.in_reasoning and self.narrator != "party"
        if in_story and claim["weak"] is not None and not _PLEADING.search(sentence):
            return None
        # In a report, the appeal is told between the reasons of two courts.
        opens = not self.in_reasoning or (claim["weak"] is None and self.narrator != "court")
        return self._open("party") if opens else "party"

    def _in_facts(self, sentence: str) -> Voice | None:
        if self.in_evidence:
            if _NEXT_COUNT.match(sentence):
                self.in_evidence = False
                return self.narrator
        elif not (_EVIDENCE_SIGN.search(sentence, 0, _OPENING) and (cue := _EVIDENCE.match(sentence))):
            return self.narrator
        elif cue["listing"] is None and not _LIST_MARK.match(sentence):
            return "party" if self.narrator == "party" else "evidence"
        elif cue["listing"] is None and self.narrator == "party" and not _TESTIMONY.search(cue[0]):
            return "party"
        self.in_evidence = self.narrator is not None and not _EVIDENCE_END.search(sentence[-10:])
        return "evidence"
