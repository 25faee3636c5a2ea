"""The model-made map between replaced articles and those of China's Civil Code, named like 合同法第60条."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def successors() -> dict[str, list[str]]:
    laws = tomllib.loads(Path(__file__).with_name("civil_code.toml").read_text("utf-8"))
    return {
        f"{law}第{old}条": [f"民法典第{number}条" for number in new]
        for law, articles in laws.items()
        for old, new in articles.items()
    }


@cache
def predecessors() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for old, articles in successors().items():
        for new in articles:
            found.setdefault(new, []).append(old)
    return found
