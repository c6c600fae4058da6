FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/bayeskeep \
 && /opt/bayeskeep/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim-bookworm
# pygraphviz's wheel carries Graphviz, but not these libraries that Graphviz links to.
ARG LIBRARIES="libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1"
RUN apt-get update \
 && apt-get install --yes --no-install-recommends $LIBRARIES \
 && rm -r /var/lib/apt/lists/*
RUN useradd --uid 10001 bayeskeep && install --directory --owner bayeskeep --mode 700 /data /backups
COPY --from=build /opt/bayeskeep /opt/bayeskeep
ENV PATH=/opt/bayeskeep/bin:$PATH BAYESKEEP_HOME=/data PYTHONUNBUFFERED=1
USER 10001
EXPOSE 8000
CMD ["bayeskeep", "serve", "--host", "0.0.0.0"]
