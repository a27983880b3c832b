package main

import (
	"archive/tar"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// file is an entry of the image. Its name ends with a slash if it is a folder.
type file struct {
	name    string
	mode    int64
	content []byte
}

// image compiles the programs into the folder scratch, and returns them on an otherwise empty root.
func (o options) image(ctx context.Context, platform v1.Platform, scratch string) (v1.Image, error) {
	system, err := o.systemFiles(ctx)
	if err != nil {
		return nil, err
	}
	programs, err := o.programs(ctx, platform, filepath.Join(scratch, "bin"))
	if err != nil {
		return nil, err
	}
	archive := filepath.Join(scratch, "layer.tar")
	if err := writeTar(archive, append(system, programs...)); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromFile(archive, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:   "65532:65532",
			Env:    []string{"PATH=/usr/local/bin", "ZONEINFO=/usr/share/zoneinfo.zip"},
			Cmd:    []string{"rondo", "--help"},
			Labels: map[string]string{"org.opencontainers.image.title": "rondo", "org.opencontainers.image.version": o.version},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

func (o options) programs(ctx context.Context, platform v1.Platform, bin string) ([]file, error) {
	link := "-s -w -X github.com/rondo/rondo/internal/config.release=" + o.version
	build := exec.CommandContext(ctx, "go", "build", fmt.Sprint("-trimpath=", o.trimPath), "-ldflags", link, "-o", bin+"/", "./cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Architecture)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	built, err := os.ReadDir(bin)
	if err != nil {
		return nil, err
	}
	var all []file
	for _, program := range built {
		content, err := os.ReadFile(filepath.Join(bin, program.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, file{"usr/local/bin/" + program.Name(), 0o755, content})
	}
	return all, nil
}

// systemFiles returns the little that a static Go program asks of its system.
func (o options) systemFiles(ctx context.Context) ([]file, error) {
	certificates, err := o.certificates()
	if err != nil {
		return nil, err
	}
	goRoot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	zones, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return nil, err
	}
	return []file{
		{"etc/", 0o755, nil},
		{"etc/group", 0o644, []byte("rondo:x:65532:\n")},
		{"etc/passwd", 0o644, []byte("rondo:x:65532:65532::/tmp:/sbin/nologin\n")},
		{"etc/ssl/", 0o755, nil},
		{"etc/ssl/certs/", 0o755, nil},
		{"etc/ssl/certs/ca-certificates.crt", 0o644, certificates},
		{"tmp/", 0o1777, nil},
		{"usr/", 0o755, nil},
		{"usr/share/", 0o755, nil},
		{"usr/share/zoneinfo.zip", 0o644, zones},
		{"usr/local/", 0o755, nil},
		{"usr/local/bin/", 0o755, nil},
	}, nil
}

// certificates returns Mozilla's roots as go.mod pins them, and not whatever the building machine trusts.
func (o options) certificates() ([]byte, error) {
	var all []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil { // a PEM file cannot say that a root is distrusted after some date
			all = append(all, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	if o.extraCA == "" {
		return all, nil
	}
	extra, err := os.ReadFile(o.extraCA)
	if err != nil {
		return nil, err
	}
	if !x509.NewCertPool().AppendCertsFromPEM(extra) || strings.Contains(string(extra), "PRIVATE KEY") {
		return nil, errors.New("-extra-ca must hold PEM certificates, and no key")
	}
	return append(all, extra...), nil
}

// writeTar gives every file to root and no file a time, so that the same source makes the same digest.
func writeTar(path string, files []file) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	defer out.Close()
	archive := tar.NewWriter(out)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content))}); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), out.Close())
}
