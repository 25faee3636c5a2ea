"""The word lists and phrases that the English rules rest on."""

import re
from functools import lru_cache

from legalretrieve_reranker.jurisdictions import listed, spellings


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _any(phrases: str) -> str:
    """Return alternatives from patterns, one a line, in which a space stands for any white space."""
    return "(?:" + "|".join(line.strip() for line in phrases.strip().splitlines()).replace(" ", r"\s+") + ")"


def _names(entries: list[str]) -> dict[str, str]:
    """Return the canonical name by `key`."""
    return {key(spelling): name for spelling, name in spellings(entries).items()}


_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")


@lru_cache(maxsize=10_000)
def key(name: str) -> str:
    """Return what the spellings of a name have in common."""
    return _NOT_ALPHANUMERIC.sub("", name.lower())


# Words. "Will" is absent because it is a document too, and "against", "without" and the like carry meaning.

STOP_WORDS = _set("""
    a also am an and are as at be been being but by did do does for from had has have having he her here
    herself him himself his i if in into is it its itself me my of on or our s she so such than that the
    their them themselves then there these they this those to upon us v vs was we were what when where which
    while who whom whose with would you your
""")

# Sentences.

# These lead into what follows, so they never end a sentence.
LEADING_ABBREVIATIONS = _set("""
    adv capt cf col dr e.g ex hon i.e kum lt m/s maj messrs mr mrs ms mst mt prof pvt r/w rs sgt sh shri smt
    sri u/art u/arts u/s u/sec u/ss v versus viz vs w.e.f
""")
# These end a sentence only before one of the `OPENERS`.
ABBREVIATIONS = _set("""
    acad addl admin admn admr aff affd al ala amend amer ann anr app approx appx apr arg ariz arts assn
    assoc asst assts atty attys aug auth ave bankr bhd bldg bom bros cal cas cent ch chem cir civ cl cls co
    colo comm comp cong conn consol const constr corp cr cri crim crl ct cts dec decl def defs del dep dept
    dev dist distrib div doc ed eds educ eff elec eng enters envtl eq equip esq etc evid exch exh exs ext
    exts feb fed fig fin fla fn ga gen govt guar harv hosp inc ind indus ins inst intl jan jr jul jun kan ky
    la ltd mach md mem mfg mich minn misc mo mont mot mun mut mys natl neb nev nos nov oct okla op ops ors
    pa para paras pet pl pol pp proc prods pt pty pub ref reg regs rel rep resp rev rul ry sav sch sec secs
    sen sep sept seq serv servs sess soc spl sr ss st stan stat stats subd subds subs subsec sup supp suppl
    supt sys tech tel tenn tex tit transp twp unif univ util va vol vt wis wyo
""")
# These are ordinary words in lower case.
CAPITALISED_ABBREVIATIONS = _set("""
    ad am ark bus com haw how ill lab mad mar mass me miss nat ore pat pen res so super vet wall wash wheat
""")
# These are abbreviations before a number.
NUMBERING_ABBREVIATIONS = _set("art id ibid no re")
OPENERS = _set("""
    A Accordingly After Against All Also Although An And Another Any Appellant Appellants As At Because
    Before Both But By Cf Consequently Defendant Defendants Despite During Each Even Finally First For From
    Further Furthermore Given He Hence Her Here His How However I Id If In Indeed Instead It Its Later
    Moreover My Neither Nevertheless No Nor Not Nothing On Once One Our Petitioner Plaintiff Plaintiffs
    Rather Respondent Second See She Similarly Since So Some Such That The Their Then There Thereafter
    Therefore These They This Those Though Thus To Under Upon We What When Where Whether While Why With Yet
    You
""")
# A line that ends in one of these goes on in the next.
CONTINUING_WORDS = _set("a an and as at by for from in is of on or that the to under v vs was with")

# Sections. The patterns are matched against lower case.

