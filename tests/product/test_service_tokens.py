"""Named tokens: the file, the rights, the log, and a forced filter on every route that the app has."""

import base64
import logging
import re
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from typing import get_args

import pytest
from click.testing import CliRunner
from fastapi.routing import APIRoute, iter_route_contexts
from fastapi.testclient import TestClient

from legalretrieve import CaseIndex, Error, Filters, Question
from legalretrieve.cli import main
from legalretrieve.matter import ChosenCase, Matter, Search
from legalretrieve.service.access import right_of
from legalretrieve.service.app import create_app
from legalretrieve.service.engine import Engine
from legalretrieve.service.tokens import Right, Token, read_tokens
from legalretrieve.service.workload import Threads

from .conftest import FIRST, LOAN_FACTS, LOANS, docx_text

SECRET = "a-secret-for-these-tests"
ACME = Filters(metadata={"client": "Acme"})
RIGHTS = frozenset(get_args(Right))
TOKENS = [
    Token("acme", f"{SECRET}-acme", RIGHTS, ACME),
    Token("whole", f"{SECRET}-whole", RIGHTS),
    *(Token(f"no-{right}", f"{SECRET}-no-{right}", RIGHTS - {right}) for right in RIGHTS),
]
INSIDE = [
    replace(case, metadata={**case.metadata, "client": "Acme"})
    for case in LOANS
    if case.id in ("first", "fees1")
]
# The appeal that sets the first case aside, a case that cites it, a copy, one of a series, and more.
OUTSIDE = [
    *(replace(case, metadata={**case.metadata, "client": "Birch"}) for case in LOANS[1:3]),
    replace(FIRST, id="copy"),
    *LOANS[4:],
]
UPLOAD = {"name": "a.txt", "data": base64.b64encode(LOAN_FACTS.encode()).decode()}
MATTER = Matter(
    facts=LOAN_FACTS,
    searches=[Search(Question(LOAN_FACTS), datetime(2031, 1, 1, tzinfo=UTC), ["first", "appeal"])],
    cases=[ChosenCase("first", search=0), ChosenCase("appeal")],
).to_dict()

# What to send in a field of that name. A route with a new required field needs a line here.
REQUIRED = {
    "language": ["en"],
    "matter": [MATTER],
    "id": ["first", "appeal"],
    "ids": [["appeal", "copy"]],
    "queries": [{"q": LOAN_FACTS}],
    "typed": ["", "南京中院"],
    "field": ["court", "statute"],
    **{name: [FIRST.text] for name in ("a", "b", "c", "query")},
    **{name: [[FIRST.text]] for name in ("documents", "texts")},
    **{name: [value] for name, value in UPLOAD.items()},
}
# A route is sent each of these for which it has the fields.
OPTIONAL = [
    {},
    {"query": LOAN_FACTS},
    {"query": LOANS[1].metadata["number"]},
    {"query": LOAN_FACTS, "filters": {"metadata": {"client": "Birch"}}},
    {"filters": {"date_from": 2000, "court": "江苏"}},
    {"query": LOAN_FACTS, "ids": ["citing"], "format": "csv"},
    {"matter": MATTER, "annexes": True},
    {"question": {"query": LOAN_FACTS}},
    {"like": "first"},
    {"like": "appeal"},
    {"files": [UPLOAD], "cases": [{"id": "appeal", "text": LOANS[1].text}], "replace": True},
]


def bearer(name):
    return {"Authorization": f"Bearer {SECRET}-{name}"}


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    """One with every case, and one with only those inside the filter; and the first's index."""
    with ExitStack() as stack:
        indexes = [
            stack.enter_context(CaseIndex.open(tmp_path_factory.mktemp("tokens") / "cases", create=True))
            for _ in range(2)
        ]
        indexes[0].add([*INSIDE, *OUTSIDE])
        indexes[1].add(INSIDE)
        apps = (create_app(Engine(one), Threads(1, 0), tokens=TOKENS, check_host=False) for one in indexes)
        yield *map(TestClient, apps), indexes[0]


def routes_of(app):
    """Each method and route, from the app itself."""
    routes = [context.route for context in iter_route_contexts(app.routes)]
    assert [route.path for route in routes if not isinstance(route, APIRoute)] == ["/openapi.json"]
    return [(method, route) for route in routes if isinstance(route, APIRoute) for method in route.methods]


def models_in(annotation):
    if hasattr(annotation, "model_fields"):
        return [annotation]
    return [model for branch in get_args(annotation) for model in models_in(branch)]


def bodies_for(route):
    if route.body_field is None:
        yield {} if "POST" in route.methods else None
        return
    for model in models_in(route.body_field.field_info.annotation):
        fields = model.model_fields
        required = {name: REQUIRED[name] for name, field in fields.items() if field.is_required()}
        for values, more in product(product(*required.values()), OPTIONAL):
            if more.keys() <= fields.keys():
                yield dict(zip(required, values, strict=True)) | more


def seen(response):
    """All that a caller learns, but for the time of day and rounding."""
    is_docx = "wordprocessingml" in response.headers.get("content-type", "")
    text = docx_text(response.content) if is_docx else response.text
    return response.status_code, re.sub(r"\d\d:\d\d(:\d\d)?|(?<=\d\.\d\d)\d+", "", text)


