"""Where the lines fall: between verdicts, between related and aligned sentences, and above chance.

The heads are fitted on texts that courts wrote. Bare facts come in a user's own words, which share less with
any judgment, so they get allowances. These were set by reading the fictional samples and lay questions.
"""

import math

from legalretrieve_reranker.features.profile import Profile
from legalretrieve_reranker.features.terms import hash_words
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.records import Verdict

LOGIT_ALLOWANCE = {"facts": 1.1, "judgment": 0.0}
COST_ALLOWANCE = {("zh", "facts"): 0.22, ("en", "facts"): 0.28}
# Facts that name the parties as a court does are in a court's words too, and there a distant pair is chance.
COURT_WORDED_ALLOWANCE = {"zh": 0.04, "en": 0.12}
PARTY_TERMS = hash_words(["被告人", "被害人", "上诉人", "原告", "appel", "respond", "petition", "accus"])
# A short denial lies far from the long sentence that it contradicts. The English rules misfire more.
OPPOSED_BELOW = {("zh", "facts"): 1.3, ("zh", "judgment"): 1.0}
# Unlike cases still share stock phrases, so there only near-identical sentences make the same point.
MISMATCH_STRICTNESS = 0.15
# The best of many unrelated cases scores higher than the best of a few: this much for each factor of e.
CHANCE_SLOPE, FEW_CASES = 0.2, 30


def partial_from(parameters: LanguageParameters, query: Profile, cases: int = 1) -> float:
    """The lowest score of a partial match; for the best of many `cases`, the lowest that beats chance."""
    chance = CHANCE_SLOPE * math.log(max(cases, FEW_CASES) / FEW_CASES)
    fitted = parameters.heads[query.form].partial_from
    odds = fitted / (1 - fitted) * math.exp(min(0, chance - LOGIT_ALLOWANCE[query.form]))
    return odds / (1 + odds)


def verdict_of(parameters: LanguageParameters, query: Profile, score: float) -> Verdict:
    if score >= parameters.heads[query.form].match_from:
        return "match"
    return "partial" if score >= partial_from(parameters, query) else "mismatch"


def aligned_below(parameters: LanguageParameters, query: Profile, verdict: Verdict) -> float:
    if verdict == "mismatch":
        return parameters.aligned_below - MISMATCH_STRICTNESS
    if query.form == "facts" and (query.terms[:, None] == PARTY_TERMS).any():
        return parameters.aligned_below + COURT_WORDED_ALLOWANCE[query.language]
    return _loosest(parameters, query)


def opposed_below(parameters: LanguageParameters, query: Profile) -> float:
    """Never under `aligned_below`, so that no pair is aligned without the test."""
    limit = OPPOSED_BELOW.get((query.language, query.form), 0.75)
    return max(_loosest(parameters, query), limit)


def _loosest(parameters: LanguageParameters, query: Profile) -> float:
    return parameters.aligned_below + COST_ALLOWANCE.get((query.language, query.form), 0)
