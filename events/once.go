package events

// These happen once for an order. The saga's other payloads are [Identified].

func (CancelOrder) Once()     {}
func (OrderPlaced) Once()     {}
func (OrderPaid) Once()       {}
func (OrderConfirmed) Once()  {}
func (OrderCancelled) Once()  {}
func (StockReserved) Once()   {}
func (StockRejected) Once()   {}
func (ReleaseStock) Once()    {}
func (StockReleased) Once()   {}
func (ReleaseFailed) Once()   {}
func (PaymentCaptured) Once() {}
func (PaymentDeclined) Once() {}
func (RefundPayment) Once()   {}
func (PaymentRefunded) Once() {}
func (RefundFailed) Once()    {}
