"""The phrases and tables that the English rules rest on. Every repeat in a pattern is bounded."""

from legalretrieve_reranker.details.records import Level

# Captions, a line at a time and in any letter case.

DECIDED = (
    r"\b(?:decided|filed|delivered|dated?(?: of (?:judge?ment|decision))?|given|handed down|signed|entered"
    r"|promulgated|rendered|released|issued|announced|pronounced)(?: on)?[:\s]{1,4}(?:[a-z]{3,6}day,? )?"
)
NOT_THE_DECISION = r"hearing|argu|submitted|amended|modified|denied|corrected|petition|revised"
PARTY = r" v\. |, (?:Plaintiff|Defendant|Appell|Petitioner|Respondent|Debtor)"
DOCKET = (
    r"[\[(]?(?P<number>(?:(?!in |from )[A-Z.()]{1,14} ){0,5}?nos?\b[.:]{0,2} ?"
    r"[A-Z.]{0,6}[-–— ]?\d[\w:/–—-]{0,24}(?:(?:[\d ,&-]|and|to){0,30} of \d{4}| folio \d{1,5})?)"
)
CITATION_LABEL = r"(?:neutral |equivalent )?citations?(?: no| number)?[.: ]{1,4}|cite as:? "
APPEAL_FROM = r"(?:on )?appeals? from"
END_OF_CITATIONS = "citator"
COURT_SIGN = "court|tribunal|house of lords"
SECOND_LINE_OF_COURT = r"for |of |appellate (?:div|term)|\w+ (?:district|circuit)"
_CASE = r" (?:no|appeal|action|case|division|appellate)"
CASE_TYPES = {
    "criminal": rf"\bcriminal{_CASE}|\bcri?m?l?\. ?(?:no|a)|\d-? ?cr-? ?\d|ewca crim",
    "administrative": r"\(admin\)|^administrative court",
    "civil": rf"\bcivil{_CASE}|\bciv\.|\d-? ?cv-? ?\d|ewca civ",
}
UNPUBLISHED = (
    r"not (?:to be |designated |recommended )?(?:for )?(?:full.text )?(?:official )?publi(?:cation|shed)"
    r"|^\W{0,3}unpublished|no[nt].?(?:precedential|reportable)|^summary order"
)
PUBLISHED = (
    r"^\W{0,3}(?:(?:certified |recommended )?for publication|published|precedential|reportable)\W{0,3}$"
)
# Citations that do not show publication.
UNREPORTED = r"App'?x|Appx"
UNOFFICIAL = r"WL|LEXIS|Indlaw|INSC|OnLine|\] (?:UK|EW|CS|NI)"

# Outcomes, matched against one sentence in lower case with single spaces.

