"""The two sides of a claim, under the names that a ruling may call them by."""

import re
from functools import cached_property

from legalretrieve_reranker.details.records import Side

_HEADING = 2500
_ORIGINAL = r"(?P<claimant>(?<!反诉)原告|起诉人)|(?P<respondent>(?<!反诉)被告|第三人)"
_ON_REVIEW = "被?上诉人|被?申诉人|再审申请人|申请再审人|被申请人"
_SIDE = re.compile(_ORIGINAL)
_ROLE = re.compile(rf"(?:{_ORIGINAL}|(?P<review>{_ON_REVIEW}))(?P<aside>\([^()]{{1,40}}\))?")
_PARTY = re.compile(
    rf"(?<![^\s。,、;:与诉及])(?P<role>(?:[原一]审|附带民事诉讼)?(?:原告人?|被告人?|第三人|起诉人|{_ON_REVIEW})"
    r"(?:\([^()]{1,40}\))?):? ?(?P<name>(?:(?!与被|诉被|因与)[\w·×*]|\(\w{2,4}\)(?=\w)){2,40})"
)
_REPEATED_ROLE = re.compile("(?:[原一]审|被?上诉人|[原被]告、?)+([原被]告)")
_SHORT_NAME = re.compile(r"\((?:以下)?(?:简称|下称|称)[:为]?“?(?P<name>[^()“”,]{2,20})”?\)")


class Parties:
    def __init__(self, text: str) -> None:
        self._text = text

    @property
    def are_numbered(self) -> bool:
        """Tell whether anonymised names end in a figure, as 张某1 does."""
        return bool(re.search(r"某\d(?![\d.,]*万?元)", self._text[:_HEADING]))

    @property
    def has_claimant_appealed(self) -> bool:
        return bool(re.search(r"(?<!被)上诉人\((?:[原一]审)(?:本诉)?原告", self._text[:_HEADING]))

    def mentions(self, words: str) -> list[tuple[int, Side]]:
        """List the places where some words name a party, by role or by name."""
        found: dict[int, Side] = {}
        for role in _ROLE.finditer(words):
            if not role["review"]:
                # A counterclaim reverses the roles.
                if not words.endswith("反诉", 0, role.start()):
                    found[role.start()] = "claimant" if role["claimant"] else "respondent"
            elif side := _side(role["aside"] or "") or self._names.get(role["review"]):
                found[role.start()] = side
        if len(set(found.values())) < 2:
            for name, side in self._names.items():
                at = words.find(name)
                while at >= 0:
                    if not words.endswith("被", 0, at):
                        found.setdefault(at, side)
                    at = words.find(name, at + len(name))
        return sorted(found.items())

    def with_roles(self, words: str) -> str:
        """Put 原告 or 被告 in place of each party's name, or of its role on appeal."""
        for name in sorted(self._names, key=len, reverse=True):
            words = words.replace(name, "原告" if self._names[name] == "claimant" else "被告")
        return _REPEATED_ROLE.sub(r"\1", words)

    @cached_property
    def _names(self) -> dict[str, Side]:
        """Map names and short names to sides, and 上诉人 and the like if all in that role are on one side."""
        heading = self._text[:_HEADING]
        if (end := heading.find("一案")) > 0:
            heading = heading[: max(end, heading.find("一案", end + 1, end + 400))]
        sides: dict[str, set[Side]] = {}
        for party in _PARTY.finditer(heading):
            if side := _side(party["role"]):
                for name in party["name"], *re.findall(rf"^(?:{_ON_REVIEW})", party["role"]):
                    sides.setdefault(name, set()).add(side)
        for short in _SHORT_NAME.finditer(heading):
            for name in [name for name in sides if heading.endswith(name, 0, short.start())]:
                sides.setdefault(short["name"], set()).update(sides[name])
        return {name: own.pop() for name, own in sides.items() if len(own) == 1}


def _side(role: str) -> Side | None:
    found = _SIDE.search(role)
    return found and ("claimant" if found["claimant"] else "respondent")
