FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/ ./cmd/...

# One image holds all the binaries; the command chooses. Its wget serves the health checks.
FROM alpine:3
COPY --from=build /out/ /usr/local/bin/
USER 65532:65532
CMD ["rondo", "--help"]