STEMS = (
    *("affirm", "reverse", "vacate", "modif", "set aside", "for review", "allow", "dismiss", " fail"),
    *(" alter", " reduce", " convert", " commute"),
)
# In India the order of a divided court comes straight after the last judge's own.
BY_MAJORITY = (
    r"(?:opinion|judgment|view|decision) of the majority|majority (?:opinion|judgment|view)"
    r"|by (?:a )?majority"
)
# A formal order, which only footnotes follow.
FORMAL = ("AFFIRMED", "REVERSED", "VACATED", "Affirmed", "Reversed")
# Without one of these, a sentence with a stem is passed over at once.
SUBJECTS = "appeal|petition|affirm|reverse|vacate|modif|set aside|sentence|conviction"
OWN_VIEW = ("i would", "i too would", "i also would")
# An American appellate court says "we".
ONE_JUDGE = r"\bi\b.{0,30}\bwould\b|\bin my (?:view|opinion|judgment)"
# A footnote, or the judges' votes.
AFTER_RULING = r"\d{1,3}\s(?!\s)|.{0,120}(?:\bJJ?\.,|concur|dissent)"
_FILLER = (
    r"(?:,? (?:[a-z]{3,14}ly|therefore|thus|hereby|also|now|then|must|shall|will|should|do|however|and it is"
    r"|and the same is|in all respects|in all things|in part|as a result),?){0,4}"
)
_FIRST_VERB = rf"(?:[a-z ,']{{0,90}}?,? and{_FILLER} )?"
_WHOSE = r"(?:[a-z']{1,14} ){0,3}"
_DECISION = (
    r"(?:(?:judge?ment|order|decision|decree|conviction|sentence|award|ruling|determination|dismissal)s?)"
)
_APPEAL = r"(?<!cross.)(?:appeals?|special leave petitions?)"
_BE = rf"(?:is|are|be|stands?|hereby){_FILLER}"
_DONE = r"(?:affirmed|reversed|vacated|modified|set aside)"
_REVIEW = "petitions? for review"
_LESSENED = (
    rf"\bwe{_FILLER} {_FIRST_VERB}(?:alter|reduce|convert|commute) {_WHOSE}(?:conviction|sentence)"
    r"|\b(?:conviction|sentence)s?\b.{0,160}? "
    rf"(?:is|are|stands?){_FILLER} (?:altered|reduced|converted|commuted)"
)
STATEMENTS = [
    _LESSENED,
    rf"\bwe{_FILLER} {_FIRST_VERB}(?:affirm|reverse|vacate|modify|set aside)\b",
    rf"\bth(?:e|is) court{_FILLER} (?:affirms|reverses|vacates)\b",
    rf"\b{_DECISION}\b.{{0,240}}? {_BE} {_DONE}",
    rf"^\W{{0,3}}(?:(?:the )?{_DECISION}(?: [a-z,]{{1,14}}){{0,9}}? )?{_DONE}"
    r"(?:\W*$|[,;]| (?:and|in|as|with|on)\b)",
    rf"\b{_APPEAL}\b.{{0,100}}? {_BE} (?:allowed|dismissed)",
    rf"^\W{{0,3}}(?:[a-z.]{{1,8}} ){{0,2}}{_APPEAL} (?:part[a-z]{{2,5}} )?(?:allowed|dismissed)",
    rf"\b{_APPEAL}{_FILLER} fails?\b",
    rf"\b(?:we|i){_FILLER}(?: too)?(?: would)?{_FILLER} {_FIRST_VERB}(?:allow|dismiss) {_WHOSE}{_APPEAL}",
    rf"{_REVIEW}.{{0,40}}? (?:{_BE} )?denied|\bwe{_FILLER} deny {_WHOSE}{_REVIEW}",
]
IN_CAPITALS = r"\b(?:AFFIRMED|REVERSED|VACATED)\b"
# Before a statement, these make it a rule, a wish or a quotation.
HYPOTHETICAL = (
    r"\b(?:if|how\b|whose|interim|unless|whether|when|where\b|were we"
    r"|urg|argu(?:e|ing)|contend|ask|request|pray|submit"
    r"|recommend|assert|maintain|suggest|(?:claims?|held|stated|said)(?: that|:)|i (?:agree|concur)"
    r"|ordinarily|generally|normally|only)|“[^”]*$|\([^)]*$"
)
# These within it.
QUESTION = r"\b(?:whether|how|if(?! any,)|of stay)\b"
# And these after it.
CONDITIONAL = (
    r"[^;]{0,160}?\b(?:if(?! any,)|unless|only (?:when|where|for|upon|on)|(?:so|as) long as|absent)\b"
)
UPHOLDS = rf"\baffirm(?:ed|s)?\b|{_REVIEW}.{{0,50}}denied|deny .{{0,40}}{_REVIEW}"
UPSETS = r"\b(?:reverse[ds]?|vacate[ds]?|set aside)\b"
VARIES = (
    r"\b(?:we|and|is|are|as|so|(?:must|should) be|hereby|ly|judgment|order) modif(?:y|ied)\b|^modified"
    r"|(?:affirm|revers|vacat|allow)[a-z]{0,2},?.(?:in.part|only so much)\b"
    r"|\bpart(?:ly|ially) (?:allow|succe)"
    r"|allow.{0,60}\b(?:extent|in part)\b|(?:subject to|with) (?:[a-z]{1,9} ){0,2}(?:modific|reform)ation"
    rf"|(?:dismiss|affirm|reversed).{{0,80}} except "
    r"|(?:vacated|reversed) in ?so ?far as|as amended,? (?:is )?affirmed"
    rf"|{_LESSENED}"
)
ALLOWED = rf"{_APPEAL}\b.{{0,120}}?\ballowed|\ballow {_WHOSE}{_APPEAL}"
_OTHER_PROCEEDING = r"\b(?:suit|petition|application|complaint|claim|cross)"
DISMISSED = (
    rf"{_APPEAL}\b(?:(?!{_OTHER_PROCEEDING}).){{0,120}}?\b(?:dismissed|fails?)\b|\bdismiss {_WHOSE}{_APPEAL}"
)
_SPEAKER = rf"\b(?:[Ww]e|I|[Tt]h(?:e|is) [Cc]ourt)(?! should){_FILLER}"
# The best first.
HOLDINGS = [
    rf"{_SPEAKER} holds?,? (?:today )?that\b",
    rf"{_SPEAKER} (?:concludes?|are of the (?:[a-z]{{3,12}} )?(?:opinion|view)) that\b",
]
RESULT = (
    r"\b(?:not|grant|den[iy]|allow|dismiss|refus|succe|fail|acquit|convict|in part"
    r"|(?:for|against) (?:the )?(?:plaintiff|claimant|defendant))"
)
HOLDING_STEMS = (" hold", " conclude", " are of the ")