CAPTION_WORDS = _set("""
    al amici amicus and another appellant appellants appellee appellees argued as at behalf brief briefs by
    claimant concurring counsel curiae decided defendant defendants delivered dissenting et ex for from
    given heard him in instructed join joined joins judgment of on others part petitioner petitioners
    plaintiff plaintiffs re rel respondent respondents result specially the to versus vs was were whom with
""")
CAPTION_SIGNS = [
    r"\bcourt\b|\btribunal\b|\bjurisdiction\b|\bboard of\b",
    r"\bvs?\b|\bversus\b|\bin re\b|\bin the matter of\b|\bbetween\b",
    r"\bnos?\b[.:]|\bcitat(?:ion|or)\b|\bdocket\b",
    r"\[\d{4}\]|\bsc[cr]\b",
    r"\bjj?\b|\bjudges?\b|\bjustices?\b|\bbench\b|\bcoram\b|\bbefore\b|\bjudge?ment\b",
]
# Lines of the front matter that may read like prose, or follow a headnote.
FRONT_MATTER = _any(r"""
    for (?:the )?(?:appell|respond|petition|plaintiff|defend|interven|amic|opposite)
    of counsel
    argued the cause
    on the briefs?\b
    (?:appellate|original) jurisdiction\s*:
    citator info
""")
# The line that names the author, after which the opinion starts.
AUTHOR = _any(r"""
    judge?ments? (?:of [^\n]{0,80})?w(?:as|ere) delivered by
    delivered the opinion of the court
    per curiam\W*$
    (?:circuit|district|chief|senior|magistrate|presiding) (?:judge|justice)\W*$
""")
# The heading between the caption and the opinion, without its spaces.
TITLE = r"(?:approved|oral|common|memorandum)?(?:judge?ment|order|opinion)(?:ofthecourt|andorder)?\W*"
HEADNOTE = r"\b(?:head ?notes?|held|syllabus|synopsis)\b"
FACTS_HEADING = _any(r"""
    (?:the |brief |relevant |material |undisputed |statement of (?:the )?)?facts\b.{0,40}
    (?:the )?(?:factual|procedural)\b.{0,30}(?:background|history)
    (?:the )?background(?: facts| and .{0,30})?
    findings of fact
    statement of the case
""")
REASONING_HEADING = _any(r"""
    (?:the |our |legal |court.s )?(?:discussion|analysis|reasons|reasoning)(?: (?:and|for) .{0,50})?
    (?:the )?(?:applicable |relevant |governing )?(?:law|legal (?:standards?|framework|principles))
    (?:the )?(?:standards?|scope) of review
    summary judgment standard
    conclusions of law
    (?:the )?(?:parties. |rival )?(?:submissions|contentions|arguments)(?: .{0,40})?
""")
RULING_HEADING = r"(?:conclusions?|disposition|disposal|order|result|decree)(?:\s+and\s+order)?"
# Where the court turns from the story to argument and analysis.
TURN = _any(r"""
    learned (?:[a-z.]+ ){0,3}(?:counsel|advocate|solicitor|attorney)
    counsel (?:appearing )?(?:for|on behalf of) [^.]{0,60}(?:submit|contend|argue|urge)
    (?:contended|argued|urged|submitted|raised) before us
    we have (?:carefully )?(?:heard|considered|perused|gone through|examined)
    (?:having )?heard (?:the )?(?:learned|counsel|parties)
    i(?:n (?:our|my) (?:considered )?(?:opinion|view|judgment)|t is (?:well.settled|contended|argued|urged))
    we (?:are (?:of the|unable|not)|do not|think|agree|disagree|review|turn|first|begin|find|see no|cannot)
    (?:contends|argues|submits|urges) that
    question (?:that|which) (?:arises|falls)
    question for (?:our )?(?:consideration|determination|decision)
    summary judgment is (?:appropriate|proper)
    see,? (?:also|e\.g\.|generally)
    i (?:do not|think|consider|turn)\b
    (?:lord|lady) [a-z]+ (?:said|observed|explained|stated)
""")
_ADVERBS = r"(?:(?:[a-z]+ly|therefore|thus|hereby|also),? ){0,2}"
_OUTCOMES = "affirmed|reversed|vacated|allowed|dismissed|disposed|granted|denied|remanded|set aside|quashed"
_DISPOSES = "affirm|reverse|vacate|remand|dismiss|allow|set aside|quash|grant|deny"
DISPOSITION = _any(rf"""
    (?:we|would),? (?:[a-z]+,? ){{0,4}}?(?:{_DISPOSES})\b
    (?:is|are|be|stands?),? {_ADVERBS}(?:{_OUTCOMES})
    (?:appeals?|petitions?|judgment) (?:part[a-z]+ )?(?:{_OUTCOMES}|fails?)\b
    (?:claim|complaint|action|suit|appeal) (?:[a-z]+ ){{0,4}}?(?:fails|succeeds|succeed|decreed)\b
    judgment (?:is )?entered for|(?:give|enter) judgment for
    there (?:will|shall|must),? {_ADVERBS}be (?:a )?judgment (?:for|in favou?r|against)\b
    judgment (?:[a-z]+ ){{0,3}}?(?:will|shall) (?:enter|be entered)\b
    (?<=^.)judgment for (?:the )?(?:plaintiff|claimant|defendant)s?(?:\.?$|,? (?:for|in|with|on) )
    no orders? as to costs|so ordered|ordered accordingly|hereby ordered|will be entered|in the result
    (?:affirmed|reversed|vacated|remanded)(?: in part)?\.?$
""")
# A disposition is short, or names what it disposes of.
DISPOSED = (
    r"appeal|petition|motion|order|judge?ment|decree|decision|application|conviction|claim|case|suit|we\s"
)
SIGNATURE = _any(r"""
    \(\d+\) [^\n]{0,20}\d{4}
    agents? for\b
    [.…_\s]{5,}\(?(?:c\.?)?j\b
    /?s/
    (?:signed|dated)\s*:
    (?:handed down|pronounced|judgment sent to the parties) (?:on|in)\b
    [^\n]{0,120}\bjj?\W{1,3} concur(?:red)?\.$
""")

