"""List numbers as Word and browsers spell them, under Word's names for the formats."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
}


def numeral(number: int, format: str) -> str:
    """Spell a number in a format. An unknown format, or a number outside its range, gives decimal."""
    if format == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if format.startswith("upper"):
        return numeral(number, format.replace("upper", "lower")).upper()
    if format == "lowerLetter":
        return chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    if format == "lowerRoman":
        return _roman(number)
    if "Counting" in format:
        return _chinese(number)
    if number <= len(_SERIES.get(format, "")):
        return _SERIES[format][number - 1]
    return f"{number:02}" if format == "decimalZero" else str(number)


def _roman(number: int) -> str:
    spelled = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        spelled += letters * times
    return spelled


def _chinese(number: int) -> str:
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    spelled = "".join("零" if at == "0" else " 一二三四五六七八九"[int(at)] + unit for at, unit in places)
    spelled = spelled.strip("零").replace("零零", "零")
    return spelled[1:] if 10 <= number < 20 else spelled