# Courts. courts-db lists those of the United States, but leaves many without a level.

LAST_RESORT = frozenset(
    """
    scotus dc ind iowa ky la me md minn miss mo mont neb nh nj nd ohio okla or ri tenn tex texcrimapp utah va
    wash wis wyo
    """.split()  # noqa: SIM905
)
APPELLATE = r"app(?!ing|om|ah)|^ca(?:\d+|dc|fc|vc)$|^(?:bap|ccpa|armfor|pacommwct)|cca$"
FIRST_INSTANCE = frozenset({"tax", "cusc", "cc", "cit", "uscfc", "ortc", "njtaxct"})
CIRCUITS = {
    "First": "Maine, Massachusetts, New Hampshire, Puerto Rico, Rhode Island",
    "Second": "Connecticut, New York, Vermont",
    "Third": "Delaware, New Jersey, Pennsylvania, Virgin Islands",
    "Fourth": "Maryland, North Carolina, South Carolina, Virginia, West Virginia",
    "Fifth": "Louisiana, Mississippi, Texas",
    "Sixth": "Kentucky, Michigan, Ohio, Tennessee",
    "Seventh": "Illinois, Indiana, Wisconsin",
    "Eighth": "Arkansas, Iowa, Minnesota, Missouri, Nebraska, North Dakota, South Dakota",
    "Ninth": "Alaska, Arizona, California, Guam, Hawaii, Idaho, Montana, Nevada, Northern Mariana Islands, "
    "Oregon, Washington",
    "Tenth": "Colorado, Kansas, New Mexico, Oklahoma, Utah, Wyoming",
    "Eleventh": "Alabama, Florida, Georgia",
    "District of Columbia": "Washington D.C., D.C., DC",
}
# Names in use that courts-db lists only as patterns.
US_ALIASES = {
    "nyappdiv": "New York Supreme Court, Appellate Division",
    "nyappterm": "New York Supreme Court, Appellate Term",
    "fladistctapp": "Florida District Court of Appeal",
    "calctapp": "California District Court of Appeal",
    "texapp": "Texas Court of Civil Appeals",
    "va": "Supreme Court of Appeals of Virginia",
    "wva": "Supreme Court of Appeals of West Virginia",
    "me": "Maine Supreme Judicial Court",
    "dc": "District of Columbia Court of Appeals",
    "cadc": "Court of Appeals, District of Columbia Circuit",
    "ccpa": "Court of Customs Appeals",
}
COURT_WORDS = {
    **dict.fromkeys(("of", "the", "for", "in", "and", "at", "state", "states", "america", "s"), ""),
    **{"courts": "court", "appeals": "appeal", "united": "us", "d": "district", "cir": "circuit"},
    **{"1st": "first", "2d": "second", "2nd": "second", "3d": "third", "3rd": "third", "4th": "fourth"},
    **{"5th": "fifth", "6th": "sixth", "7th": "seventh", "8th": "eighth", "9th": "ninth"},
    **{"10th": "tenth", "11th": "eleventh"},
}
DISTRICTS = {"n": "northern", "s": "southern", "e": "eastern", "w": "western", "m": "middle", "c": "central"}

