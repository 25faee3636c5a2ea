"""Metrics and the log. Neither holds anything that a client wrote: not even a path or a query string."""

import logging
import time
import traceback
from collections.abc import Collection
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from legalretrieve.service.access import CALLER
from legalretrieve.service.responses import failure
from legalretrieve.service.workload import Threads

POLLED = ("/health", "/ready", "/metrics")

log = logging.getLogger("legalretrieve.service")


class Metrics:
    def __init__(self, threads: Threads) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "legalretrieve_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "legalretrieve_request_seconds", "Time to answer, with queueing.", ["route"], registry=registry
        )
        self.documents = Counter(
            "legalretrieve_documents", "Documents sent for reranking.", ["outcome"], registry=registry
        )
        admitted = Gauge("legalretrieve_admitted", "Requests waiting or being worked on.", registry=registry)
        admitted.set_function(lambda: threads.admitted)
        Gauge("legalretrieve_capacity", "Requests admitted at once.", registry=registry).set(threads.capacity)


@dataclass
class Monitor:
    app: ASGIApp
    metrics: Metrics
    routes: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        route = scope["path"] if scope["path"] in self.routes else "other"
        started = time.perf_counter()

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                status, seconds = message["status"], time.perf_counter() - started
                self.metrics.requests.labels(route, status).inc()
                self.metrics.seconds.labels(route).observe(seconds)
                if route not in POLLED or status >= 400:
                    name = (caller := scope.get(CALLER)) and caller.name
                    log.info("%s %d %.0f ms token=%s", route, status, seconds * 1000, name or "-")
            await send(message)

        try:
            await self.app(scope, receive, record_and_send)
        except Exception as fault:
            # The exception's own message is left out, since it may quote a case.
            frames = "".join(traceback.format_tb(fault.__traceback__))
            log.error("%s on %s\n%s", type(fault).__name__, route, frames)
            await failure(500, "internal error: see the service's log")(scope, receive, record_and_send)
