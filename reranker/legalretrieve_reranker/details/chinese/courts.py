from legalretrieve_reranker.details.records import Court, Level

_LEVELS: dict[str, Level] = {"最高": "supreme", "高级": "high", "中级": "intermediate", "": "basic"}


def chinese_court(name: str, case_number: str) -> Court:
    return Court(name, next(level for sign, level in _LEVELS.items() if sign in name), "China", name[:2])


def is_same_court(court: Court, other: Court) -> bool:
    return court.name == other.name


def is_next_higher(court: Court, lower: Court) -> bool:
    return lower.name.startswith(court.name.removesuffix("中级人民法院"))