_UK, _ENGLAND = "United Kingdom", "England and Wales"
# A pattern for the name or the neutral citation, then name, level, jurisdiction and region.
COMMONWEALTH: list[tuple[str, str, Level, str, str | None]] = [
    (
        r"\buksc\b|(?:uk|united kingdom) supreme court|supreme court of the united kingdom",
        "Supreme Court of the United Kingdom",
        "supreme",
        _UK,
        None,
    ),
    (r"\bukhl\b|^house of lords", "House of Lords", "supreme", _UK, None),
    (r"\bukpc\b|privy council$", "Judicial Committee of the Privy Council", "supreme", "Privy Council", None),
    (
        r"\bnica\b|court of appeal (?:in|of) northern ireland",
        "Court of Appeal in Northern Ireland",
        "appellate",
        _UK,
        "Northern Ireland",
    ),
    (
        r"\bewca.crim\b|court of appeal\W{1,3}criminal division",
        "Court of Appeal (Criminal Division)",
        "appellate",
        _UK,
        _ENGLAND,
    ),
    (
        r"\bewca.civ\b|court of appeal\W{1,3}civil division",
        "Court of Appeal (Civil Division)",
        "appellate",
        _UK,
        _ENGLAND,
    ),
    (
        r"\bewca\b|court of appeal (?:of|for) england|wales court of appeal",
        "Court of Appeal of England and Wales",
        "appellate",
        _UK,
        _ENGLAND,
    ),
    (
        r"\bewhc\b|high court of justice(?! in northern)|high court of england|wales high court",
        "High Court of Justice",
        "trial",
        _UK,
        _ENGLAND,
    ),
    (r"\bewfc\b", "Family Court", "trial", _UK, _ENGLAND),
    (r"\bewcop\b|court of protection", "Court of Protection", "trial", _UK, _ENGLAND),
    (r"\bcsih\b|inner house", "Court of Session, Inner House", "appellate", _UK, "Scotland"),
    (r"\bcsoh\b|outer house", "Court of Session, Outer House", "trial", _UK, "Scotland"),
    (r"\bukeat\b|employment appeal tribunal", "Employment Appeal Tribunal", "appellate", _UK, None),
    (r"upper tribunal|\bukut\b", "Upper Tribunal", "appellate", _UK, None),
    (r"\bukftt\b|first.tier tribunal", "First-tier Tribunal", "trial", _UK, None),
    (
        r"supreme court of india\b|\binsc\b|\bair \d{4} sc\b|indlaw sc\b|\) \d\d? scc \d"
        r"|^citation: \d{4} air \d",
        "Supreme Court of India",
        "supreme",
        "India",
        None,
    ),
]
# Each Indian High Court, with its other names.
HIGH_COURTS = (
    "Allahabad; Andhra Pradesh; Bombay|Mumbai; Calcutta|Kolkata; Chhattisgarh; Delhi; Gauhati|Guwahati; "
    "Gujarat; Himachal Pradesh; Jammu and Kashmir|Jammu & Kashmir; Jharkhand; Karnataka|Mysore; Kerala; "
    "Madhya Pradesh; Madras|Chennai; Manipur; Meghalaya; Orissa|Odisha; Patna; "
    "Punjab and Haryana|Punjab & Haryana; Rajasthan; Sikkim; Telangana; Tripura; Uttarakhand"
)
