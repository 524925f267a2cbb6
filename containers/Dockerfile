# One image per step. containers/build passes the arguments; see docs/containers.md.
ARG BASE=docker.io/library/debian:bookworm-slim
ARG STAGE=everything

FROM ${BASE} AS system
# Nextflow needs ps.
RUN apt-get -qq update \
    && apt-get -qq install --no-install-recommends ca-certificates procps python3 python3-venv \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
    && python3 -m venv /opt/venv
ENV PATH=/opt/dataome/bin:/opt/venv/bin:$PATH LANG=C.UTF-8 PYTHONNOUSERSITE=1
COPY containers/install-libraries /usr/local/sbin/
COPY constraints.txt /opt/

# The stages of libraries, each on top of the one whose layers it shares.
FROM system AS core
ARG CORE_LIBRARIES
RUN --mount=type=secret,id=ca install-libraries ${CORE_LIBRARIES}

FROM core AS figures
ARG FIGURES_LIBRARIES
RUN --mount=type=secret,id=ca install-libraries ${FIGURES_LIBRARIES}

FROM core AS kernels
ARG KERNELS_LIBRARIES
RUN --mount=type=secret,id=ca install-libraries ${KERNELS_LIBRARIES}

FROM kernels AS entrez
ARG ENTREZ_LIBRARIES
RUN --mount=type=secret,id=ca install-libraries ${ENTREZ_LIBRARIES}

FROM entrez AS everything
ARG EVERYTHING_LIBRARIES
RUN --mount=type=secret,id=ca install-libraries ${EVERYTHING_LIBRARIES}

# The package, with the caches that a first run fills: Numba's kernels and Matplotlib's fonts.
FROM everything AS package
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY src src
COPY containers/dataome_image.py /opt/dataome/
RUN --mount=type=secret,id=ca install-libraries --no-deps --target /opt/dataome . \
    && printf '/opt/dataome\nimport dataome_image\n' > /opt/dataome/dataome.pth
# The report states the versions that all steps used, not only those in its own image.
RUN cd /opt/venv/lib/python3*/site-packages && cp --parents *.dist-info/METADATA /opt/dataome
COPY containers/warm.py ./
RUN PYTHONPATH=/opt/dataome python warm.py && chmod -R a+rX /opt/dataome
COPY bin /opt/dataome/bin

FROM ${STAGE} AS step
COPY --from=package /opt/dataome /opt/dataome
RUN cp /opt/dataome/dataome.pth /opt/venv/lib/python3*/site-packages/
ARG STEP=run
ARG VERSION
LABEL org.opencontainers.image.title="dataome ${STEP}" \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.licenses="MIT"
ENV DATAOME_STEP=${STEP}
CMD ["sh", "-c", "dataome $DATAOME_STEP --help"]
