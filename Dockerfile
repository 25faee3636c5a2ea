FROM python:3.12-slim

# "cpu", or a CUDA build of torch such as "cu130". uv knows where PyTorch publishes each.
ARG TORCH_BACKEND=cpu
ENV PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 PYTHONUNBUFFERED=1 VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH

RUN python -m venv "$VIRTUAL_ENV" \
    && pip install uv \
    && uv pip install --torch-backend "$TORCH_BACKEND" torch==2.13.0 \
    && pip uninstall --yes uv
RUN --mount=type=bind,target=/source pip install '/source[parquet,transformers]'

RUN useradd --uid 10001 --create-home legalretrieve
USER 10001
WORKDIR /home/legalretrieve

EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["legalretrieve"]
# Off loopback the service will not start without LEGALRETRIEVE_TOKEN.
CMD ["serve", "--host", "0.0.0.0"]
