// Command image builds Rondo's container image without a Docker engine, and writes it to a folder or a registry.
//
//	go run -C scripts/image . -version 1.1.0 -push registry.example.com/rondo:1.1.0
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// checkout is where the source is, seen from this folder.
const checkout = "../.."

type options struct {
	version, architectures, extraCA, out, push string
	trimPath                                   bool
}

func main() {
	var o options
	flag.StringVar(&o.version, "version", "devel", "what the programs' --version says")
	flag.StringVar(&o.architectures, "arch", "amd64,arm64", "the architectures, comma-separated")
	flag.StringVar(&o.extraCA, "extra-ca", "", "a PEM `file` of certificates to trust beside Mozilla's")
	flag.BoolVar(&o.trimPath, "trimpath", true, "keep this machine's paths out of the programs; false shares more of Go's build cache")
	flag.StringVar(&o.out, "out", "", "write an OCI image layout to this `folder`")
	flag.StringVar(&o.push, "push", "", "push to this `reference`, with the credentials of Docker's config.json")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run -C scripts/image . [flags]\nRelative paths start at the top of the checkout.")
		flag.PrintDefaults()
	}
	flag.Parse()
	log.SetFlags(0)
	if err := o.run(); err != nil {
		log.Fatal("image: ", err)
	}
}

func (o options) run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if (o.out == "") == (o.push == "") {
		return errors.New("give either -out or -push")
	}
	// Strictly, so that a name without a registry does not go to Docker Hub.
	reference, err := name.NewTag(o.push, name.StrictValidation)
	if o.push != "" && err != nil {
		return fmt.Errorf("-push takes REGISTRY/NAME:TAG: %w", err)
	}
	if err := os.Chdir(checkout); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "rondo-image")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	index, err := o.index(ctx, scratch)
	if err != nil {
		return err
	}
	if o.push != "" {
		err = remote.WriteIndex(reference, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	} else {
		err = o.writeLayout(index)
	}
	if err != nil {
		return err
	}
	digest, err := index.Digest()
	if err == nil {
		fmt.Println(digest)
	}
	return err
}

// index returns one image for each architecture.
func (o options) index(ctx context.Context, scratch string) (v1.ImageIndex, error) {
	var index v1.ImageIndex = empty.Index
	for arch := range strings.SplitSeq(o.architectures, ",") {
		log.Println("building for linux/" + arch)
		platform := v1.Platform{OS: "linux", Architecture: arch}
		image, err := o.image(ctx, platform, filepath.Join(scratch, arch))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", arch, err)
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return index, nil
}

// writeLayout tags the index with the version, which is how tools choose an image from a layout.
func (o options) writeLayout(index v1.ImageIndex) error {
	folder, err := layout.Write(o.out, empty.Index)
	if err != nil {
		return err
	}
	return folder.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": o.version}))
}
