# After `./do package`: docker build -f packaging/Dockerfile -t lockstep .
FROM debian:13-slim

RUN apt-get update \
 && apt-get install -y --no-install-recommends cmake g++ gdb make python3-venv \
 && rm -rf /var/lib/apt/lists/*

RUN --mount=type=bind,source=build,target=/wheels \
    python3 -m venv /opt/lockstep \
 && /opt/lockstep/bin/pip install --no-cache-dir --no-index --find-links /wheels lockstep-cuda \
 && install -d -m 1777 /cache \
 && LOCKSTEP_CACHE=off /opt/lockstep/bin/lockstep info

# Any user may write here. Name a volume for it to keep compiled kernels.
ENV PATH=/opt/lockstep/bin:$PATH LOCKSTEP_CACHE_DIR=/cache
VOLUME /cache
WORKDIR /src

# Makes Lockstep the CUDA toolkit of whatever is run.
ENTRYPOINT ["/bin/sh", "-c", "eval \"$(lockstep env)\" && exec \"$@\"", "-"]
CMD ["lockstep", "info"]
