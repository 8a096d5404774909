# From the repository's root: docker build -f docker/Dockerfile -t cubrace-server .

# Any image with Rust, a C compiler and a static C library will do.
ARG BUILDER=rust:1.95-slim-bookworm

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
# No cache mount, which would fail on a Docker without the buildx plugin, such as Debian's.
# With a target named, only the program is linked statically, and not the compiler's macros.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked \
        --no-default-features --bin server --target "$target" \
    && install -D -s -m 755 "target/$target/release/server" /image/server \
    && install -m 644 LICENSE /image/LICENSE \
    && install -d -m 755 /image/maps \
    && install -d -m 777 /image/data \
    && rm -r target

FROM scratch
# A fresh volume takes the mode of /data, which is what lets any user id write to it.
COPY --from=build /image/ /
ENV CUBRACE_DATA=/data CUBRACE_EXTRA_MAPS=/maps
# With no /tmp, SQLite puts its temporary files in the working folder.
WORKDIR /data
VOLUME /data
USER 65532:65532
EXPOSE 4242/udp 4242/tcp
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["/server", "status"]
ENTRYPOINT ["/server"]
