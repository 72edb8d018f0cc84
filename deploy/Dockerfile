# From the repository's root: docker build -f deploy/Dockerfile -t atmosd .
FROM debian:bookworm-slim AS build
COPY . /src
RUN /src/deploy/quickstart package

FROM debian:bookworm-slim
COPY --from=build /src/build/atmosd_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/atmosd_*.deb \
    && rm -rf /var/lib/apt/lists/* /tmp/atmosd_*.deb \
    && useradd --system --uid 745 atmosd \
    && install -d -o atmosd -m 700 /var/lib/atmosd
USER 745
VOLUME /var/lib/atmosd
# Beyond loopback the server does not start until it is given an observer token, or --public.
ENV XDG_STATE_HOME=/var/lib ATMOSD_LISTEN=0.0.0.0:7450 ATMOSD_HTTP=0.0.0.0:7451
EXPOSE 7450 7451
ENTRYPOINT ["atmosd", "serve"]
