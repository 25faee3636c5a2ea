"""The mapping from a table's columns, or an object's keys, to the parts of a case."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice

Fields = Mapping[str, str | Sequence[str]]

# Best first, and spelled as `key_of` leaves them.
_NAMES = {
    "id": "id caseid docid documentid 文书id",
    "text": "text 全文 fulltext 正文 文书全文 文书正文 文书内容 裁判文书 判决书全文 判决书内容 qw "
    "plaintext casetext judgmenttext judgementtext opiniontext content contents 内容 文本 "
    "body judgment judgement opinion",
    "title": "title 案件名称 标题 案例名称 文书名称 文书标题 案名 casename casetitle nameabbreviation "
    "shortname name caption ajname",
    "number": "number 案号 案件字号 案件编号 文书字号 casenumber caseno docketnumber docketno docket",
    "citations": "citations citation neutralcitation officialcitation cite "
    "alternatecitations parallelcitations",
    "court": "court 法院 审理法院 法院名称 裁判法院 审判法院 courtname",
    "date": "date 裁判日期 判决日期 审结日期 裁判时间 判决时间 decisiondate judgmentdate "
    "judgementdate datedecided dateofjudgment dateofdecision decided datefiled 日期",
    "cause": "cause 案由 causeofaction 罪名 charge charges",
    "procedure": "procedure 审理程序 审判程序 庭审程序 审级",
    "case_type": "casetype 案件类型 案件类别",
    "document_type": "documenttype doctype 文书类型 文书种类 文书性质",
    "jurisdiction": "jurisdiction 法域",
    "publication": "publication publicationstatus precedentialstatus 案例类型 参照级别",
}
FIELDS = tuple(_NAMES)
_ALIASES = {field: names.split() for field, names in _NAMES.items()}
# A judgment in parts needs one of the first kind: the others also stand beside a text, as metadata.
_SUBSTANCE = re.compile(
    "庭审过程|法院意见|基本案情|案件事实|事实|经?审理查明|(?:本院|法院)(?:查明|认为)|裁判理由|ajjbqk|cpfxgc|"
    "facts?|background|reasoning|reasons|analysis|discussion"
)
_OTHER_PARTS = re.compile(
    "头部|首部|当事人(?:信息)?|庭审程序说明|审理经过|诉讼记录|诉讼请求|原告诉称|被告辩称|公诉机关指控|争议焦点|"
    "裁判(?:要点|要旨|依据|结果)|判决结果|相关法条|庭后告知|结尾|尾部|落款|附录|pjjg|"
    "headnotes?|issues?|arguments?|holding|ruling|decision|conclusion|disposition|order"
)
_NUMBERED = re.compile(r"(.*?)(?:part|续)?(\d{0,4})")


class ColumnPlan(NamedTuple):
    """The columns by role. `text` and `parts` list runs of columns, each a text too long for one cell."""

    single: dict[str, str]
    citations: list[str]
    text: list[list[str]]
    parts: list[list[str]]

    @property
    def named(self) -> int:
        """The number of columns with a meaning."""
        return sum(map(len, self.text + self.parts)) + len(self.single) + len(self.citations)

    @property
    def recognised(self) -> int:
        """The same number as `named`, but 0 if no column has the text."""
        return self.named if self.text or self.parts else 0


def key_of(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:100]).casefold())


class Columns:
    """The names to look for: those in the user's `fields`, and then the usual ones."""

    def __init__(self, fields: Fields | None = None) -> None:
        self._given: dict[str, list[str]] = {}
        for field, names in (fields or {}).items():
            if field not in FIELDS:
                raise Error(f"there is no field {field!r}; choose from {', '.join(FIELDS)}")
            self._given[field] = [names] if isinstance(names, str) else list(names)
        self._met: set[str] = set()
        self.plan = lru_cache(256)(self._plan)

    def unmet(self) -> list[str]:
        """Return the user's names that no file has had so far."""
        return [name for names in self._given.values() for name in names if key_of(name) not in self._met]

    def _plan(self, names: tuple[str, ...]) -> ColumnPlan:
        keys = {name: key_of(name) for name in names}
        given = {field: [key_of(name) for name in wanted] for field, wanted in self._given.items()}
        taken = {key for wanted in given.values() for key in wanted}
        runs = _runs(keys)
        self._met |= taken & {*keys.values(), *runs}

        def matching(field: str) -> list[str]:
            usual = [key for key in _ALIASES[field] if key not in taken]
            ranks = {key: rank for rank, key in enumerate(given.get(field, []) + usual)}
            found = (name for name in names if keys[name] in ranks)
            return sorted(found, key=lambda name: (ranks[keys[name]], name != field))

        chosen = {field: matching(field) for field in FIELDS if field != "text"}
        citations = chosen.pop("citations")
        single = {field: found[0] for field, found in chosen.items() if found}
        text: list[list[str]] = []
        for key in given.get("text", []):
            run = runs.get(key) or [name for name in names if keys[name] == key]
            if run and not any(run[0] in earlier for earlier in text):
                text.append(run)
        if text:
            return ColumnPlan(single, citations, text, [])
        runs = {key: run for key, run in runs.items() if key not in taken}
        parts = [run for key, run in runs.items() if _SUBSTANCE.fullmatch(key) or _OTHER_PARTS.fullmatch(key)]
        whole = next((key for key in _ALIASES["text"] if key in runs), None)
        if not any(map(_SUBSTANCE.fullmatch, runs)):
            parts = []
        elif whole in ("judgment", "judgement", "opinion"):  # beside the facts, these are a part too
            parts, whole = [run for key, run in runs.items() if run in parts or key == whole], None
        return ColumnPlan(single, citations, [runs[whole]] if whole else [], parts)


def no_text_column(names: Iterable[str]) -> Error:
    # Only short names: in a file with no header, they are case text.
    shown = [repr(name) for name in names if 0 < len(name) <= 24][:8]
    among = Notice("among", columns=", ".join(shown)) if shown else ""
    return Error(Notice("no_text_column", among=among))


def _runs(keys: Mapping[str, str]) -> dict[str, list[str]]:
    """Group the columns that differ only by a closing number, in its order."""
    numbered: dict[str, list[tuple[int, str]]] = {}
    for name, key in keys.items():
        if found := _NUMBERED.fullmatch(key):
            numbered.setdefault(found[1], []).append((int(found[2] or 0), name))
    return {stem: [name for _, name in sorted(run)] for stem, run in numbered.items()}
