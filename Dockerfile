# For Compose, and for those with a Docker engine. scripts/image builds an image of the same layout without one.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w" -o /image/usr/local/bin/ ./cmd/...
RUN install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
 && install -D -m 644 /usr/local/go/lib/time/zoneinfo.zip /image/usr/share/zoneinfo.zip \
 && install -d -m 1777 /image/tmp \
 && echo 'rondo:x:65532:65532::/tmp:/sbin/nologin' > /image/etc/passwd \
 && echo 'rondo:x:65532:' > /image/etc/group

# One image holds all the programs; the command chooses.
FROM scratch
COPY --from=build /image/ /
ENV PATH=/usr/local/bin
ENV ZONEINFO=/usr/share/zoneinfo.zip
USER 65532:65532
CMD ["rondo", "--help"]
