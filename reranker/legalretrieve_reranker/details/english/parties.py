"""The claimant and the respondent, by the caption and by how the opinion opens."""

import re

from legalretrieve_reranker.details.records import Side

_CAPTION, _LONGEST_SIDE, _OPENING = 2500, 700, 6000
OTHER: dict[Side, Side] = {"claimant": "respondent", "respondent": "claimant"}
ROLES = frozenset(("plaintiff", "defendant", "appellant", "appellee"))
_STANDS_FOR = {"petitioner": "petitioner", "respondent": "respondent", "government": "united states"}

_VERSUS = re.compile(r"\s(?:[vV][sS]?\.|v|versus)\s")
_INITIAL = re.compile(r"[A-Z][a-z]+ V\. [A-Z]")
_CITATION = re.compile(r"[^\n]{2,60}, \d+ [A-Z][\w. ]{1,14} \d")
_BEFORE_CAPTION = re.compile(r"Nos?\.[^\n]*\n|(?i:court|circuit|division)[^\n]{0,60}\n")
_AFTER_CAPTION = re.compile(
    r"(?i:appell(?:ant|ee)s?|respondents?|defendants?|in error)\."
    r"|\n\s*(?:No\.|Before|APPEAL|Appeal|\w{3,9}\.? \d\d?, \d{4})"
    r"|(?<=[a-zA-Z]{3})\.\n|\s[vV]\.\s|___"
)
_ROLE = re.compile(
    r"(?<!cross-)(?<!cross )(?<!party )\b"
    r"(?:(?P<plaintiff>plaintiff|claimant|relator|complainant|libell?ant|taxpayer"
    r"|petitioner(?=s?(?:\W{1,3}| and )appell))"
    r"|(?P<defendant>defendant|respondent(?=s?(?:\W{1,3}| and )appell))"
    r"|(?P<appellant>appellant|petitioner)|(?P<appellee>appellee|respondent))"
    r"s?\b(?P<in_error>['’]? in error)?"
)
_COUNTERCLAIM = re.compile(r"counter\w*(?:\W{0,2}(?:claim\w*|plaintiffs?|defendants?))*", re.IGNORECASE)
_NAME = re.compile(r"[A-Z][\w&'’]{2,}")
_SHORT_NAME = re.compile(
    r"""\((?:(?:hereinafter|hereafter|collectively|together),? )?(?:the )?["“]?(?:the )?([A-Z]\w+)["”)]"""
)
_NOT_NAMES = frozenset(
    """the and inc llc ltd corp company corporation appellant appellants appellee appellees
    plaintiff plaintiffs
    defendant defendants petitioner petitioners respondent respondents cross court district circuit appeals
    for his her error party third individually action judgment""".split()  # noqa: SIM905
)
_SUES = re.compile(
    r"\s(?:sued|(?:brought|filed|commenced|instituted|brings) (?:this|an?|suit|the (?:instant|present))"
    r"(?:(?: [\w-]+){0,3}? (?:action|suit|lawsuit|complaint)|(?<=suit)))\b"
)
# A caption with no roles puts the appellant first. Whoever opposes one of these is seeking relief from it.
_AUTHORITY = re.compile(
    r"^(?!.*(?:industrial|compensation))"
    r"(?:\W*united states\b|.{0,80}\b(?:commissioner|collector|secretary|warden|attorney general"
    r"|commission|administration|agency|i\.?n\.?s|immigration)\b)",
    re.DOTALL,
)
_TAXING = re.compile("commissioner of internal|collector")
_COLLATERAL = re.compile(r"habeas|post.?conviction|\b2255\b|coram nobis")
_GOVERNMENT = re.compile(
    r"\W*(?:the\s+)?(?:united\s+states|state|people|commonwealth)\b(?!\s+(?:ex rel|farm|bank|board|fidel))"
)


