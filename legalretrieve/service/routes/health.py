"""The routes for an orchestrator and a metrics collector."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.responses import PlainTextResponse

from legalretrieve.service.access import PUBLIC, Needs
from legalretrieve.service.engine import BackendError, Engine
from legalretrieve.service.monitoring import Metrics, log
from legalretrieve.service.responses import JsonAnswer, failure

READY_SECONDS = 5


class Health(BaseModel):
    status: Literal["ok"]
    has_index: bool


class Readiness:
    """A probe of the index. Anyone may ask, so all who do at one time share one search."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._asking: asyncio.Future[bool] | None = None

    async def holds(self) -> bool:
        if self._asking is None or self._asking.done():
            self._asking = asyncio.get_running_loop().run_in_executor(None, self._ask)
        try:
            return await asyncio.wait_for(asyncio.shield(self._asking), READY_SECONDS)
        except TimeoutError:
            return False

    def _ask(self) -> bool:
        try:
            self._engine.check_index()
        except BackendError as cause:
            log.warning("Not ready: %s", cause)
            return False
        return True


def health_routes(has_index: bool, readiness: Readiness, metrics: Metrics) -> APIRouter:
    router = APIRouter()
    well = Health(status="ok", has_index=has_index)

    @router.get("/health", dependencies=[PUBLIC])
    async def health() -> Health:
        """Answer once the model is warm, however busy the service is. The index is not asked."""
        return well

    @router.get("/ready", response_model=Health, dependencies=[PUBLIC])
    async def ready() -> Response:
        """Ask the index, and give 503 unless it answers in time."""
        if await readiness.holds():
            return JsonAnswer(well.model_dump())
        return failure(503, "the index does not answer: see the service's log")

    @router.get("/metrics", response_class=PlainTextResponse, dependencies=[Depends(Needs("metrics"))])
    async def prometheus_metrics() -> Response:
        """Get the metrics, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router