def test_no_route_shows_or_changes_anything_outside_the_filter(services):
    full, small, index = services
    telling = set()
    for method, route in routes_of(full.app):
        statuses = set()
        for body in bodies_for(route):
            ours, expected = (
                one.request(method, route.path, json=body, headers=bearer("acme")) for one in (full, small)
            )
            statuses.add(ours.status_code)
            if right_of(route) != "metrics":  # of requests and memory, which differ by themselves
                assert seen(ours) == seen(expected), (route.path, body)
            if right_of(route) == "search" and route.path not in telling:
                unconfined = full.request(method, route.path, json=body, headers=bearer("whole"))
                telling |= {route.path} if seen(unconfined) != seen(ours) else set()
        assert 200 in statuses, f"nothing that is sent to {route.path} works"
        assert max(statuses) < 500
    # Without the filter, these requests do show other cases.
    reading = {route.path for _, route in routes_of(full.app) if right_of(route) == "search"}
    assert reading - telling == {"/v1/read", "/v1/matter", "/page/court"}
    assert [index.get(case.id) for case in OUTSIDE] == OUTSIDE
    # The uploaded file stays. The writer's own "appeal" was added, and then removed.
    assert len(index) == len(OUTSIDE) + len(index.confined(ACME)) == len(OUTSIDE) + len(INSIDE) + 1


def test_every_route_needs_its_right_and_only_empty_ones_need_no_token(services):
    client, public = services[0], set()
    for method, route in routes_of(client.app):
        if right := right_of(route):
            assert client.request(method, route.path, json={}).status_code == 401
            refused = client.request(method, route.path, json={}, headers=bearer(f"no-{right}"))
            assert refused.json() == {"error": f"the token 'no-{right}' lacks the right '{right}'"}
            assert refused.status_code == 403
        else:
            public.add(route.path)
    assert {path for path in public if not path.endswith((".css", ".js"))} == {"/", "/health", "/ready"}


def test_the_log_names_the_token_and_nothing_that_was_sent(services, caplog):
    client = services[0]
    with caplog.at_level(logging.INFO, "legalretrieve.service"):
        client.get("/v1/coverage?Quillfeather", headers=bearer("acme"))
        client.post("/v1/case", json={"id": "Quillfeather"}, headers=bearer("whole"))
        client.post("/v1/add", json={}, headers=bearer("no-write"))
        client.post("/v1/search", json={"query": "Quillfeather"}, headers=bearer("unknown"))
        client.get("/ready")
    assert [re.sub(r" \d+ ms", "", line) for line in caplog.messages] == [
        "/v1/coverage 200 token=acme",
        "/v1/case 404 token=whole",
        "/v1/add 403 token=no-write",
        "/v1/search 401 token=-",
    ]


GOOD = f'[acme]\nsecret = "{SECRET}"\nrights = ["search"]\n'


def test_the_file_gives_names_rights_and_filters(tmp_path):
    (path := tmp_path / "tokens.toml").write_text(
        f'{GOOD}filters = {{ metadata = {{ client = "Acme" }}, date_from = 2021-03-05 }}\n'
        f'["上海"]\nsecret = "{SECRET}-2"\nrights = ["rerank", "write"]',
        "utf-8-sig",
    )
    assert read_tokens(path) == [
        Token("acme", SECRET, {"search"}, replace(ACME, date_from="2021-03-05")),
        Token("上海", f"{SECRET}-2", {"rerank", "write"}),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read"),
        ("# none yet", "holds no token"),
        (f"[acme]\nsecret = {SECRET}", "is not TOML"),
        (f'{SECRET} = "acme"', "entry 1 must be a table"),
        (GOOD.replace("acme", '"a\\nb"'), "plain name"),
        (GOOD.replace(SECRET, "short"), "secret must be 16 or more"),
        (GOOD.replace('"search"', '"read"'), "rights must be"),
        (GOOD.replace('["search"]', '"search"'), "rights must be"),
        (GOOD + GOOD.replace("acme", "birch"), "'acme' and 'birch' have the same secret"),
        (GOOD + 'filter = { court = "a" }', "unknown key 'filter'"),
        (GOOD + 'filters = { client = "a" }', "unknown key 'client'"),
        (GOOD + "filters = {}", "filters must be a table"),
        (GOOD + 'filters = { level = "lofty" }', "unknown level"),
        (GOOD + 'filters = { level = "high", court = [] }', "court is blank"),
        (GOOD + 'filters.metadata = { office = "Leeds", client = " " }', "metadata.client is blank"),
    ],
    ids=lambda value: value if value and "\n" not in value else "",
)
def test_a_doubtful_file_stops_the_start_and_shows_no_secret(tmp_path, text, cause):
    path = tmp_path / "tokens.toml"
    if text is not None:
        path.write_text(text)
    done = CliRunner().invoke(main, ["serve", "--tokens", str(path), "--index", str(tmp_path / "absent")])
    [line] = done.output.splitlines()
    assert (done.exit_code != 0, cause in line, SECRET in line) == (True, True, False), line


def test_a_filter_that_could_not_hold_stops_the_start(services):
    phrases = replace(TOKENS[0], filters=Filters(required="rent"))
    for source, token, cause in (
        (services[2].model, TOKENS[0], "needs an index"),
        (services[2], phrases, "phrases"),
    ):
        with pytest.raises(Error, match=f"the token 'acme': .*{cause}"):
            create_app(Engine(source), Threads(1, 0), tokens=[token], check_host=False)
