# From the repository's root: docker build --file deploy/Dockerfile --tag farebird .

FROM python:3.11-slim-trixie AS build
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential
ENV PATH=/opt/farebird/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY requirements.lock ./
COPY deploy/trim-llama.cmake deploy/
# Nothing is built for the builder's CPU: there is a backend for each family, and llama.cpp picks the best at start.
ENV CMAKE_ARGS="-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON \
    -DGGML_BACKEND_DIR=/opt/farebird/lib/ggml \
    -DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama.cpp_INCLUDE=/src/deploy/trim-llama.cmake"
# The long compile has a layer of its own, which a change to Farebird does not touch.
RUN python -m venv /opt/farebird && pip install --constraint requirements.lock llama-cpp-python
COPY . .
RUN pip install --constraint requirements.lock '.[voice]'
RUN FAREBIRD_CACHE_DIR=/opt/farebird/models farebird model prepare --voice && chmod -R a+rX /opt/farebird

# Built with the workers' image, so that it always serves the model that they expect.
FROM mambaorg/micromamba:2 AS llama-server
RUN micromamba install --yes --name base --channel conda-forge 'llama.cpp=9222=cpu*' curl && micromamba clean --all --yes
COPY --from=build /opt/farebird/models/farebird-*.gguf /models/
ENV PATH=/opt/conda/bin:$PATH
ENTRYPOINT []
HEALTHCHECK --start-period=60s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/health"]
CMD ["sh", "-c", "exec llama-server --model /models/*.gguf --host 0.0.0.0 --parallel 4 --ctx-size 5120 --cache-ram 0"]

FROM python:3.11-slim-trixie AS farebird
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data farebird && install -d -o farebird -g farebird -m 700 /data
COPY --from=build /opt/farebird /opt/farebird
ENV PATH=/opt/farebird/bin:$PATH \
    FAREBIRD_CACHE_DIR=/opt/farebird/models \
    FAREBIRD_DATABASE_URL=sqlite:////data/farebird.db
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-c", \
    "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(f\"http://127.0.0.1:{os.getenv('FAREBIRD_HEALTH_PORT') or 9464}/healthz\")"]
ENTRYPOINT ["farebird"]
CMD ["serve"]
