"""Detection of a text's language."""

import re
import unicodedata
from collections import Counter

from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.notices import Notice

_WINDOWS = 8
_WINDOW_LENGTH = 160
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]+")
_LATIN_LETTERS = "a-zß-öø-ɏ\u1e00-\u1eff"
_LATIN = re.compile(f"[{_LATIN_LETTERS}]+")
_OTHER_LETTER = re.compile(f"[^\\W\\d_{_LATIN_LETTERS}\u3400-\u9fff\U00020000-\U0003ffff]")
_LETTER = re.compile(r"[^\W\d_]")
_SCRIPT_NAMES = {"Hiragana": "Japanese", "Katakana": "Japanese", "Hangul": "Korean"}

# Frequent words, less those met in English judgments as names, abbreviations or law Latin (de, la, et, per).
_FUNCTION_WORDS = {
    "English": "the of and to that is was for by with it not be this from or which he she his her has had"
    " have are were at who under any their they been shall would",
    "French": "le les une est dans pour qui que pas sur aux avec cette été sont elle ses à des du au",
    "German": "der das und ist nicht dem den ein eine einen einer mit für von zu auf wird wurde dass im sich",
    "Spanish": "una que por con para fue se sus como más es su lo sobre según",
    "Portuguese": "os uma que não para com foi pelo pela ao dos da em é um",
    "Italian": "il che della delle di è una con sono nel alla gli dei ha",
    "Dutch": "het een dat niet voor zijn aan wordt heeft op te ook bij",
    "Indonesian": "yang dan dengan untuk dari tidak dalam pada ini itu oleh telah",
    "Vietnamese": "và của là không có được các trong đã bị cho với",
    "Polish": "się nie że na przez jest oraz od dla został",
}
_FUNCTION_WORD_SETS = {language: frozenset(words.split()) for language, words in _FUNCTION_WORDS.items()}
_ALL_FUNCTION_WORDS = frozenset().union(*_FUNCTION_WORD_SETS.values())


def detect_language(folded: str) -> str:
    """Return "zh" or "en", or raise `TextError`. Keywords too few to tell their language count as English."""
    sample = _sample(folded).lower()
    han = sum(map(len, _HAN.findall(sample)))
    latin = _LATIN.findall(sample)
    others = [] if sample.isascii() else _OTHER_LETTER.findall(sample)
    # Japanese is up to two thirds Han, so a modest share of another script settles it.
    # A single foreign letter is a symbol.
    if 3 * len(others) > han + sum(map(len, latin)) and (len(others) > 1 or not (han or latin)):
        scripts = Counter(unicodedata.name(letter, "unknown").split()[0].title() for letter in others)
        script = scripts.most_common(1)[0][0]
        raise _unsupported(_SCRIPT_NAMES.get(script, f"{script} script"))
    # Latin words without the grammar of a sentence are names or codes in a Chinese text.
    grammar = sum(word in _ALL_FUNCTION_WORDS for word in latin)
    if han and (han >= len(latin) or (han > 2 * grammar and 4 * han >= len(latin))):
        return "zh"
    if not latin:
        raise TextError(Notice("no_words"))
    present = set(latin)
    found = {language: len(words & present) for language, words in _FUNCTION_WORD_SETS.items()}
    likeliest = max(found, key=found.__getitem__)
    if found[likeliest] >= 3 + 2 * found["English"]:
        raise _unsupported(likeliest)
    return "en"


def _sample(text: str) -> str:
    """Evenly spread windows, each moved on to a letter so that tables of figures do not fill them."""
    if len(text) <= _WINDOWS * _WINDOW_LENGTH:
        return text
    step = len(text) // _WINDOWS + 1
    letters = (_LETTER.search(text, start, start + step) for start in range(0, len(text), step))
    return " ".join(text[letter.start() : letter.start() + _WINDOW_LENGTH] for letter in letters if letter)


def _unsupported(language: str) -> TextError:
    return TextError(Notice("unsupported_language", language=language))
