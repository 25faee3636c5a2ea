"""The application: its routes, and the layers that every request passes."""

from importlib.metadata import version
from typing import Any, Literal

from fastapi import Depends, FastAPI, Response
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.responses import PlainTextResponse

from legalretrieve.service.cases import case_routes
from legalretrieve.service.engine import Engine
from legalretrieve.service.errors import add_error_handlers
from legalretrieve.service.files import file_routes
from legalretrieve.service.guard import Guard
from legalretrieve.service.monitoring import Metrics, Monitor
from legalretrieve.service.page import PAGE_PATHS, page_routes
from legalretrieve.service.rerank import rerank_routes
from legalretrieve.service.responses import Failure
from legalretrieve.service.search import search_routes
from legalretrieve.service.triplet import triplet_routes
from legalretrieve.service.workload import Admission, Threads

FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request is refused, or with 429 the service is busy."},
    "5XX": {"model": Failure, "description": "The index or its cluster failed."},
}


class Health(BaseModel):
    status: Literal["ok"]
    has_index: bool


def create_app(engine: Engine, workers: Threads, *, token: str | None, check_host: bool) -> FastAPI:
    metrics = Metrics(workers)
    app = FastAPI(
        title="legalretrieve",
        version=version("legalretrieve"),
        responses=FAILURES,
        generate_unique_id_function=lambda route: route.name,
        # The stock documentation pages load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Its log records hold exception messages, which may quote a case.
        telemetry={"logs": False},
    )
    # This only puts the token into the OpenAPI file. The guard checks it, before the body is read.
    secured = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(rerank_routes(engine, workers, metrics), dependencies=secured)
    for routes in search_routes, case_routes, file_routes, triplet_routes:
        app.include_router(routes(engine, workers), dependencies=secured)
    app.include_router(page_routes(engine, workers), include_in_schema=False)

    @app.get("/health")
    async def health() -> Health:
        """Answers once the model is warm, however busy the service is. It does not ask the cluster."""
        return Health(status="ok", has_index=engine.index is not None)

    @app.get("/metrics", response_class=PlainTextResponse, dependencies=secured)
    async def prometheus_metrics() -> Response:
        """Metrics in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    add_error_handlers(app)
    # The last to be added is the first to see a request.
    app.add_middleware(Admission, workers)
    app.add_middleware(Guard, token, check_host)
    app.add_middleware(Monitor, metrics, {*app.openapi()["paths"], *PAGE_PATHS, "/openapi.json"})
    return app
