"""The phrases and tables that the English rules rest on. Every repeat in a pattern is bounded."""

from legalretrieve_reranker.details.records import Level

# Captions, a line at a time and in any letter case.

WEEKDAY = r"(?i:[a-z]{3,6}day,? )"
# At the start of a line or of a part of one, so that "motion filed" and "hearing date" do not count.
DECIDED = (
    r"(?:^(?!(?-i:dated|entered))|(?<=[.;)\]] )(?=(?-i:[A-Z]|decided))|(?<=[—–\[(])|(?<=\d{4}[ ,;-]))\W{0,2}"
    r"(?:(?:(?:argued|submitted|heard|dated|decided|delivered),? (?:and )?){1,2}"
    r"|(?:opinion|judge?ment|decision|memorandum|reasons|order|date|officially)(?: for [a-z]{1,12})? )?"
    r"(?:decided?|filed|delivered|dated?(?: of (?:judge?ment|decision|orders?|delivery))?|given|handed down"
    r"|signed|entered|promulgated|rendered|released?|issued|announced|pronounced)"
    rf"(?: on)?[:\s]{{0,4}}{WEEKDAY}?"
)
NOT_THE_DECISION = r"hearing|heard|argu|submitted|amended|modified|denied|corrected|petition|revised|reserved"
# An errata sheet has a date of its own, and is bound in front of the opinion.
ERRATA = r"opinion of th(?:is|e) court,? (?=issued)"
WITHDRAWN = "withdrawn|superseded"
DAY_FIRST = ("United Kingdom", "Privy Council", "India", "Australia")
PARTY = r" v\. |, (?:Plaintiff|Defendant|Appell|Petitioner|Respondent|Debtor)"
CASE_NAME = r" (?:[Vv]s?\.?|versus) |^(?:In re|Re|In the [Mm]atter of|Ex parte) "
DOCKET_KIND = r"(?:(?!(?i:in|from|see|at) )[A-Za-z.()]{1,14} ){0,5}?"
DOCKET_BELOW = (
    r"\b(?:d\. ?c\.|dc\b|l\. ?t\.|t\. ?c\.|trial|lower|super(?:ior|\.)|circuit (?:court|ct)|cir\. ct|county"
    r"|district (?:court|ct)|dist\. ct|agency|bia\b|bar\b|arising|patent no|tel|fax|phone|room|suite|opinion)"
)
CITATION_LABEL = (
    r"\[?(?:(?:medium )?neutral |equivalent |parallel )?citations?(?: no| number)?"
    r"(?:\.? ?:|\.? (?=[\[\d])|$)"
    r"|\[?cite as\b|ncn\b|reported (?:at|in):"
)
FURTHER_CITATION_LABEL = "equivalent|parallel|reported"
_CODE = r"[A-Z]{2}[A-Za-z]{0,8}"
# [2031] EWHC 12 (Ch), 2031 SCC 12, 2031 IL App (1st) 123456, 2031 NY Slip Op 39954(U), 2031-Ohio-12.
DATED_CITATION = (
    rf"\[\d{{4}}\] ?(?:\d )?{_CODE}(?: Civ| Crim)? \d{{1,6}}\b(?: ?\([A-Z][A-Za-z\d]{{0,9}}\))?"
    rf"|(?<![\w(])(?:19|20)\d\d(?: (?!AIR|SCR){_CODE}(?: App| Slip Op| Super)?"
    rf"(?: \(\d[a-z]{{1,2}}\))? |-Ohio-)"
    r"\d{1,8}\b(?:\(U\))?"
)
VOLUME_CITATION = (
    r"(?<![\w.-])(?:[1-9]\d{0,2}|20\d\d) (?:(?:[A-Z][A-Za-z']{0,6}\.|Ohio|Idaho|Iowa|Utah|Alaska"
    r"|[A-Z]{2,5}(?![a-z])) ?){1,4}"
    r"(?:\(?[2-5](?:d|th)\)? )?(?<=[ .])\d{1,4}\b(?![,-]\d)"
)
APPEAL_FROM = (
    r"\W{0,2}(?:(?:on )?(?:an |cross.)?appeal(?:s|ed)? (?:by special leave )?from|(?:on )?(?:writ of "
    r"|petition for (?:a )?writ of )?"
    r"certiorari to|(?:lower|trial) court\b|court below|(?:for )?(?:opinion|decision|judgment) below"
    r"|(?:prior|procedural|case) history)"
)
# The rest of a cover sheet is about the decision below.
UNDER_APPEAL = r"decisions? under (?:appeal|review)"
AUTHORITIES = (
    r"(?:(?:the following|table of|list of) )?(?:cases?(?: law)?|authorities|judge?ments|legislation)"
    r"(?: (?:are|were))?(?: (?:referred|cited|considered|relied)\b|\W{0,2}$)(?<!case)(?<!case:)"
    r"|.{0,20}citator|cited by|citing references|related cases|subsequent history"
)
VENDOR = (
    r"keycite|shepard|©|\(c\) \d{4}|copyright \d|(?:as of|date and time|last updated|current through)\b"
    r"|(?:downloaded|printed|retrieved|accessed|uploaded)\b|see,? also|see "
    r"|(?:[a-z]{1,12} ){0,3}(?:[a-z]{3,12}ed|extend|follow|doubt|with|part|grounds|rule|statute)"
    r" (?:by|as stated in)(?:$|.{1,120}(?: v\.? |\bin re\b))"
)
# A line that only a heading has.
FIELD = (
    rf"{CITATION_LABEL}|(?:(?:case|appeal|claim|file|docket) ){{0,2}}(?:nos?|numbers?|number\(s\))[.:]"
    rf"(?:.{{0,12}}\d|\W*$)"
    r"|(?:(?:judge?ment|decision) date|date(?: of (?:judge?ment|decision))?|before|between|coram) ?:"
)
OPEN_LABEL = (
    rf"(?:{CITATION_LABEL}|{APPEAL_FROM}|(?:[a-z]{{1,12}} ){{0,2}}(?:nos?|number(?:s|\(s\))?|docket"
    rf"|dates?(?:\(s\))?"
    r"|date of [a-z]{1,9}|decided|filed|delivered|rendered|heard|argued|submitted)(?: on)?"
    r"|neutral citation(?: number)?|(?:[a-z]{1,12} ){1,4}(?<!delivered )by)[.: ]{0,3}"
)
# A first numbered paragraph, or the name of the judge who writes.
OPINION_START = r"\[?1[.\]] +[A-Z]|.{1,60}, (?:\w{1,12} ){0,3}(?:Judge|Justice|J\.)[.:]?$|PER CURIAM"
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
UNREPORTED = r"App'?x|Appx|\(U\)"
UNOFFICIAL = (
    r"WL|LEXIS|Indlaw|INSC|OnLine|Slip Op|\] ?(?:UK|EW|CS|NI|EAT|HCA|FCA|NSW(?!LR)|VSC|QCA|QSC|WASC|SASC)"
    r"|^\d{4} (?:SCC|FCA?|TCC|[A-Z]{2}(?:CA|SC|[QK]B|CS|PC|CJ)) \d"
)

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
# A footnote, the judges' votes or a vendor's line.
AFTER_RULING = r"\d{1,3}\s(?!\s)|.{0,120}(?:\bJJ?\.,|concur|dissent)|All Citations|End of Document|\[\[Image"
VOTES = r"\bJJ?\.,.{0,12}concur(?:red|s)?\.$"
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
    rf"{_REVIEW}.{{0,40}}? (?:{_BE} )?(?<!was )(?<!were )denied|\bwe{_FILLER} deny {_WHOSE}{_REVIEW}",
]
_GRANTED = (
    "granted|denied|dismissed|allowed|sustained|overruled|discharged|remanded|quashed|refused|enjoined"
    "|affirmed|reversed|vacated|set aside|disposed|stayed|transferred|stricken|awarded|entered|enforced"
)
_GRANT = (
    "grant|den(?:y|ie)|dismisse?|allow|sustain|overrule|remand|order|enjoin|award|enter|affirm|reverse|vacate"
)
# An order of any kind, such as a trial court's on a motion.
ORDER = (
    rf"\b(?:is|are|be|stands?|hereby){_FILLER},? (?:ordered )?(?:{_GRANTED})\b"
    rf"|\b(?:we|i|court){_FILLER} {_FIRST_VERB}(?:{_GRANT})s?\b"
    r"|(?<!so )(?<!court )(?<!judge )(?<!was )\b(?:ordered|adjudged|decreed)(?:,? that\b|:| as follows)"
    r"|^judgment (?:for|in favou?r of)\b"
    rf"|^\W{{0,3}}(?:[a-z']{{1,14}} ){{0,4}}(?<!was )(?<!were )(?:{_GRANTED})\W*$"
)
# Words that close an opinion and decide nothing.
FORMULA = (
    r"\W{0,3}(?:(?:and )?it is )?(?:so |hereby )?ordered(?: accordingly)?\W*$"
    r"|\W{0,3}(?:done and|so) ordered\b.{0,80}$"
    r"|(?:an? |the )?(?:appropriate |separate |corresponding )*(?:order|judgment|decree)"
    r"(?: consistent with th[a-z ]{1,30})? (?:(?:will|shall|may) )?"
    r"(?:follows?|issues?|accompan(?:y|ies)|be (?:entered|rendered)|enter|is attached)?"
    r"(?: ?(?:accordingly|separately|herewith|th(?:is|e) [a-z ]{1,30}))?\W*$"
    r"|the court (?:will|shall) (?:enter|issue) (?:an? )?(?:appropriate |separate )?(?:orders?|judgment)"
    r"(?! (?:for|in favou?r|[a-z]{3,12}ing) ).{0,60}$"
    r"|(?:[ivx\d]{1,4}\. ?)?(?:conclusions?|order|disposition)?\W*$|(?:settle|submit) (?:order"
    r"|judgment).{0,20}$"
)
_JUDGES = r"(?:(?:[A-Z][^\s\d(]{0,24}+|and|with|whom|joins?,?) ?){1,16}+"
SEPARATE_HEADING = (
    rf"(?=[^\n]{{0,80}}(?:JUSTICE|JUDGE|Justice|Judge|\bJJ?\.)){_JUDGES}\s{{0,2}}"
    r"\(?(?:specially )?(?:concurring|dissenting)[a-z, ]{0,60}(?:\) ?[.:]?|[.:])[ ]*(?:\n|$)"
)
# A judge who writes apart, and the reporter's note of what happened afterwards.
NOT_THE_COURTS = (
    r"\b(?:[Ww]e|I) (?:[a-z]{4,12} )?(?:concur (?:only )?in the (?:result|judgment)|dissent\b)"
    r"|[Pp]etitions? for (?:a )?(?:rehearing|review|hearing)\b.{0,120} (?:was|were) (?:denied|granted)"
    r" (?:on )?[A-Z][a-z]{2,8}\.? \d"
)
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
# New York alone has a Supreme Court in each county.
COUNTY_SUPREME_COURT = (
    r"supreme court(?: of the state of new york)?\W{1,3}(?:[a-z. ]{3,20} county|county of [a-z. ]{3,20})$"
)
DISTRICTS = {"n": "northern", "s": "southern", "e": "eastern", "w": "western", "m": "middle", "c": "central"}

