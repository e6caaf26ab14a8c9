# From the project's folder: docker build --file config/Dockerfile --tag auditor .
#
# Mount a folder with auditor.yaml at /etc/auditor, and a volume at /var/lib/auditor for the judge's
# model. With SQLite, also set `database: /var/lib/auditor/auditor.db`. For a `python` or `command`
# target that needs more packages, build on this image.

FROM python:3.11-slim-bookworm AS build
# Add `learn` for `auditor bits`.
ARG EXTRAS=postgres,cluster
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY auditor auditor
COPY migrations migrations
RUN python -m venv /opt/auditor && /opt/auditor/bin/pip install --no-cache-dir ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/auditor auditor
COPY --from=build /opt/auditor /opt/auditor
ENV PATH=/opt/auditor/bin:$PATH AUDITOR_CONFIG=/etc/auditor/auditor.yaml HF_HOME=/var/lib/auditor/models
USER 10001:10001
WORKDIR /var/lib/auditor
EXPOSE 19687
# Not urllib, which would go through $HTTP_PROXY.
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1:19687'); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["auditor"]
CMD ["serve", "--listen", "0.0.0.0:19687", "--log-format", "json"]
