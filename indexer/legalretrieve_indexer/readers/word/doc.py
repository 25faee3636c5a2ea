"""Binary Word documents, of Word 97 to 2003 and WPS."""

import re

from legalretrieve_indexer.readers.documents.html import marked_fragment
from legalretrieve_indexer.readers.documents.markup import document_of
from legalretrieve_indexer.readers.source import Document, Source
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice


def read_doc(source: Source) -> Document:
    import office_oxide

    try:
        html = office_oxide.Document.from_bytes(source.read(), "doc").to_html()
    except office_oxide.OfficeOxideError:
        raise Error(Notice("unreadable_doc")) from None
    # The library counts every list from 1, and no number is better than a wrong one.
    body = re.sub(r"(?s)<(header|footer)>.*?</\1>|</?ol\b[^>]*>", "", html)
    return document_of(marked_fragment(body))
