"""The word lists and phrases that the English rules rest on."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _any(phrases: str) -> str:
    """Alternatives from patterns, one a line, in which a space stands for any white space."""
    return "(?:" + "|".join(line.strip() for line in phrases.strip().splitlines()).replace(" ", r"\s+") + ")"


def _names(table: str) -> dict[str, str]:
    """The canonical name by `key`, from entries `name = spelling = spelling` between semicolons."""
    entries = [entry.split("=") for entry in table.split(";")]
    return {key(spelling): " ".join(entry[0].split()) for entry in entries for spelling in entry}


_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")


@lru_cache(maxsize=10_000)
def key(name: str) -> str:
    """What the spellings of a name have in common."""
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
SEPARATE_OPINION = _any(r"""
    (?:judges?|justices?|j\.)[^\n]{0,100}?[,(]\s*(?:dissenting|concurring)[a-z\s]{0,50}\)?[.:]?$
    (?:dissenting|concurring)(?: opinion)?\W*$
""")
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
    judgment (?:is |will be |shall be )?entered for|(?:give|enter) judgment for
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

# Statutes.

STATUTES = _names("""
    Indian Penal Code = IPC = Penal Code 1860;
    Code of Criminal Procedure = CrPC = Criminal Procedure Code = Cr. Procedure Code = Cr.P. Code;
    Code of Civil Procedure = CPC = Civil Procedure Code; Constitution;
    European Convention on Human Rights = ECHR; Evidence Act = Indian Evidence Act;
    Contract Act = Indian Contract Act; Income Tax Act = Indian Income Tax Act = IT Act 1961;
    Companies Act = Indian Companies Act; Limitation Act = Indian Limitation Act;
    Arbitration Act = Indian Arbitration Act; Registration Act = Indian Registration Act;
    Succession Act = Indian Succession Act; Partnership Act = Indian Partnership Act;
    Stamp Act = Indian Stamp Act; Arms Act = Indian Arms Act;
    Industrial Disputes Act = ID Act = Industrial Dispute Act; Land Acquisition Act = LA Act;
    Negotiable Instruments Act = NI Act = Negotiable Instrument Act;
    Motor Vehicles Act = MV Act = Motor Vehicle Act; Transfer of Property Act = TP Act;
    Prevention of Corruption Act = PC Act; Narcotic Drugs and Psychotropic Substances Act = NDPS Act;
    Representation of the People Act = RP Act = Representation of People Act = Representation of Peoples Act;
    Central Excises and Salt Act = Central Excise and Salt Act
""")
# Names that do not end in "Act" or "Code".
ACRONYMS = [
    r"I\.?\s?P\.?\s?C",
    r"C(?:[rR]?\.?\s?P\.?\s?C|onstitution)",
    r"E(?:CHR|uropean\s+Convention\s+on\s+Human\s+Rights)",
]
IN_ARTICLES = {"Constitution", "European Convention on Human Rights"}
STATE_INITIALS = _names("Andhra Pradesh = AP; Himachal Pradesh = HP; Madhya Pradesh = MP; Uttar Pradesh = UP")
NAME_LINKS = _set("& and against for from of on to with")
# "The" stands inside an Act's name only before these.
AFTER_INNER_THE = _set("People Peoples Person")
# Capitalised words that stand before an Act's name and are no part of it.
BEFORE_NAMES = _set("""
    a act acts although an appendix article as because both but by chapter clause code constitution cpc crpc
    every held if ii iii in ipc iv neither no order ordinance part preamble provisions rules said schedule
    section sections see since such that the these this title under when whether while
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
FEDERAL_RULES = {
    "civ": "Fed. R. Civ. P.",
    "cri": "Fed. R. Crim. P.",
    "app": "Fed. R. App. P.",
    "evi": "Fed. R. Evid.",
    "ban": "Fed. R. Bankr. P.",
}
AMENDMENTS = _set("""
    Eighth Eleventh Fifteenth Fifth First Fourteenth Fourth Second Seventh Sixth Tenth Thirteenth
""")

# Cited cases.

VOLUME_REPORTERS = _names("""
    U.S.; S. Ct.; L. Ed.; L. Ed. 2d; F. = Fed.; F.2d; F.3d; F.4th; F. Supp.; F. Supp. 2d; F. Supp. 3d;
    F. App'x = Fed. Appx.; F.R.D.; B.R.; T.C.; B.T.A.; Fed. Cl.; Ct. Cl.; Vet. App.; M.J.; A.; A.2d; A.3d;
    P. = Pac.; P.2d; P.3d; N.E.; N.E.2d; N.E.3d; N.W.; N.W.2d; S.E.; S.E.2d; S.W.; S.W.2d; S.W.3d; So.;
    So. 2d; So. 3d; N.Y.; N.Y.2d; N.Y.3d; N.Y.S.2d; A.D.2d; A.D.3d; Cal.; Cal. 2d; Cal. 3d; Cal. 4th;
    Cal. App. 2d; Cal. App. 3d; Cal. App. 4th; Cal. Rptr.; Cal. Rptr. 2d; Cal. Rptr. 3d; Ill. 2d; Mass.;
    Wall.; Wheat.; ITR; STC; EHRR
""")
# Written with the year in round brackets, in square brackets, and in none.
ROUND_REPORTERS = _names("SCC; SCR; SCALE; JT; LLJ; Cri LJ = Cr LJ = Crl LJ")
SQUARE_REPORTERS = _names("""
    UKSC; UKHL; UKPC; UKUT; UKEAT; EWCA Civ; EWCA Crim; EWHC; EWFC; CSIH; CSOH; NICA; AC; QB; KB; Ch; Fam;
    WLR; All ER = AER; ICR; IRLR; ECR; Lloyd's Rep
""")
BARE_REPORTERS = _names("INSC; Indlaw SC; WL; SCC OnLine SC")
AIR_COURTS = _names("""
    SC = Supreme Court; PC; FC; All = Allahabad; AP; Bom = Bombay; Cal = Calcutta; Del = Delhi; Guj;
    Kant = Kar; Ker = Kerala; Lah = Lahore; Mad = Madras; MP; Mys; Nag = Nagpur; Ori = Orissa; Pat = Patna;
    Punj; Raj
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
