"""The phrases and tables that the English rules rest on. Every repeat in a pattern is bounded."""

from legalretrieve_reranker.jurisdictions import listed


def _local(form: str) -> str:
    """Return further alternatives for a pattern, from the jurisdictions' files."""
    return "".join(f"|{pattern}" for pattern in listed("heading", form))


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
ERRATA = r"opinion (?:of th(?:is|e) court|in the above case),? (?=issued|released)"
WITHDRAWN = "withdrawn|superseded"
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
    rf"|reported (?:at|in):{_local('citation_label')}"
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
    r"\W{0,2}(?:(?:on )?(?:an |cross.)?appeal(?:s|ed)? (?:by special leave )?from"
    r"|(?:lower|trial) court\b|court below|(?:for )?(?:opinion|decision|judgment) below"
    rf"|(?:prior|procedural|case) history{_local('appeal_from')})"
)
# The rest of a cover sheet is about the decision below.
UNDER_APPEAL = "|".join(listed("heading", "under_appeal"))
AUTHORITIES = (
    r"(?:(?:the following|table of|list of) )?(?:cases?(?: law)?|authorities|judge?ments|legislation)"
    r"(?: (?:are|were))?(?: (?:referred|cited|considered|relied)\b|\W{0,2}$)(?<!case)(?<!case:)"
    rf"|cited by|related cases{_local('authorities')}"
)
VENDOR = (
    r"©|\(c\) \d{4}|copyright \d|(?:as of|date and time|last updated|current through)\b"
    r"|(?:downloaded|printed|retrieved|accessed|uploaded)\b|see,? also|see "
    r"|(?:[a-z]{1,12} ){0,3}(?:[a-z]{3,12}ed|extend|follow|doubt|with|part|grounds|rule|statute)"
    r" (?:by|as stated in)(?:$|.{1,120}(?: v\.? |\bin re\b))" + _local("vendor")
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
    "criminal": rf"\bcriminal{_CASE}|\bcri?m?l?\. ?(?:no|a){_local('criminal')}",
    "administrative": "|".join(listed("heading", "administrative")),
    "civil": rf"\bcivil{_CASE}|\bciv\.{_local('civil')}",
}
UNPUBLISHED = (
    r"not (?:to be |designated |recommended )?(?:for )?(?:full.text )?(?:official )?publi(?:cation|shed)"
    r"|^\W{0,3}unpublished" + _local("unpublished")
)
PUBLISHED = (
    rf"^\W{{0,3}}(?:(?:certified |recommended )?for publication|published{_local('published')})\W{{0,3}}$"
)
# Citations that show that a case is not published, and those that do not show that it is.
UNREPORTED = "|".join(listed("reporters", "unreported"))
UNOFFICIAL = "|".join(listed("reporters", "unofficial"))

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
# Where judges write in turn, the line that opens each one's opinion.
SPEECH = (
    r"\n(?:(?:LORD|LADY|MRS? JUSTICE) [A-Z]{3}|(?:Lord|Lady|Mrs?) Justice [A-Z][A-Za-z -]{2,30}:)[^\n]{0,120}"
)
# The first of the footnotes that a publisher sets after the opinion.
FIRST_NOTE = r"\n(?:1 \.|NOTES\s*\n)"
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
    "|affirmed|reversed|vacated|set aside|(?<!be )disposed|stayed|transferred|stricken|awarded"
    "|entered|enforced"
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
    r"|\W{0,3}(?:done and|so) ordered\b.{0,80}$|\W{1,3}\d{1,3}\W{1,3}$"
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

# The words of the names of courts.

COURT_WORDS = {
    **dict.fromkeys(("of", "the", "for", "in", "and", "at", "state", "states", "america", "s"), ""),
    **{"courts": "court", "appeals": "appeal", "united": "us", "d": "district", "cir": "circuit"},
    **{"1st": "first", "2d": "second", "2nd": "second", "3d": "third", "3rd": "third", "4th": "fourth"},
    **{"5th": "fifth", "6th": "sixth", "7th": "seventh", "8th": "eighth", "9th": "ninth"},
    **{"10th": "tenth", "11th": "eleventh"},
}
DISTRICTS = {"n": "northern", "s": "southern", "e": "eastern", "w": "western", "m": "middle", "c": "central"}
