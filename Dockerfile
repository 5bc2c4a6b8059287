FROM python:3.11-slim-bookworm AS build

# Any of argilla and embeddings, with a comma between them.
ARG EXTRAS=""
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source

COPY requirements.txt ./
RUN python -m venv --without-pip /opt/demur \
    && pip --python /opt/demur/bin/python install --no-compile --no-deps -r requirements.txt

# The tests use both extras, so requirements-dev.txt has their pins.
COPY . .
RUN pip --python /opt/demur/bin/python install --no-compile --no-build-isolation \
        --constraint requirements-dev.txt ".${EXTRAS:+[$EXTRAS]}" \
    && pip --python /opt/demur/bin/python uninstall --yes \
        editables hatchling pathspec pluggy tomlkit trove-classifiers \
    && sh deploy/trim /opt/demur \
    && install -m 644 deploy/health.py /opt/demur/


FROM python:3.11-slim-bookworm

RUN groupadd --gid 10001 demur && useradd --uid 10001 --gid demur --create-home demur \
    && install -d -m 700 -o demur -g demur /data
COPY --from=build /opt/demur /opt/demur

# /dev/shm is the container's own, is emptied at each start, and can be written under --read-only.
ENV PATH=/opt/demur/bin:$PATH \
    DEMUR_HOME=/data \
    DEMUR_HEALTH_FILE=/dev/shm/demur-health \
    XDG_CACHE_HOME=/data/cache
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8501
# An upgrade migrates the workspace before it serves, which takes minutes for a large one.
HEALTHCHECK --interval=15s --timeout=20s --start-period=10m \
    CMD ["python", "-I", "/opt/demur/health.py"]
ENTRYPOINT ["demur"]
CMD ["serve", "--host", "0.0.0.0"]
