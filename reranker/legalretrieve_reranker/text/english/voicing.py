"""The voice of each sentence. A judgment is the court's, except where it reports another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from legalretrieve_reranker.text.english import cues, stemming
from legalretrieve_reranker.text.english.opinions import separate_opinions
from legalretrieve_reranker.text.language import Section, Span, Voice

# In characters.
_OPENING = 220  # in which a cue is looked for
_LONGEST = 600
_LONGEST_QUOTATION = 3000
_SUBJECT = 40
_VERB_REACH = 12  # words after a court's name
# Sentences after a cue that may still belong to its report, with no further sign and with one.
REPORT_REACH = 2
_LONGEST_REPORT = 6
_UNVOICED = {Section.PARTIES, Section.CLOSING}


class _Report(NamedTuple):
    """The latest sentence in which a cue gave the word to another."""

    voice: Voice
    at: int
    is_speech: bool


def _stems(listed: str) -> frozenset[str]:
    return frozenset(stemming.words(listed, [(0, len(listed))])[0])


_PARTY_WORDS = _stems(cues.PARTY_WORDS)
_EVIDENCE_WORDS = _stems(cues.EVIDENCE_WORDS)
_LOWER_COURT_WORDS = _stems(cues.LOWER_COURT_WORDS)
_VOICE_WORDS = _PARTY_WORDS | _EVIDENCE_WORDS | _LOWER_COURT_WORDS
_CLAIM = re.compile(
    rf" (?=[a-z]{{2}})(?!{cues.COMMON})"
    rf"(?:{cues.PLEADS}|{cues.ACCORDING_TO}(?:{cues.PARTY}|him|her|them)|(?P<says>{cues.SAYS}))\b"
)
_EVIDENCE = re.compile(rf" (?:{cues.TESTIFIES}|{cues.ACCORDING_TO}{cues.WITNESS})\b")
_LOWER_COURT = re.compile(rf" {cues.LOWER_COURT}\b(?!')")
_PARTY_BEFORE = re.compile(rf"\b{cues.PARTY}\b[^,]*$")
_SUBORDINATE = re.compile(cues.SUBORDINATE)
_OWN_VIEW = re.compile(rf" {cues.OWN_VIEW}\b")
_ANSWER = re.compile(rf" {cues.ANSWER}\b")
_QUOTATION = re.compile(r'[:-]\s{1,4}(?:“[^”]*”|"[^"]*")')
_SPEECH = re.compile(cues.SPEECH)
_OBJECTS = re.compile(rf" {cues.OBJECTS}\b")
_GOES_ON = re.compile(rf" {cues.GOES_ON}\b")
_CLAIM_GOES_ON = re.compile(rf" {cues.CLAIM_GOES_ON}\b")
_REJOINDER = re.compile(rf" {cues.REJOINDER}\b")
_ITEM = re.compile(rf" ?{cues.ITEM}")
_LISTS = re.compile(cues.LISTS)
_TURNS_AWAY = re.compile(rf" (?:{cues.TURNS_AWAY}\b|[^a-z\"“(]|[^ ]+(?: [^ ]+)?, \d)")


def voices(
    text: str, spans: Sequence[Span], sections: Sequence[Section], words: Sequence[Sequence[str]]
) -> list[Voice | None]:
    """Return the voice of each sentence. Captions and closing matter have none, nor have bare facts."""
    narrator: Voice | None = "court" if any(section != Section.FACTS for section in sections) else None
    found: list[Voice | None] = [narrator] * len(spans)
    for opinion in separate_opinions(text, spans):
        found[opinion.start : opinion.stop] = ["separate_opinion"] * len(opinion)
    report = None
    quoted_until = 0
    for at, (section, (start, end)) in enumerate(zip(sections, spans, strict=True)):
        if section in _UNVOICED:
            found[at] = report = None
        elif found[at] != narrator:
            continue
        elif start < quoted_until:
            found[at] = found[at - 1]
        elif text.startswith(cues.TRANSCRIPT, start) or (
            found[at - 1] == "evidence" and text.startswith(cues.TRANSCRIPT_REPLY, start)
        ):
            found[at] = "evidence"
            quoted_until = text.find("\n", start, start + _LONGEST_QUOTATION)
        elif report and text.startswith(cues.SOURCE, start):
            found[at] = found[at - 1]
        elif report or not _VOICE_WORDS.isdisjoint(words[at]):
            sentence = " " + text[start : min(end, start + _LONGEST)].lower()
            voice = _reported(sentence, _VOICE_WORDS.intersection(words[at]))
            if section == Section.RULING:
                found[at] = "party" if voice == "party" else narrator
                continue
            if report and not voice and _GOES_ON.match(sentence) and not _OWN_VIEW.search(sentence):
                voice = report.voice
            gap = text[spans[at - 1][1] - 1 : start]  # from the last character of the sentence before
            introduced = gap.startswith((":", ";"))
            if report and report.voice == "party" and not voice:
                if _is_item(text, spans[report.at], sentence) and found[at - 1] == "party":
                    found[at], report = "party", _Report("party", at, is_speech=True)
                    continue
                if _REJOINDER.match(sentence):
                    found[report.at : at] = ["party"] * (at - report.at)
            if report and (at - report.at > _LONGEST_REPORT or ("\n" in gap and not introduced)):
                report = None
            if voice:
                first = report.at if report and report.voice == voice else at
                found[first : at + 1] = [voice] * (at + 1 - first)
                report = _Report(voice, at, voice == "party" and bool(_SPEECH.search(sentence)))
            elif not report or _OWN_VIEW.search(sentence) or (not introduced and _OBJECTS.match(sentence)):
                report = None
            elif introduced:
                found[at] = found[at - 1]
            else:
                found[at] = _uncued(report, at, sentence, found[at - 1], narrator)
            if found[at] != narrator:
                quoted_until = _quotation_end(text, start, end)
    return found


def _quotation_end(text: str, start: int, end: int) -> int:
    """Return where the quotation ends that a sentence leaves open or introduces; -1 if there is none."""
    if text.rfind("“", start, end) > text.rfind("”", start, end):
        return text.find("”", end, end + _LONGEST_QUOTATION)
    quotation = _QUOTATION.match(text, end - 1, end + _LONGEST_QUOTATION)
    return quotation.end() if quotation else -1


def _is_item(text: str, claim: Span, sentence: str) -> bool:
    """Return whether the sentence is the next in a list that the claim opens or belongs to."""
    if not _ITEM.match(sentence) or _OWN_VIEW.search(sentence):
        return False
    return bool(_ITEM.match(text, *claim) or _LISTS.search(text, *claim))


def _uncued(
    report: _Report, at: int, sentence: str, previous: Voice | None, narrator: Voice | None
) -> Voice | None:
    """Return the voice of a sentence that follows a report in the same paragraph, with no cue of its own."""
    if previous == narrator:
        return narrator
    if report.is_speech or (previous == "party" and _CLAIM_GOES_ON.match(sentence)):
        return report.voice
    if at - report.at > REPORT_REACH or _TURNS_AWAY.match(sentence):
        return narrator
    # After a claim, it is about as often the court's answer as more of the claim.
    return None if report.voice == "party" else report.voice


def _reported(sentence: str, signs: frozenset[str]) -> Voice | None:
    """Return whose statement the main clause reports, unless the court gives its own view of it."""
    found: list[tuple[int, int, Voice]] = []
    claim = signs & _PARTY_WORDS and _CLAIM.search(sentence, 0, _OPENING)
    if claim and (not claim["says"] or _PARTY_BEFORE.search(sentence[: claim.start()][-_SUBJECT:])):
        found.append((*claim.span(), "party"))
    if signs & _EVIDENCE_WORDS and (evidence := _EVIDENCE.search(sentence, 0, _OPENING)):
        found.append((*evidence.span(), "evidence"))
    if signs & _LOWER_COURT_WORDS and (decision := _decision(sentence)):
        found.append((*decision, "lower_court"))
    if not found:
        return None
    start, end, voice = min(found)
    if sentence[:start].removesuffix(" have").rpartition(" ")[2] in cues.UNSAID or _SUBORDINATE.match(
        sentence, 0, start
    ):
        return None
    if _OWN_VIEW.search(sentence, 0, end) or (voice != "evidence" and _ANSWER.search(sentence, end)):
        return None
    return voice


def _decision(sentence: str) -> Span | None:
    """Return the span from a lower court's name to the verb that says what it decided."""
    if sentence.endswith(":") and (court := _LOWER_COURT.search(sentence, len(sentence) - 2 * _SUBJECT)):
        return court.span()  # the following passage from the trial court:
    reach = _SUBJECT if cues.DECIDES.isdisjoint(sentence.split()) else _OPENING
    for court in _LOWER_COURT.finditer(sentence, 0, reach):
        before = [word for word in sentence[: court.start()].split()[-6:] if word not in cues.COURT_EPITHETS]
        if before and before[-1] in cues.PREPOSITIONS:
            if before[-1] == "by" and not cues.DECIDES.isdisjoint(before):
                return court.span()
            continue
        opens = len(before) <= 1 and court[0].endswith(cues.COURT_NAMES)
        for word in sentence[court.end() :].split(maxsplit=_VERB_REACH)[:_VERB_REACH]:
            if word in cues.AUXILIARIES or word in cues.APPRAISALS:
                break
            if word.rstrip(",:") in cues.DECIDES or (opens and word.endswith("ed")):
                return court.start(), sentence.find(word, court.end())
    return None