# Opinions. The patterns are verbose, and are matched at the start of a line.

JUDGE = r"(?i:judge|justice|chancellor|commissioner|member)|\b[CL]?JJ?\b|^\w+,\n"
_NAME_WORD = r"(?:[A-Z][^\s\d(]{0,24}+|with|whom|and|join(?:s|ed)?,?|by|&)"
_NAME_GAP = r"(?>\ {1,3}(?!\s)|(?<=[,.])\s{1,3}|\s{1,3}(?=[(a-z]|[DC][iIoO][sSnN]))"
# "Dissenting opinion filed by Judge Moss" is a caption's note, and the majority's opinion follows it.
_APART = r"(?i:(?:specially\ )?(?:dissenting|concurring)(?![a-z,/\ ]{0,80}filed\ by)[a-z,/\ ]{0,80})"
# The last line of the opinion before a heading, which has capitals as a name does.
ORDER_LINE = r"(?i)[^\n]*\b(?:affirmed|reversed|vacated|remanded|dismissed|denied|granted|ordered)\b.*\n"
OPINION_START = rf"""
    \[Opinion:\ (?:(?P<majority>majority)|(?P<typed>(?:dissent|concurrence)[a-z\ ]*))\]
  | (?P<order>(?:ORDER|Order|BY\ (?:THE\ )?COURT|By\ (?:the\ )?Court)?[\s:.-]{{0,6}}(?:\d{{1,3}}\.\ )?
        (?:In\ (?:view\ of|accordance\ with)|As\ per|According\ to|By)\ (?:the\ )?
        (?:(?:opinions?|judge?ments?|decision|views?)\ of\ the\ )?
        majority\b[^\n]{{0,80}}\b(?:appeal|petition))
  | (?:\d{{1,4}}\ )?(?P<headnote>[(\[]?Per\ [^\n]{{3,80}}?(?:[(]|J\.,?\ )(?i:dissenting|concurring|contra)
      | Per\ (?:[A-Z][A-Za-z.]{{1,20}}+,?\ ){{1,3}}J\.)
  | (?P<titled>(?:DISSENT|CONCURRENCE
      | {_APART}(?i:opinion)(?i:\ (?:by|of)\b[^\n]{{0,60}})?)[.:]?[\ ]*$)
  | (?P<signed>(?:(?:{_NAME_WORD}{_NAME_GAP}){{1,50}}?|[^\n]{{1,60}}+\n)
        \(?{_APART}\)?(?:[.:—-](?![,;)])|$))
  | (?P<author>(?:\d{{1,4}}\\?\.?\ )?(?:[A-Z][A-Za-z.'-]{{0,20}}+,?\ ){{1,6}}?
        (?:(?:Judge|Justice|JUDGE|JUSTICE)[.:]\ *$|(?:C\.?\ ?)?J[.:](?![,;]|S\.)(?!\ [a-z]))
      | (?:LORD|LADY|Lord|Lady|MRS?\.?\ JUSTICE)\ [A-Z][A-Za-z\ -]{{2,40}}
        (?:\(with\ whom[^\n]{{0,200}}\))?\ ?:?\ *$
      | [A-Z]{{4,20}}J\.- | PER\ CURIAM
      | (?:[\d.]{{1,5}}\ )?(?:The\ )?(?i:judge?ments?)\ [^\n]{{0,80}}delivered\ by
      | (?:{_NAME_WORD}\s){{1,8}}delivered\ the\ opinion\ of\ the\ [Cc]ourt
      | [A-Z/\ ]{{0,24}}(?:APPELLATE|ORIGINAL)\ JURISDICTION )
"""
# After a judge's name, the first sentences of one who answers a colleague.
REPLY = (
    r"\bI (?:\w+ ){0,3}?(?:agree|concur|dissent|disagree|regret|differ)\b"
    r"|\bI have had the (?:advantage|benefit|privilege)"
    r"|\b[Mm]y (?:(?:learned|esteemed) )?(?:[Bb]rother|[Bb]rethren|[Ss]ister|colleague)"
)
# A report's note of who wrote apart.
WROTE_APART = (
    r"\b([A-Z][A-Za-z]{2,20}+)[,.]? (?:C\.? ?)?JJ?[.,]{0,2}"
    r"\s(?:\(?(?:dissenting|contra)\b"
    r"|(?:delivered|gave)\s(?:a|his)\s(?:separate|dissenting|own))"
)
PERSONS = ("I am ", "I have ", "I would ", "I think ", "n my "), (" we ", "We ", " our ")
WOULD = r"\b(?:I|[Ww]e)\swould\b"
OWN_DISSENT = r"I (?:(?:must|therefore|respectfully|accordingly),? ){0,3}(?:dissent|write separately)\b"
PANEL = r"\s*(?:Before|Argued|Opinion|OPINION)\b"

