FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml uv.lock README.md ./
COPY planner planner
COPY studio studio
COPY templates templates
COPY static static
ENV UV_PROJECT_ENVIRONMENT=/opt/railwright
RUN python -m venv /opt/uv && /opt/uv/bin/pip install --quiet uv
RUN /opt/uv/bin/uv sync --frozen --no-editable --quiet

FROM python:3.11-slim
RUN useradd --uid 10001 railwright && install -d -o railwright /data /backups
COPY --from=build /opt/railwright /opt/railwright
# Numba keeps its machine code beside the source unless told otherwise, and that is read-only.
ENV PATH=/opt/railwright/bin:$PATH RAILWRIGHT_DATA=/data NUMBA_CACHE_DIR=/data/numba
USER railwright
VOLUME /data
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --interval=10s CMD ["railwright", "ready", "--port", "8000"]
CMD ["railwright", "serve", "--host", "0.0.0.0", "--port", "8000"]
