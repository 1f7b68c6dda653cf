# Python 3.11 is the one that most IREE releases have a wheel for.
FROM python:3.11-slim-bookworm

# The sandbox is Landlock, from the host's kernel, with a seccomp filter.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home triage \
    && install --directory --owner triage /data /cache

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src && rm -rf /src

USER 10001
ENV TRIAGE_DATA_DIR=/data TRIAGE_CACHE_DIR=/cache PORT=8000
VOLUME ["/data", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz', timeout=5)"]
ENTRYPOINT ["iree-triage"]
CMD ["serve"]