# Voices. The patterns are matched against lower case, and for speed only in sentences with their words.

PARTY_WORDS = """
    argue argument contend contention assert claims allege allegation submit submission urge maintain insist
    plead plea aver complain according prosecution counter grievance counsel advocate reliance attention
    acknowledge concede retort respond suggest explain assail
"""
EVIDENCE_WORDS = "testify testimony depose opine witness pw dw affidavit"
LOWER_COURT_WORDS = """
    trial district lower high circuit superior sessions bankruptcy family juvenile probate below judge bench
    tribunal magistrate alj jury munsif chancellor referee board commission appellate appeals examiner
"""
PARTY = _any(r"""
    (?:plaintiff|defendant|appell(?:ant|ee)|petitioner|respondent|claimant|applicant|complain(?:an)?t)s?
    debtors?|union|company|counsel|advocate|solicitor|attorney|prosecut(?:ion|or)|government|state|people|accused|assessee|revenue
    he|she|they|it|mr|mrs|ms|shri|sri|parties|indictment|petition|amic(?:us|i)
""")
_THAT = r"(?:,[^,.]{1,40},| [a-z]+ly| further| before (?:[a-z]+ ){0,2}[a-z]+)? that"
_IS = r",? (?:\S+ ){0,12}?(?:is|was|are|were)"
_IS_THAT = _IS + r"(?: (?:that|as follows|as under|these|to the effect)|\s?:)"
# No cue starts with one of these, and passing over them saves a third of the search.
COMMON = r"(?:of|to|and|in|that|a|by|for|on|not|it|be|as|with|or|this|under)\s"
# Whoever does these is a party.
PLEADS = _any(rf"""
    argu(?:es?|ed|ing)|contend(?:s|ed|ing)?|urge[sd]|alleg(?:es|e|ing)|asserts|insists?|avers|averred|pleads
    a(?:lleged|ssert(?:ed|ing)?){_THAT}|submit(?:s|ted)?{_THAT}|pleaded{_THAT}|claim(?:s|ed|ing){_THAT}
    maintain(?:s|ed)?{_THAT}|co(?:unter|mplain)s?{_THAT}|urge{_THAT}
    contentions?{_IS_THAT}|submissions?{_IS_THAT}|a(?:rgument|llegation)s?{_IS_THAT}|plea{_IS_THAT}
    prosecution(?:'s)? (?:case|story|version){_IS}|grievance{_IS_THAT}|submi(?:ts|tted)(?=,)
    is the (?:contention|submission|prosecution case|case of)|was the (?:contention|submission|case of)
    (?:the )?learned (?:[a-z.]+ ){{0,2}}(?:counsel|advocate|solicitor|attorney)
    reliance (?:[a-z]+ ){{0,6}}placed|(?:drew|drawn|invited) our attention
    retort(?:s|ed)?|sought to (?:argue|contend|urge)|would (?:[a-z]+ )?(?:submit|urge)|canvassed before
    referred us|laid (?:[a-z]+ )?emphasis
    following (?:[a-z]+ )?(?:contentions|submissions|arguments)|submitted(?= (?:as|thus)\b|\s?:)
    is (?:his|her|their|its) (?:[a-z]+ )?(?:contention|submission|case|position)
    was (?:his|her|their) (?:contention|submission)|claimed (?:he|she|they)
    raise[ds] (?:the|a|his|her|their|its) contention
    case of the (?:prosecution|[a-z]+ants?|respondents?|plaintiffs?|petitioners?){_IS}
""")
# These need a `PARTY` just before them.
SAYS = _any(r"""
    claims (?:[a-z]+ (?:is|was|did|had|has)|the|he|she|it)|asserted|alleged (?:the|he|she|a)
    rel(?:ie[sd]|y) (?:up)?on|point(?:s|ed)? (?:out|to)|placed reliance|s(?:ays|tates|uggests) that
    (?:acknowledges?|concedes?|responds?|suggest(?:ed)?|explains?|claimed|cites?)\b
    (?:assert|maintain|claim|submit|emphasi[sz]es) that|assail(?:s|ed)
""")
ACCORDING_TO = r"according\s+to\s+(?:the\s+)?(?:learned\s+)?(?:senior\s+)?"
WITNESS = r"(?:[pd]\.?\s?w\b|witness|dr\b|testimony|evidence|report|affidavit)"
TESTIFIES = _any(rf"""
    testifie[sd]|deposed|opined that
    {WITNESS}[^ ]* (?:[^ ]+ ){{0,6}}?(?:state[sd]|said|admitted|show(?:s|ed)?|reveal(?:s|ed)) that
""")
LOWER_COURT = _any(r"""
    (?:trial|district|lower|high|circuit|superior|sessions?|bankruptcy|appellate) (?:court|judge)
    (?:family|juvenile|probate) court|courts? (?:below|of (?:special |criminal |civil )?appeals?)
    division bench|appellate division|appeals council|hearing examiner
    (?:single|learned|subordinate|magistrate|law) judges?
    tribunal|magistrate|alj|jury|munsif|chancellor|referee|the judge|the board|the commission
""")
DECIDES = _set("""
    held found concluded ruled reasoned determined observed noted stated opined granted denied dismissed
    allowed rejected convicted acquitted sentenced awarded ordered decreed affirmed reversed upheld confirmed
    entered overruled sustained accepted directed relied agreed disagreed declined refused explained answered
    returned quashed came took recorded remanded thought instructed set
    accept find told issued
""")
# A court named after one of these is not the subject.
PREPOSITIONS = _set("of by before to in from with for at that")
COURT_EPITHETS = _set("the a learned additional hon'ble")
# After a court's name, these start another kind of statement.
AUXILIARIES = _set("is are be shall should must may can cannot could will would ought who which that")
# Whatever else a court that opens the sentence did is an account of it, but these judge it.
COURT_NAMES = ("court", "judge", "judges", "bench", "tribunal")
APPRAISALS = _set("""
    erred failed abused exceeded overlooked ignored committed lacked misconstrued misapplied misdirected acted
    justified required entitled empowered authorized vested constituted established need
""")
# The deciding court's own view.
OWN_VIEW = _any(r"""
    we|our(?! attention)|i(?![.)])|my|us(?<!before\sus)(?<!referred\sus)
    err(?:ed|oneously)|correctly|properly|rightly|wrongly
    merit(?:less)?|unpersuasive|unavailing|misplaced|untenable|cannot be accepted
    this(?<!\b(?:to|in|of)\sthis)(?<!before\sthis) court(?!, so)
    the court (?:finds|concludes|agrees|disagrees)
""")
ANSWER = _any(r"""
    (?:but|however,?) (?:we|this|that argument)|we (?:disagree|reject|agree|do not|are not|find|conclude|hold)
    (?:without|no|lacks) merit|meritless|unpersuasive|unavailing|misplaced|untenable|cannot be accepted
""")
# Before a cue, these show that it is not in the main clause, or is from another case.
SUBORDINATE = (
    r" (?:[\d.]+\s+)?"
    r"(?:(?:although|while|though|even|if|because|since|to\s+the\s+extent|where|when|whether|as)\b[^,]*$"
    r"|(?:see|no|neither)\b|(?!relying|placing|citing|referring).*\sv\.\s)"
)
# Just before a cue, these show that nobody said it.
UNSAID = _set(
    "not never no nor neither to must may might could can cannot would should as be of by with heard so"
)
_SAME_SPEAKER = r"(?:he|she|they|it|the (?:learned )?(?:court|judge))"
_ALSO = r"(?:(?:went on to|was|is|has|had|also|further|then|therefore),? ){0,3}"
GOES_ON = _any(rf"""
    {_SAME_SPEAKER} {_ALSO}(?:held|found|concluded|reasoned|observed|noted|ruled|ordered|directed|denied)
    {_SAME_SPEAKER} {_ALSO}(?:stated|said|says|added|explained|pointed|admitted|claims|claimed)
""")
# A sentence that starts so, after a claim in its paragraph, is more of it.
CLAIM_GOES_ON = _any(r"""
    he|she|they|his|her|their|in other words|specifically|in particular|in support|besides|alternatively
    further(?:more)?|moreover|in addition|additionally|also|therefore|in this (?:connection|regard)
""")
# The court's answer, which shows that all since the claim was part of it.
REJOINDER = _any(r"""
    we (?:disagree|agree|reject|are (?:not persuaded|unable to (?:accept|agree))|do not agree|cannot accept)
    (?:th(?:is|at|ese|e said)|such an?) (?:contention|argument|submission)s?
""")
# The mark of an item in a list, perhaps after a page number.
ITEM = r"(?:\d{2,4}\s)?\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})\s?\)\s?[A-Za-z]{2}"
# The signs that a claim opens a list.
LISTS = r":|(?:that|alia|ed|s),?\s\((?:1|[ai])\)"
# As written: a line of a transcript, a line that is one after another, and the source of the sentence before.
TRANSCRIPT = ("Q: ", "A: ", "Q. ", "THE COURT:", "THE WITNESS:", "THE DEFENDANT:")
TRANSCRIPT_REPLY = ("A. ", "MR. ", "MS. ")
SOURCE = ("Id.", "(Id.", "Doc. ", "(Doc. ", "(Compl", "Compl.")
# Indian and British courts give a speech of counsel a paragraph to itself.
SPEECH = r"learned|submitted|submission|urged|contended"
# A sentence that starts so does not go on with another's statement.
OBJECTS = _any(r"held|however|but|yet|th(?:is|at|e said|e) (?:contention|argument|submission|plea)")
# Nor, mostly, does one that starts so.
TURNS_AWAY = _any(r"""
    see|id|cf|in|under|because|although|while|this|that|these|there|as|on|accordingly
    nevertheless
    aggrieved|hence|against|being|thereafter|after|here|no|neither|nor|when|where|if|to|for|a|an
    the\s+(?:question|issue)
""")

