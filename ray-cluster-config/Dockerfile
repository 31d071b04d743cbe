# A Ray node that can run Raylake's jobs.
FROM rayproject/ray:2.39.0-py311-cpu

RUN sudo apt-get update \
    && sudo apt-get install --yes --no-install-recommends openjdk-17-jre-headless \
    && sudo rm -rf /var/lib/apt/lists/*

# Ray puts this folder first on a worker's class path. It must exist, and the libraries that Ray
# ships in it are older than those that a job brings.
RUN jars="$(python -c 'import os, ray; print(os.path.dirname(ray.__file__))')/jars" \
    && rm -rf "$jars" \
    && mkdir "$jars"

ENV LC_ALL=C.UTF-8
