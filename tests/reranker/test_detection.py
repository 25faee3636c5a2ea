import pytest

from legalretrieve_reranker.errors import TextError
from legalretrieve_reranker.text.detection import detect_language
from legalretrieve_reranker.text.normalise import fold

ENGLISH = "The tenant failed to pay the rent that was due, and the landlord changed the locks. "
CHINESE = "被告未按约定支付租金，原告多次催要未果，遂更换了门锁并提起诉讼。"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("zeppelin", "en"),
        ("iphone", "en"),
        ("res judicata de novo per se et al", "en"),
        ("Los Angeles v. El Paso del Norte", "en"),
        ("Banco de los Andes y del Sur, El Faro", "en"),
        ("盗窃", "zh"),
        ("被告人窃取iPhone一部", "zh"),
        ("偷 iPhone 13 Pro Max", "zh"),
        ("α射线", "zh"),
        pytest.param(CHINESE * 40 + ENGLISH * 40 + CHINESE * 20, "zh", id="long English passage"),
        pytest.param(f"王小明 (Wang) sued 青山贸易有限公司. {ENGLISH}" * 30, "en", id="Chinese names"),
        pytest.param("12 345 " * 5000 + CHINESE + "67 890 " * 5000, "zh", id="mostly figures"),
    ],
)
def test_supported(text, language):
    assert detect_language(fold(text)) == language


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12 345 !?", "no words"),
        ("被告人は深夜に店舗へ侵入し、現金を窃取した。", "Japanese"),
        ("피고인은 자전거를 훔쳤다", "Korean"),
        ("Ответчик не вернул долг", "Cyrillic"),
        ("لم يدفع المستأجر الإيجار", "Arabic"),
        ("Le locataire n'a pas payé les loyers qui sont dus pour une année.", "French"),
        ("Der Mieter hat die Miete nicht gezahlt und wurde von dem Vermieter verklagt.", "German"),
        ("El inquilino no pagó las rentas que debía por el local y fue demandado.", "Spanish"),
    ],
)
def test_unsupported_text_is_named(text, cause):
    with pytest.raises(TextError, match=cause):
        detect_language(fold(text))
