package localstack

import "testing"

func TestFreePortsAreNeitherEphemeralNorRepeated(t *testing.T) {
	const firstEphemeral = 32768
	seen := map[int]bool{}
	for range 500 {
		port := FreePort(0)
		if port < 1024 || port >= firstEphemeral || seen[port] {
			t.Fatalf("got port %d after %d others", port, len(seen))
		}
		seen[port] = true
	}
}
