"""The application: its routes, and the layers that every request passes."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, cast

from fastapi import Depends, FastAPI
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from legalretrieve.service.access import Callers, right_of
from legalretrieve.service.engine import Engine
from legalretrieve.service.errors import add_error_handlers
from legalretrieve.service.guard import Guard
from legalretrieve.service.monitoring import Metrics, Monitor
from legalretrieve.service.page import page_routes
from legalretrieve.service.responses import Failure
from legalretrieve.service.routes.cases import case_routes
from legalretrieve.service.routes.changes import change_routes
from legalretrieve.service.routes.compare import compare_routes
from legalretrieve.service.routes.files import file_routes
from legalretrieve.service.routes.health import Readiness, health_routes
from legalretrieve.service.routes.rerank import rerank_routes
from legalretrieve.service.routes.search import search_routes
from legalretrieve.service.tokens import Token, tokens_in_force
from legalretrieve.service.workload import Admission, Threads
from legalretrieve_indexer import CaseIndex

SCHEMA_PATH = "/openapi.json"
FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request is refused, or with 429 the service is busy."},
    "5XX": {"model": Failure, "description": "The index or its cluster failed."},
}


def create_app(
    engine: Engine,
    threads: Threads,
    *,
    check_host: bool,
    token: str | None = None,
    tokens: Sequence[Token] = (),
    read_only: bool = False,
) -> FastAPI:
    """Build the application. `check_host` is for loopback; `token` is the environment's bare secret."""
    tokens = tokens_in_force(token, tokens)
    metrics = Metrics(threads)
    app = FastAPI(
        title="legalretrieve",
        version=version("legalretrieve"),
        responses=FAILURES,
        openapi_url=SCHEMA_PATH,
        generate_unique_id_function=lambda route: route.name,
        # The stock documentation pages load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its log records hold exception messages, which may quote a case.
        telemetry={"logs": False},
    )
    has_index = engine.index is not None
    # No router is given the engine: a route gets its caller's own, by declaring the right that it needs.
    routers = [
        rerank_routes(threads, metrics),
        *(make(threads) for make in (search_routes, case_routes, file_routes, compare_routes, change_routes)),
        health_routes(has_index, Readiness(engine), metrics),
    ]
    page = page_routes(threads, has_index=has_index, has_details=isinstance(engine.index, CaseIndex))
    routes = [cast(APIRoute, route) for router in (*routers, page) for route in router.routes]
    public = [route for route in routes if right_of(route) is None]
    for route in public:
        route.openapi_extra = {"security": [{}]}
    # This only puts the token into the OpenAPI file. The guard checks it, before the body is read.
    secured = [Depends(HTTPBearer(auto_error=False))] if tokens else []
    for router in routers:
        app.include_router(router, dependencies=secured)
    app.include_router(page, include_in_schema=False)

    add_error_handlers(app)
    # The last to be added is the first to see a request.
    app.add_middleware(Admission, threads)
    callers = Callers(engine, tokens, loopback=check_host, read_only=read_only)
    open_paths = [re.compile(f"{re.escape(SCHEMA_PATH)}$"), *(route.path_regex for route in public)]
    app.add_middleware(Guard, callers, open_paths, check_host)
    app.add_middleware(Monitor, metrics, {SCHEMA_PATH, *(route.path for route in routes)})
    return app
