package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// QuickStart has brokers compile less. They start sooner and cheaper, and run slower.
const QuickStart = "KAFKA_JAVA_OPTION=-XX:TieredStopAtLevel=1"

// Kafka is a cluster of Apache Kafka, run by scripts/kafka.
type Kafka struct {
	Dir  string
	Port int
	// Env holds more of the script's variables.
	Env     []string
	Brokers []string
}

// Up starts the cluster.
func (k *Kafka) Up(ctx context.Context, brokers int) error {
	addresses, err := k.Run(ctx, "up", fmt.Sprint(brokers))
	k.Brokers = strings.Split(strings.TrimSpace(addresses), ",")
	return err
}

// Down stops it, even if ctx has ended.
func (k *Kafka) Down(ctx context.Context) {
	if _, err := k.Run(context.WithoutCancel(ctx), "down"); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// Tool runs one of Kafka's own tools on the cluster.
func (k *Kafka) Tool(ctx context.Context, tool string, args ...string) (string, error) {
	return k.Run(ctx, append([]string{tool, "--bootstrap-server", strings.Join(k.Brokers, ",")}, args...)...)
}

// Run runs the script.
func (k *Kafka) Run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(Root(), "scripts", "kafka"), args...)
	cmd.Env = append(append(os.Environ(), "KAFKA_DIR="+k.Dir, fmt.Sprint("KAFKA_PORT=", k.Port)), k.Env...)
	return Output(cmd)
}
