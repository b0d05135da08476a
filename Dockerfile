FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE CREDITS.md ./
COPY server server
COPY templates templates
COPY static static
RUN UV_PROJECT_ENVIRONMENT=/opt/wakagi uv sync --locked --no-dev --no-editable --extra postgres --compile-bytecode

FROM python:3.11-slim
RUN useradd --system --uid 10001 wakagi && install -d -o wakagi /data
COPY --from=build /opt/wakagi /opt/wakagi
ENV PATH=/opt/wakagi/bin:$PATH \
    WAKAGI_HOST=0.0.0.0 \
    WAKAGI_PORT=8000 \
    WAKAGI_DATABASE=sqlite:////data/wakagi.sqlite
USER wakagi
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:' + os.environ['WAKAGI_PORT'] + '/healthz')"]
ENTRYPOINT ["wakagi"]
