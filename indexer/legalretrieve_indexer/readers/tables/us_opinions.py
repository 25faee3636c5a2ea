"""Records of the Caselaw Access Project and of CourtListener. Their links are never followed."""

from typing import Any

from legalretrieve_indexer.readers.documents.html import marked_fragment
from legalretrieve_indexer.readers.documents.markup import document_of, opinion_line, spaced
from legalretrieve_reranker.details.dates import iso_date
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.notices import Notice
from legalretrieve_reranker.records import Case

Json = dict[str, Any]

# CourtListener's versions of an opinion, those with page numbers and paragraphs first.
_MARKUP = ("xml_harvard", "html_columbia", "html_lawbox", "html_anon_2020", "html_with_citations", "html")


def is_published(record: Json) -> bool:
    linked = record.keys() & {"resource_uri", "absolute_url", "cluster", "cluster_id"}
    return bool(
        record.keys() & {"casebody", "sub_opinions", *_MARKUP[:-1]} or (linked and "plain_text" in record)
    )


def published_case(record: Json) -> tuple[Case, str]:
    """Return the case, and a note on what was left out of it."""
    try:
        return _caselaw_access(record) if "casebody" in record else _court_listener(record)
    except (AttributeError, KeyError, TypeError):
        raise Error(Notice("unknown_layout")) from None


def _caselaw_access(record: Json) -> tuple[Case, str]:
    body = record["casebody"] or {}
    body = body.get("data", body) if isinstance(body, dict) else body
    if isinstance(body, str):
        marked = marked_fragment(body)
    elif body and body.get("opinions"):
        opinions = (opinion_line(each.get("type")) + _lines(each["text"]) for each in body["opinions"])
        marked = _lines(body.get("head_matter") or "") + "".join(opinions)
    else:
        raise Error(Notice("no_opinion"))
    jurisdiction = record.get("jurisdiction") or {}
    metadata = {
        "number": record.get("docket_number"),
        "citations": [citation["cite"] for citation in record.get("citations") or []],
        "court": (record.get("court") or {}).get("name"),
        "date": iso_date(record.get("decision_date")),
        "jurisdiction": jurisdiction.get("name_long") or jurisdiction.get("name"),
    }
    return _case("cap", record, marked, record.get("name_abbreviation") or record.get("name"), metadata)


def _court_listener(record: Json) -> tuple[Case, str]:
    """Read an opinion, which may hold its cluster, or a cluster that holds its opinions."""
    is_cluster = "sub_opinions" in record
    opinions = record["sub_opinions"] if is_cluster else [record]
    if not opinions or not all(isinstance(opinion, dict) for opinion in opinions):
        raise Error(Notice("only_links"))
    cluster = _nested(record, "citation") | _nested(record, "cluster") | record
    docket = _nested(cluster, "docket") | cluster
    court = _nested(docket, "court").get("full_name") or docket.get("court")
    citations = [
        citation if isinstance(citation, str) else "{volume} {reporter} {page}".format_map(citation)
        for citation in cluster.get("citations") or []
    ]
    metadata = {
        "number": docket.get("docket_number"),
        "citations": citations or list(filter(None, [cluster.get("federal_cite_one")])),
        "court": court if isinstance(court, str) and "/api/" not in court else None,
        "date": iso_date(cluster.get("date_filed")),
        "publication": cluster.get("precedential_status"),
    }
    # An opinion alone has its case's name only in its address.
    slug = (record.get("absolute_url") or "").strip("/").rpartition("/")[2].replace("-", " ")
    marked = "".join(map(_opinion, opinions))
    prefix = f"courtlistener-{'cluster' if is_cluster else 'opinion'}"
    return _case(prefix, record, marked, cluster.get("case_name") or slug, metadata)


def _opinion(opinion: Json) -> str:
    markup = next(filter(None, map(opinion.get, _MARKUP)), None)
    marked = marked_fragment(markup) if markup else _lines(opinion.get("plain_text") or "")
    if not marked.strip():
        raise Error(Notice("blank_opinion"))
    return marked if "\n[Opinion: " in marked else opinion_line(opinion.get("type")) + marked


def _case(prefix: str, record: Json, marked: str, title: str | None, metadata: Json) -> tuple[Case, str]:
    # The publishers number their records alike, so an id says whose it is.
    document = document_of(marked, "", metadata)
    id = f"{prefix}-{record['id']}" if record.get("id") else ""
    return Case(id, document.text, title or "", document.metadata), document.notice


def _lines(text: str) -> str:
    return "\n".join(map(spaced, text.splitlines()))


def _nested(record: Json, key: str) -> Json:
    value = record.get(key)
    return value if isinstance(value, dict) else {}
