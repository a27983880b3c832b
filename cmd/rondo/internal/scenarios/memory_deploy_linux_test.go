//go:build deploy

package scenarios

import "testing"

func TestDeployHundredsOfLargestOrdersStayWithinTheMemoryPromised(t *testing.T) {
	withLargestOrders(t, 600, 1000)
}