# Statutes.

STATUTES = _names(listed("statutes", "names"))
STATE_INITIALS = _names(listed("statutes", "initials"))
NAME_LINKS = _set("& and against for from of on to with")
# "The" stands inside an Act's name only before these.
AFTER_INNER_THE = _set("People Peoples Person")
# Capitalised words that stand before an Act's name and are no part of it.
BEFORE_NAMES = _set("""
    a act acts although an appellant appellants appendix are article as because both but by cannot chapter
    clause code constitution cpc crpc defendant defendants does every has have held if ii iii in ipc is its iv
    neither no order ordinance part petitioner petitioners plaintiff plaintiffs preamble provisions pursuant
    respondent rules said schedule section sections see since such that the their these this title under
    violate violated violates when whether while
""")
# Alone before "Act" or "Code", these only point at a statute named elsewhere.
POINTERS = _set("""
    abolition amended amending amendment andhra andhrapradesh assam bengal bihar bombay california central
    colorado delhi dominion earlier english federal florida former gujarat haryana illinois impugned indian
    karnataka kerala local madhyapradesh madras maharashtra main massachusetts michigan model mysore new
    newjersey newyork ohio old original orissa parent parliament pennsylvania predecessor present principal
    provincial public punjab rajasthan repealed revised special state tamilnadu texas uniform unitedstates
    uttarpradesh validating validation westbengal
""")
# The only possessives inside a name. Any other is a party's: Dorne's Sherman Act claim.
OWNERS = _set("""
    carriers children citizens consumers creditors debtors depositors drivers employees employers farmers
    fishermen investors longshoremen mechanics merchants occupiers officers owners patients people peoples
    persons prisoners sailors seamen servicemen shipowners soldiers taxpayers teachers tenants veterans
    victims whistleblowers women workers workmen
""")
# A heading or an article is about a statute: Validity and Application of Wiretap Act.
ABOUT_A_STATUTE = _set("""
    analysis applicability application constitutionality construction effect enactment history interpretation
    meaning purpose scope text timeliness transcript validity violation violations
""")
# A Code that is cited by no section or year is a statute only after one of these, or a state's name.
CODE_SUBJECTS = _set("""
    administrative agricultural agriculture bankruptcy building century city civil commerce commercial
    corporations county credit crimes criminal customs education election electrical evidence family finance
    financial government insurance judicial justice juvenile labor labour law municipal penal pension
    personnel political probate procedure procedures professions property remedies resources revenue revised
    safety school states tax taxation town transportation utilities utility vehicle welfare zoning
""")
AMENDMENTS = _set("""
    Eighth Eleventh Fifteenth Fifth First Fourteenth Fourth Second Seventh Sixth Tenth Thirteenth
""")

