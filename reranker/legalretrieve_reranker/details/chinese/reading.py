from collections.abc import Mapping
from typing import Any

from legalretrieve_reranker.details.judgment import Judgment
from legalretrieve_reranker.text.language import Section


def read(judgment: Judgment, given: Mapping[str, Any]) -> dict[str, Any]:
    sections = {"holding": Section.REASONING, "ruling": Section.RULING}
    return {
        name: judgment.span(runs[0]) for name, section in sections.items() if (runs := judgment.runs(section))
    }
