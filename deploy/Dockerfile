# From the project's root: docker build --file deploy/Dockerfile --tag living-forest .
FROM debian:12-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 redis-server \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /opt/forest \
    && /opt/forest/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM base
RUN useradd --system --uid 900 --home-dir /var/lib/forest forest \
    && install --directory --owner forest --group forest --mode 700 /var/lib/forest
COPY --from=build /opt/forest /opt/forest
ENV PATH=/opt/forest/bin:$PATH FOREST_DATA=/var/lib/forest FOREST_HOST=0.0.0.0
USER forest
VOLUME /var/lib/forest
EXPOSE 8000
CMD ["forest-server", "up"]