# Charges and causes of action, matched against lower case. The longer of two like names comes first.

OFFENCES = {
    "attempted murder": r"attempt(?:ed| to(?: commit)?) murder",
    "culpable homicide": r"culpable homicide(?: not amounting to murder)?",
    "murder": "murder",
    "manslaughter": "manslaughter",
    "rape": "rape",
    "sexual assault": "sexual (?:assault|abuse|battery)",
    "assault": "assault",
    "kidnapping": "kidnapp?ing",
    "robbery": "robbery",
    "dacoity": "dacoity",
    "burglary": "burglary",
    "theft": "theft|larceny",
    "arson": "arson",
    "fraud": "fraud",
    "forgery": "forgery",
    "embezzlement": "embezzlement",
    "extortion": "extortion|blackmail",
    "bribery": "bribery",
    "perjury": "perjury",
    "money laundering": "money.laundering",
    "tax evasion": "tax evasion",
    # What was only plotted, attempted or intended is passed over.
    "conspiracy": r"conspir(?:acy|ing)(?: to [^,;.]{0,60})?",
    "": r"attempt(?:ed|ing)? [^,;.]{1,40}|intent to [^,;.]{1,40}",
}
PENAL_CODE_OFFENCES = {
    "120B": "conspiracy",
    "302": "murder",
    "304": "culpable homicide",
    "304B": "dowry death",
    "306": "abetment of suicide",
    "307": "attempted murder",
    "363": "kidnapping",
    "376": "rape",
    "379": "theft",
    "384": "extortion",
    "392": "robbery",
    "395": "dacoity",
    "406": "criminal breach of trust",
    "409": "criminal breach of trust",
    "420": "cheating",
    "498A": "cruelty to a wife",
}
# A conviction in such a sentence may be an earlier one, another person's, or none.
DOUBTFUL_CONVICTION = _any(r"""
    prior|previous|earlier|former|past\b|predicate|already|history|criminal record
    had (?:[a-z]+ )?(?:been|pleaded|pled)|having been|has been convicted
    acquit|not guilty|not (?:be )?convicted|cannot|if\b|whether|instead|alter
    co-?(?:defendant|accused)|witness
    in (?:[a-z]+ )?\d{4}|\d{4} conviction|years (?:ago|before)
""")
UNDER_REVIEW = r"appeal|appellant|affirm|uph[eo]ld|certiorari"
ACTION_FOR = _any(r"""
    (?:action|suit|lawsuit|claims?|petition) (?:(?:for|to recover) damages )?(?:for|in|of|alleging|seeking)
    su(?:ed|es|ing) (?:[\w.,]+ ){0,5}?(?:for|in|alleging)
""")
CAUSES = {
    "breach of contract": "breach of (?:an? |the )?contract",
    "breach of warranty": "breach of (?:express |implied )?warranty",
    "breach of fiduciary duty": "breach of fiduciary dut(?:y|ies)",
    "medical negligence": "(?:medical|clinical) (?:negligence|malpractice)",
    "negligence": "negligence",
    "personal injury": "personal injur(?:y|ies)",
    "wrongful death": "wrongful death",
    "defamation": "defamation|libel|slander",
    "nuisance": "nuisance",
    "trespass": "trespass",
    "fraud": "fraud|deceit",
    "false imprisonment": "false (?:imprisonment|arrest)",
    "malicious prosecution": "malicious prosecution",
    "unjust enrichment": "unjust enrichment",
    "specific performance": "specific performance",
    "eviction": "eviction|ejectment",
    "partition": "partition",
    "foreclosure": "foreclosure",
    "divorce": "divorce|dissolution of marriage",
    "unfair dismissal": "unfair dismissal",
    "wrongful dismissal": "wrongful (?:dismissal|discharge|termination)",
    "patent infringement": "patent infringement",
    "copyright infringement": "copyright infringement",
    "trademark infringement": "trade.?mark infringement",
    "passing off": "passing.off",
}