CourtRow = tuple[str, str, Level, str, str | None]


def _australian(state: str, appeal: str, trial: str) -> list[CourtRow]:
    """A state's Supreme Court is a trial court, with a Court of Appeal within it."""
    name = f"Supreme Court of {state}"
    appellate = rf"\] {appeal} \d|^(?=.*{state.lower()}).*court of (?:criminal )?appeal"
    return [
        (appellate, f"{name}, Court of Appeal", "appellate", "Australia", state),
        (rf"\] {trial} \d|{name.lower()}", name, "trial", "Australia", state),
    ]


_UK, _ENGLAND = "United Kingdom", "England and Wales"
# A pattern for the name or the neutral citation, then name, level, jurisdiction and region.
COMMONWEALTH: list[CourtRow] = [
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
    (r"\bukeat\b|\] eat \d|employment appeal tribunal", "Employment Appeal Tribunal", "appellate", _UK, None),
    (r"upper tribunal|\bukut\b", "Upper Tribunal", "appellate", _UK, None),
    (r"\bukftt\b|first.tier tribunal", "First-tier Tribunal", "trial", _UK, None),
    (r"^\d{4} scc \d+$|supreme court of canada", "Supreme Court of Canada", "supreme", "Canada", None),
    (r"^\d{4} fca \d|^federal court of appeal$", "Federal Court of Appeal", "appellate", "Canada", None),
    (
        r"^\d{4} onca \d|court of appeal for ontario",
        "Court of Appeal for Ontario",
        "appellate",
        "Canada",
        "Ontario",
    ),
    (
        r"^\d{4} bcca \d|court of appeal for british columbia",
        "Court of Appeal for British Columbia",
        "appellate",
        "Canada",
        "British Columbia",
    ),
    (r"\] hca \d|high court of australia", "High Court of Australia", "supreme", "Australia", None),
    (
        r"\bfcafc\b|federal court of australia\W{1,3}full court",
        "Federal Court of Australia (Full Court)",
        "appellate",
        "Australia",
        None,
    ),
    (r"\] fca \d|federal court of australia", "Federal Court of Australia", "trial", "Australia", None),
    *(
        row
        for state, appeal, trial in (
            ("New South Wales", "nswcc?a", "nswsc"),
            ("Victoria", "vsca", "vsc"),
            ("Queensland", "qca", "qsc"),
            ("Western Australia", "wasca", "wasc"),
            ("South Australia", "sasca", "sasc"),
        )
        for row in _australian(state, appeal, trial)
    ),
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
