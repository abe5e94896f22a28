# Name a mirror or a base of your own with --build-arg. Node's must be Debian, with a user `node` of id 1000.
ARG NODE_IMAGE=node:24-bookworm-slim
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2

FROM ${NODE_IMAGE} AS build
WORKDIR /opt/superagent
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit
COPY tsconfig.json tsconfig.base.json tsconfig.build.json ./
COPY bin bin
COPY prompts prompts
COPY libs libs
COPY apps apps
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts --no-audit
# The simulators and the demo that runs on them, and the entry point that only tests use.
RUN rm -r dist/libs/simulators dist/apps/cli/src/demo dist/apps/cli/src/index.*

# Debian has no mise, which gets the toolchain versions that a repository asks for.
FROM ${MICROMAMBA_IMAGE} AS mise
USER root
RUN micromamba create --yes --quiet --override-channels -c conda-forge -p /usr/local/lib/mise mise

FROM ${NODE_IMAGE}
# Native addons and Python's packages are built with Python, make and a compiler.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git git-lfs openssh-client tini \
    python3 python3-dev python3-pip python3-venv python-is-python3 make gcc g++ libc6-dev \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 1001 --gid node --no-create-home sandbox \
  && install -d -o node -g node /var/lib/superagent \
  && ln -s /usr/local/lib/mise/bin/mise /usr/local/bin/mise \
  && ln -s /opt/superagent/bin/superagent /usr/local/bin/superagent
COPY --from=mise /usr/local/lib/mise /usr/local/lib/mise
WORKDIR /opt/superagent
COPY --from=build /opt/superagent/node_modules node_modules
COPY --from=build /opt/superagent/package.json package.json
COPY --from=build /opt/superagent/bin bin
COPY --from=build /opt/superagent/prompts prompts
COPY --from=build /opt/superagent/dist dist
ENV SUPERAGENT_HOST=0.0.0.0 SUPERAGENT_STATE_DIR=/var/lib/superagent
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
# tini reaps the processes that the model's commands leave behind.
ENTRYPOINT ["tini", "--", "superagent"]
CMD ["--help"]
