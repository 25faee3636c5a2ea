"""The phrases and tables that the English rules rest on. Every repeat in a pattern is bounded."""

from legalretrieve_reranker.details.records import Level

# Captions, a line at a time and in any letter case.

DECIDED = (
    r"\b(?:decided|filed|delivered|dated?(?: of (?:judge?ment|decision))?|given|handed down|signed|entered"
    r"|promulgated|rendered|released|issued|announced|pronounced)(?: on)?[:\s]{1,4}(?:[a-z]{3,6}day,? )?"
)
NOT_THE_DECISION = r"hearing|argu|submitted|amended|modified|denied|corrected|petition|revised"
DOCKET = r"[\[(]?(?P<number>(?:[A-Za-z.()]{1,14} ){0,5}?nos?\b[.:]{0,2} ?[A-Z.]{0,6}[- ]?\d[\w:/-]{0,24}(?: of \d{4})?)"
CITATION_LABEL = r"(?:neutral |equivalent )?citations?(?: no| number)?[.: ]{1,4}|cite as:? "
APPEAL_FROM = r"(?:on )?appeals? from"
END_OF_CITATIONS = "citator"
CASE_TYPES = {
    "criminal": r"\bcriminal (?:no|appeal|action|case|division|appellate)|\bcri?m?l?\. ?(?:no|a)|\d-? ?cr-? ?\d|ewca crim",
    "administrative": r"\(admin\)|^administrative court",
    "civil": r"\bcivil (?:no|appeal|action|case|division|appellate)|\bciv\.|\d-? ?cv-? ?\d|ewca civ",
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
    "affirm",
    "revers",
    "vacat",
    "modif",
    "set aside",
    "allow",
    "dismiss",
    "for review",
    "enforce",
    "fail",
)
_FILLER = (
    r"(?:,? (?:[a-z]{3,14}ly|therefore|thus|hereby|also|now|then|must|shall|will|should|do|however|and it is"
    r"|and the same is|in all respects|in all things|in part|as a result),?){0,4}"
)
_DECISION = r"(?:judge?ments?|orders?|decisions?|decrees?|convictions?|sentences?|awards?|rulings?|determinations?|dismissal)"
_APPEAL = r"(?<!cross.)(?:appeals?|special leave petitions?)"
_BE = r"(?:is|are|be|stands?|hereby)"
_DONE = r"(?:affirmed|reversed|vacated|modified|set aside)"
STATEMENTS = [
    rf"\bwe{_FILLER} (?:[a-z ,']{{0,90}}?,? and{_FILLER} )?(?:affirm|reverse|vacate|modify|set aside)\b",
    rf"\b{_DECISION}\b.{{0,240}}? {_BE}{_FILLER} {_DONE}",
    rf"^\W{{0,3}}(?:(?:the )?{_DECISION}(?: [a-z,]{{1,14}}){{0,9}}? )?{_DONE}(?:\W*$|[,;]| (?:and|in|as|with|on)\b)",
    rf"\b{_APPEAL}\b.{{0,100}}? {_BE}{_FILLER} (?:allowed|dismissed)",
    rf"^\W{{0,3}}(?:[a-z.]{{1,8}} ){{0,2}}{_APPEAL} (?:part[a-z]{{2,5}} )?(?:allowed|dismissed)",
    rf"\b{_APPEAL}{_FILLER} fails?\b",
    rf"\b(?:we|i){_FILLER}(?: would)?{_FILLER} (?:[a-z ,']{{0,90}}?,? and{_FILLER} )?(?:allow|dismiss) (?:[a-z']{{1,12}} ){{0,3}}{_APPEAL}",
    rf"petitions? for review.{{0,40}}? (?:{_BE}{_FILLER} )?denied|\bwe{_FILLER} deny (?:[a-z']{{1,14}} ){{0,3}}petitions? for review",
]
# Before a statement, these make it a rule, a wish or a quotation.
HYPOTHETICAL = (
    r"\b(?:if|unless|whether|when|where|were we|urg|argu|contend|ask|request|pray|submit|recommend|claims? that"
    r"|assert|maintain|suggest|held that|stated|said|ordinarily|generally|normally|only)|“[^”]*$|\([^)]*$"
)
# And these after it.
CONDITIONAL = r"[^;]{0,160}?\b(?:if|unless|only (?:when|where|for|upon|on)|(?:so|as) long as|absent)\b"
UPHOLDS = r"\baffirm(?:ed)?\b|petitions? for review.{0,50}denied|deny .{0,40}petitions? for review"
UPSETS = r"\b(?:reversed?|vacated?|set aside)\b"
VARIES = (
    r"\bmodif(?:y|ied)\b|(?:affirm|revers|vacat|allow)[a-z]{0,2},? in part\b|\bpart(?:ly|ially) (?:allow|succe)"
    r"|allow.{0,60}\b(?:extent|in part)\b|(?:subject to|with) (?:th[a-z]{1,3} )?(?:[a-z]{1,9} )?modification"
)
ALLOWED = rf"{_APPEAL}\b.{{0,120}}?\ballowed|\ballow (?:[a-z']{{1,12}} ){{0,3}}{_APPEAL}"
DISMISSED = (
    rf"{_APPEAL}\b(?:(?!\b(?:suit|petition|application|complaint|claim|cross)).){{0,120}}?\b(?:dismissed|fails?)\b"
    rf"|\bdismiss (?:[a-z']{{1,12}} ){{0,3}}{_APPEAL}"
)
# The best first.
HOLDINGS = [
    rf"\b(?:[Ww]e|I|[Tt]h(?:e|is) [Cc]ourt){_FILLER} holds?,? (?:today )?that\b",
    rf"\b(?:[Ww]e|I|[Tt]h(?:e|is) [Cc]ourt){_FILLER} (?:concludes?|are of the (?:[a-z]{{3,12}} )?(?:opinion|view)) that\b",
]
HOLDING_STEMS = (" hold", " conclude", " are of the ")

# Courts. courts-db lists those of the United States, but leaves many without a level.

LAST_RESORT = frozenset(
    """
    scotus dc ind iowa ky la me md minn miss mo mont neb nh nj nd ohio okla or ri tenn tex texcrimapp utah va
    wash wis wyo
    """.split()  # noqa: SIM905
)
APPELLATE = r"app|^ca(?:\d+|dc|fc|vc)$|^(?:bap|ccpa|armfor|pacommwct)|cca$"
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
_TRIBUNAL = r"upper tribunal|\bukut\b"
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
    (_TRIBUNAL, "Upper Tribunal", "appellate", _UK, None),
    (r"\bukftt\b|first.tier tribunal", "First-tier Tribunal", "trial", _UK, None),
    (
        r"supreme court of india\b|\binsc\b|\bair \d{4} sc\b|indlaw sc\b|\) \d\d? scc \d",
        "Supreme Court of India",
        "supreme",
        "India",
        None,
    ),
]
# Each Indian High Court, with its other names.
HIGH_COURTS = (
    "Allahabad; Andhra Pradesh; Bombay|Mumbai; Calcutta|Kolkata; Chhattisgarh; Delhi; Gauhati|Guwahati; Gujarat; "
    "Himachal Pradesh; Jammu and Kashmir|Jammu & Kashmir; Jharkhand; Karnataka|Mysore; Kerala; Madhya Pradesh; "
    "Madras|Chennai; Manipur; Meghalaya; Orissa|Odisha; Patna; Punjab and Haryana|Punjab & Haryana; Rajasthan; "
    "Sikkim; Telangana; Tripura; Uttarakhand"
)
