openapi: 3.0.3
info:
  title: Rondo order API
  version: "1"
  description: Every request is safe to send again. Errors are RFC 9457 problem details.
security:
  - token: []
  - {}
paths:
  /v1/orders:
    post:
      operationId: placeOrder
      summary: Place an order
      description: The same order again gets the same answer, with the order as it then stands.
      parameters:
        - $ref: "#/components/parameters/prefer"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewOrder"}
            example:
              order_id: A-1001
              customer_id: c-17
              currency: GBP
              lines: [{sku: 85123A, quantity: 6, unit_price: "2.55"}]
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/CrossSite"}
        "409":
          description: The order id was placed with other content.
          content: &problem
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413":
          description: The body is over 2 MiB.
          content: *problem
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}:
    get:
      operationId: getOrder
      summary: Get an order with its history
      parameters:
        - $ref: "#/components/parameters/id"
        - name: wait
          in: query
          description: How long to wait for CONFIRMED or CANCELLED with no return REFUNDING, up to 60s. After that the order is returned as it stands.
          schema: {type: string, example: 10s}
      responses:
        "200":
          description: The order.
          content: &order
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/cancel:
    post:
      operationId: cancelOrder
      summary: Cancel an order that is not yet confirmed
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/CrossSite"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The order is confirmed.
          content: *problem
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/returns:
    post:
      operationId: returnOrder
      summary: Take back part or all of a confirmed order
      description: The same return again gets the same answer. One that is refused here does not use up its reference.
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/prefer"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewReturn"}
            example: {reference: RMA-7, lines: [{sku: 85123A, quantity: 2}], restock: true}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/CrossSite"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The order is not confirmed, returns would exceed what was sold or paid, or the reference was used with other content.
          content: *problem
        "413":
          description: The body is over 2 MiB.
          content: *problem
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/steps/{name}:
    post:
      operationId: answerStep
      summary: Answer for the step that an order awaits
      description: The step decides between the answer and its limit. The reply's field answer says what became of it.
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/StepName"}}
        - name: wait
          in: query
          description: How long to wait for the step to decide, up to 60s.
          schema: {type: string, default: 10s}
        - $ref: "#/components/parameters/prefer"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Answer"}
            example: {done: true, result: {parcel: P-77}}
      responses:
        "200":
          description: The order took the answer.
          content: *order
        "202":
          description: The answer is on its way, and the step has yet to decide. Send it again to learn its fate.
          content: *order
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/CrossSite"}
        "404":
          description: There is no such order, or its route has no such step.
          content: *problem
        "409":
          description: The step's turn has not come, the order was already being cancelled, or the step had the opposite answer.
          content: *problem
        "413":
          description: The body is over 2 MiB.
          content: *problem
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: The value of RONDO_API_TOKEN if that is set.}
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {$ref: "#/components/schemas/Name"}
    prefer:
      name: Prefer
      in: header
      description: With handling=strict, a field that the API does not know is refused, and not only named in ignored_fields.
      schema: {type: string}
  responses:
    Accepted:
      description: Stored for good. The saga goes on in the background.
      headers:
        Location: {schema: {type: string}}
      content: *order
    Invalid: {description: The request is malformed; detail says where., content: *problem}
    Unauthorized: {description: The token is missing or wrong., content: *problem}
    CrossSite: {description: A browser sent the request from another site while no token is set., content: *problem}
    NotFound: {description: There is no such order., content: *problem}
    Unavailable:
      description: The backlog is full, too many requests wait, the service is paused, or its database is down. The request may have taken effect; send it again.
      headers:
        Retry-After: {schema: {type: integer}}
      content: *problem
  schemas:
    Name: {type: string, minLength: 1, maxLength: 200, description: "Case-sensitive text of up to 200 bytes, without control characters."}
    Decimal: {type: string, pattern: '^-?[0-9]+(\.[0-9]+)?$', description: No finer than the currency allows.}
    Status: {type: string, enum: [PENDING, CONFIRMED, CANCELLING, CANCELLED, MANUAL_PENDING]}
    Step: {type: string, description: "The compensation that the order waits for: refund, release, or the name of a step to be undone."}
    StepName: {type: string, pattern: "^[a-z][a-z0-9_]{0,29}$"}
    Fate: {type: string, enum: [taken, undecided, too_early, too_late, overruled], description: What became of an answer for a step.}
    Answer:
      type: object
      description: Either done, with an optional result, or the cause of a refusal.
      properties:
        done: {type: boolean}
        result: {description: Any JSON of up to 2 KiB.}
        cause: {type: string, maxLength: 2000}
        by: {$ref: "#/components/schemas/Name"}
    Lines:
      type: array
      minItems: 1
      maxItems: 5000
      items:
        type: object
        required: [sku, quantity, unit_price]
        properties:
          sku: {$ref: "#/components/schemas/Name"}
          quantity: {type: integer, minimum: 1, maximum: 1000000000}
          unit_price: {$ref: "#/components/schemas/Decimal"}
          discount_share:
            allOf: [{$ref: "#/components/schemas/Decimal"}]
            description: The part of the order's discounts that belongs to this line, as a positive amount. It changes only what a return refunds.
          tax_share:
            allOf: [{$ref: "#/components/schemas/Decimal"}]
            description: The part of the order's tax that belongs to this line. It does not change the total.
    Adjustments:
      type: array
      maxItems: 50
      description: Signed amounts added to the total, which may not end below zero.
      items:
        type: object
        required: [kind, amount]
        properties:
          kind: {$ref: "#/components/schemas/Name"}
          amount: {$ref: "#/components/schemas/Decimal"}
    Metadata: {type: object, description: "Your own data, up to 8 KiB and 8 levels deep."}
    Card:
      type: object
      description: Stripe's ids, to pay in place of the balance. Either customer and payment_method, or an authorised payment_intent alone.
      properties:
        customer: {type: string}
        payment_method: {type: string}
        payment_intent: {type: string}
    Items:
      type: array
      maxItems: 5000
      items:
        type: object
        required: [sku, quantity]
        properties:
          sku: {$ref: "#/components/schemas/Name"}
          quantity: {type: integer, minimum: 1, maximum: 1000000000}
    NewReturn:
      type: object
      description: It needs lines, an amount, or both. Without an amount, it refunds what the lines cost.
      required: [reference]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        lines: {$ref: "#/components/schemas/Items"}
        amount: {$ref: "#/components/schemas/Decimal"}
        restock: {type: boolean, default: false}
    Return:
      type: object
      required: [reference, status, restock, refund]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        status: {type: string, enum: [REFUNDING, RETURNED, REFUSED]}
        lines: {$ref: "#/components/schemas/Items"}
        restock: {type: boolean}
        refund: {$ref: "#/components/schemas/Decimal"}
        refusal: {type: string}
        resolution:
          type: object
          description: Set if a person ended a refund that could never run.
          properties:
            as: {type: string, enum: [SETTLED_OUTSIDE, WRITTEN_OFF]}
            by: {type: string}
            note: {type: string}
    NewOrder:
      type: object
      required: [order_id, customer_id, currency, lines]
      properties:
        order_id: {$ref: "#/components/schemas/Name"}
        customer_id: {$ref: "#/components/schemas/Name"}
        currency: {type: string, pattern: "^[A-Z]{3}$", description: An ISO 4217 code.}
        lines: {$ref: "#/components/schemas/Lines"}
        adjustments: {$ref: "#/components/schemas/Adjustments"}
        metadata: {$ref: "#/components/schemas/Metadata"}
        card: {$ref: "#/components/schemas/Card"}
    Order:
      type: object
      description: An order whose cancel arrived on Kafka before it did has no customer, currency or lines.
      required: [order_id, status, reason, customer_id, currency, total, placed_at, updated_at]
      properties:
        order_id: {$ref: "#/components/schemas/Name"}
        status: {$ref: "#/components/schemas/Status"}
        reason: {type: string, enum: ["", out_of_stock, payment_declined, requested, timed_out, refused]}
        step: {type: string, description: The step that refused or timed out.}
        cause: {type: string, description: Why it refused.}
        route:
          type: array
          description: Who acts on the order, in turn. It is absent for inventory and payment alone.
          items:
            type: object
            required: [name]
            properties:
              name: {$ref: "#/components/schemas/StepName"}
              limit_ms: {type: integer}
        turn: {type: string, description: Whose success a pending order with a route awaits.}
        turn_due: {type: string, format: date-time, description: When that step's limit ends.}
        results: {type: object, description: The result of each step that gave one.}
        answer: {$ref: "#/components/schemas/Fate"}
        awaiting: {$ref: "#/components/schemas/Step"}
        customer_id: {type: string}
        currency: {type: string}
        total: {$ref: "#/components/schemas/Decimal"}
        lines: {$ref: "#/components/schemas/Lines"}
        adjustments: {$ref: "#/components/schemas/Adjustments"}
        metadata: {$ref: "#/components/schemas/Metadata"}
        card: {$ref: "#/components/schemas/Card"}
        returns: {type: array, items: {$ref: "#/components/schemas/Return"}}
        archived: {type: boolean, description: "Its lines, adjustments, metadata, card and history have been moved to a file."}
        placed_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        ignored_fields:
          type: array
          description: The first 20 fields of the request that the API does not know, as in lines/0/price.
          items: {type: string}
        history:
          type: array
          items:
            type: object
            required: [at, status, cause, cause_id]
            properties:
              at: {type: string, format: date-time}
              status: {$ref: "#/components/schemas/Status"}
              awaiting: {$ref: "#/components/schemas/Step"}
              note: {type: string, description: "What became of a return, or who succeeded."}
              cause: {type: string, description: The type of the message that caused the change.}
              cause_id: {type: string}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        answer: {$ref: "#/components/schemas/Fate"}