# Quantities: `size base spelling spelling`. Any other plural after a number is a count.

CURRENCIES = """
    1 USD $ us$ usd; 1 GBP £ gbp; 1 EUR € eur; 1 INR ₹ rs rs. inr; 1 HKD hk$ hkd; 1 AUD a$ au$ aud;
    1 CAD c$ ca$ cad; 1 NZD nz$ nzd; 1 SGD s$ sgd; 1 CNY rmb cny
"""
UNITS = {
    "money": "1 USD dollar dollars; 1/100 USD cent cents; 1 EUR euro euros; 1 INR rupee rupees",
    "weight": """
        1 g g gm gms gram grams; 1/1000 g mg milligrams; 1000 g kg kgs kilo kilos kilogram kilograms;
        28.349523125 g oz ounce ounces; 453.59237 g lb lbs; 1 ton ton tons; 1000000 g tonne tonnes
    """,
    "length": """
        1 m metre metres meter meters; 1000 m km kilometres kilometers; 0.3048 m foot feet;
        0.0254 m inch inches; 0.9144 m yard yards; 1609.344 m mile miles
    """,
    "area": "1 acre acre acres; 1 hectare hectare hectares",
    "duration": """
        12 month year years; 1 month month months; 7 day week weeks; 1 day day days; 1/24 day hour hours;
        1/1440 day minute minutes
    """,
    "percentage": "1 % % percent per-cent",
}
SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen
"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
}
# A number after one of these is a name or a date.
NUMBERED = r"""
    sections?|secs?|ss?|articles?|arts?|rules?|nos?|paragraphs?|paras?|clauses?|counts?|exhibits?|pages?|at
    |chapter|part|[pd]\.?w
    |order|form|title|schedule|[23]d|january|february|march|april|may|june|july|august|september|october
    |november|december
"""
NOT_PLURALS = _set(
    "as has is was does his its this thus says us plus less holds states unless perhaps always across"
)
