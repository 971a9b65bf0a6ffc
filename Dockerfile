FROM python:3.13-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/lapse && /opt/lapse/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim-trixie
# `lapse backup` runs pg_dump, which must be at least as new as the database.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home lapse \
    && install --directory --owner lapse --mode 700 /data
COPY --from=build /opt/lapse /opt/lapse
ENV PATH=/opt/lapse/bin:$PATH LAPSE_DATA_DIR=/data
USER lapse
WORKDIR /data
VOLUME /data
EXPOSE 8740
ENTRYPOINT ["lapse"]
CMD ["serve", "--host", "0.0.0.0"]