class Sides:
    """`sides` has each word that stands for one side only: a name in the caption, or a role on appeal."""

    def __init__(self, text: str, is_appeal: bool, opening: str) -> None:
        self.sides: dict[str, Side] = {"plaintiff": "claimant", "defendant": "respondent"}
        self.halves = _halves(text)
        self.is_crossed = bool(re.search("cross.{0,3}appe", " ".join(self.halves).lower()))
        self.is_collateral = bool(_COLLATERAL.search(opening))
        words = [_words(_COUNTERCLAIM.sub("", half)) for half in self.halves]
        own = [words[0] - words[1], words[1] - words[0]]
        for half, other in (0, 1), (1, 0):
            if "appellant" in own[half] or "appellee" in own[other]:
                own[half].add("appellant")
                own[other].add("appellee")
        is_against_authority = bool(_AUTHORITY.match(self.halves[1].lower()))
        if is_against_authority and not (own[0] | own[1]) & {"appellant", "plaintiff"}:
            own[0].add("appellant")
        self.appealing = next((half for half in (0, 1) if "appellant" in own[half]), None)
        claiming = _claiming(text, own, not is_appeal or is_against_authority)
        if claiming is None and is_appeal and _TAXING.search(self.halves[0].lower()):
            claiming = 1
        # A prisoner's petition keeps the caption of the prosecution.
        if self.prosecutor is not None and self.is_collateral:
            claiming = 1 - self.prosecutor
        self.claiming = claiming
        self.roles = [half & ROLES for half in own]
        self.names = {word: half for half in (0, 1) for word in own[half] - ROLES}
        self._add_other_names(text)
        if claiming is not None:
            sides = dict(zip((claiming, 1 - claiming), OTHER, strict=True))
            roles = {role: half for half in (0, 1) for role in self.roles[half]}
            self.sides = {word: sides[half] for word, half in (self.names | roles).items()} | self.sides

    def _add_other_names(self, text: str) -> None:
        """Add the roles that mean one thing on appeal and another at trial, and the short names."""
        lower = [half.lower() for half in self.halves]
        for word, sign in _STANDS_FOR.items():
            if len(halves := [half for half in (0, 1) if sign in lower[half]]) == 1:
                self.names[word] = halves[0]
        for short in _SHORT_NAME.finditer(text, 0, _OPENING):
            named = _words(" ".join(text[max(short.start() - 50, 0) : short.start()].split()[-3:]))
            halves = [self.names[word] for word in named if word in self.names]
            if len(set(halves)) == 1 and short[1].lower() not in _NOT_NAMES:
                self.names.setdefault(short[1].lower(), halves[0])

    @property
    def prosecutor(self) -> int | None:
        """The half of the caption that names a government as prosecutions do."""
        halves = enumerate(half.lower() for half in self.halves)
        return next((at for at, half in halves if _GOVERNMENT.match(half) and "defendant" not in half), None)

    def side(self, words: str) -> Side | None:
        """Return the side of the parties whom some words name, if they are all on one."""
        named = _words(words)
        roles = named & {"plaintiff", "defendant"}
        found = {self.sides[word] for word in roles or named if word in self.sides}
        return found.pop() if len(found) == 1 else None


def _halves(text: str) -> tuple[str, str]:
    found = _VERSUS.finditer(text, 0, _CAPTION)
    versus = next((one for one in found if not _INITIAL.search(text, one.start() - 12, one.end() + 1)), None)
    if not versus or _CITATION.match(text, versus.end()):
        return "", ""
    left = _BEFORE_CAPTION.split(text[max(versus.start() - _LONGEST_SIDE, 0) : versus.start()])[-1]
    right = text[versus.end() : versus.end() + _LONGEST_SIDE]
    line = right.strip().partition("\n")[0]
    end = _AFTER_CAPTION.search(right) if "\n" in versus[0] or not line[-1:].isalnum() else None
    return re.sub(r"^(?:[^\n]*\d[^\n]*\n)+", "", left), right[: end.end()] if end else line


def _words(words: str) -> set[str]:
    names = {re.sub("['’]s?$", "", name.lower()) for name in _NAME.findall(words)} - _NOT_NAMES
    on_error = {"plaintiff": "appellant", "defendant": "appellee"}
    for role in _ROLE.finditer(words.lower()):
        name = next(name for name, word in role.groupdict().items() if word)
        names.add(on_error.get(name, name) if role["in_error"] else name)
    return names


def _claiming(text: str, own: list[set[str]], claims_first: bool) -> int | None:
    """Return the half of the caption that brought the claim. Many appeal courts put the appellant first."""
    for half in 0, 1:
        if "plaintiff" in own[half] or "defendant" in own[1 - half]:
            return half
    if claims_first:
        return 0
    opening = " ".join(text[:_OPENING].split())
    for suit in _SUES.finditer(opening):
        subject = _words(re.split(r"[a-z]{2}\. |; ", opening[max(suit.start() - 70, 0) : suit.start()])[-1])
        if len(halves := [half for half in (0, 1) if subject & own[half]]) == 1:
            return halves[0]
    for named in re.finditer(
        r"\b([Pp]laintiff|[Dd]efendant)s?[-, ]{1,2}((?:[A-Z][\w.'’]+ ?){1,3}|appell\w+)", opening
    ):
        if len(halves := [half for half in (0, 1) if _words(named[2]) & own[half]]) == 1:
            return halves[0] if named[1].lower() == "plaintiff" else 1 - halves[0]
    return None
