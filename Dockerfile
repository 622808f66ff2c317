# docker build --tag runboard .
# docker run --publish 127.0.0.1:6006:6006 --volume "$PWD/runs:/logs:ro" runboard
FROM debian:13 AS build
COPY . /src
RUN /src/dev package deb

FROM debian:13-slim
COPY --from=build /src/build/packages/runboard_*.deb /tmp/
RUN apt-get update && apt-get install --yes /tmp/runboard_*.deb && rm -r /tmp/runboard_*.deb /var/lib/apt/lists/* \
    && ln -s /usr/bin/runboard /usr/local/bin/tensorboard && useradd --create-home --uid 1000 runboard
USER 1000
EXPOSE 6006
ENTRYPOINT ["runboard"]
CMD ["--logdir=/logs", "--bind_all", "--port=6006", "--auth"]
