openapi: 3.0.3
info:
  title: Rondo API
  version: "1"
  description: >-
    Each of three workers serves the paths of its own tag. Every request is safe to send again.
    A request that sets money or quantities is refused if it has a field that the API does not know.
    Errors are RFC 9457 problem details.
tags:
  - {name: orders, description: "The order worker's paths, by default on port 8080."}
  - {name: stock, description: "The inventory worker's paths, by default on port 8081. It serves them only if it has a token."}
  - {name: accounts, description: "The payment worker's paths, by default on port 8082. It serves them only if it has a token."}
security:
  - token: []
  - {}
paths:
  /v1/orders:
    get:
      operationId: listOrders
      tags: [orders]
      x-scope: orders:read
      summary: List orders, newest first, without their histories
      description: A walk meets each order that was accepted before its first page once. Send the same filters with each cursor.
      parameters:
        - {name: customer_id, in: query, schema: {$ref: "#/components/schemas/Name"}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: step, in: query, description: "Only those that wait at this step. A token with steps:write:STEP may ask this.", schema: {$ref: "#/components/schemas/StepName"}}
        - {name: location, in: query, description: "With step, only those with stock that leaves from here.", schema: {$ref: "#/components/schemas/Location"}}
        - {name: placed_from, in: query, description: At or after this time., schema: {type: string, format: date-time}}
        - {name: placed_before, in: query, schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page. One of large orders ends early, after 2 MiB.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OrderList"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: placeOrder
      tags: [orders]
      x-scope: orders:write
      summary: Place an order
      description: The same order again gets the same answer, with the order as it then stands.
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
        "403": {$ref: "#/components/responses/Forbidden"}
        "409":
          description: The order id was placed with other content.
          content: &problem
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}:
    get:
      operationId: getOrder
      tags: [orders]
      x-scope: orders:read
      summary: Get an order with its history
      parameters:
        - $ref: "#/components/parameters/id"
        - name: wait
          in: query
          description: How long to wait for CONFIRMED or CANCELLED with no return REFUNDING, up to 60s. After that the order is returned as it stands.
          schema: {type: string, example: 10s}
        - {name: until, in: query, description: End the wait as soon as the order is paid., schema: {type: string, enum: [paid]}}
      responses:
        "200":
          description: The order.
          content: &order
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/cancel:
    post:
      operationId: cancelOrder
      tags: [orders]
      x-scope: orders:write
      summary: Cancel an order that is not yet confirmed
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        description: Who cancels. A body that cannot be read does not keep the order from being cancelled.
        content:
          application/json:
            schema: {}
            example: {by: ann}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The order is confirmed.
          content: *problem
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/returns:
    post:
      operationId: returnOrder
      tags: [orders]
      x-scope: returns:write
      summary: Take back part or all of a confirmed order
      description: The same return again gets the same answer. One that is refused here does not use up its reference.
      parameters:
        - $ref: "#/components/parameters/id"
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
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The order is not confirmed, returns would exceed what was sold or paid, or the reference was used with other content.
          content: *problem
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/steps/{name}:
    post:
      operationId: answerStep
      tags: [orders]
      x-scope: steps:write
      summary: Answer for the step that an order awaits
      description: The step decides between the answer and its limit. The reply's field answer says what became of it.
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/StepName"}}
        - name: wait
          in: query
          description: How long to wait for the step to decide, up to 60s.
          schema: {type: string, default: 10s}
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
        "403": {$ref: "#/components/responses/Forbidden"}
        "404":
          description: There is no such order, or its route has no such step.
          content: *problem
        "409":
          description: The step's turn has not come, the order was already being cancelled, or the step had the opposite answer.
          content: *problem
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/orders/{id}/steps/{name}/limit:
    post:
      operationId: extendStep
      tags: [orders]
      x-scope: steps:write
      summary: Raise a step's limit for a pending order
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/StepName"}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Extension"}
            example: {limit_ms: 345600000, by: ann}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The order has passed the step or is not pending, or the limit is higher already.
          content: *problem
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock:
    get:
      operationId: listStock
      tags: [stock]
      x-scope: stock:read
      summary: Look up some SKUs, or list all, in order
      parameters:
        - name: sku
          in: query
          description: Repeat it for each SKU. All are answered at once, whatever the limit.
          schema: {type: array, maxItems: 200, items: {$ref: "#/components/schemas/Name"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: Their stock.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StockList"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock/{sku}:
    get:
      operationId: getStock
      tags: [stock]
      x-scope: stock:read
      summary: Get a SKU's stock
      parameters:
        - $ref: "#/components/parameters/sku"
      responses:
        "200":
          description: Its stock.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Stock"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock/{sku}/history:
    get:
      operationId: getStockHistory
      tags: [stock]
      x-scope: stock:read
      summary: List the changes to a SKU's available units, newest first
      parameters:
        - $ref: "#/components/parameters/sku"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StockHistory"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock/{sku}/deliveries:
    post:
      operationId: deliverStock
      tags: [stock]
      x-scope: stock:write
      summary: Add a delivery, and the SKU if it is new
      parameters:
        - $ref: "#/components/parameters/sku"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewDelivery"}
            example: {reference: DN-204, quantity: 50}
      responses:
        "200":
          description: The same request again gets the same answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StockReceipt"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/UsedReference"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock/{sku}/corrections:
    post:
      operationId: correctStock
      tags: [stock]
      x-scope: stock:write
      summary: Correct the available units, by a signed quantity or by a count
      parameters:
        - $ref: "#/components/parameters/sku"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewStockCorrection"}
            example: {reference: INC-7, quantity: -2, reason: dropped}
      responses:
        "200":
          description: The same request again gets the same answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StockReceipt"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/UsedReference"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/stock/{sku}/transfers:
    post:
      operationId: transferStock
      tags: [stock]
      x-scope: stock:write
      summary: Move available units between two locations
      parameters:
        - $ref: "#/components/parameters/sku"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewTransfer"}
            example: {reference: VAN-3, quantity: 10, from: default, to: leeds}
      responses:
        "200":
          description: The same request again gets the same answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TransferReceipt"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/UsedReference"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/accounts/{customer_id}:
    get:
      operationId: getAccounts
      tags: [accounts]
      x-scope: accounts:read
      summary: Get a customer's balances
      parameters:
        - $ref: "#/components/parameters/customer_id"
      responses:
        "200":
          description: One account for each currency.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AccountList"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/accounts/{customer_id}/history:
    get:
      operationId: getAccountHistory
      tags: [accounts]
      x-scope: accounts:read
      summary: List the changes to a customer's balances, newest first
      parameters:
        - $ref: "#/components/parameters/customer_id"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AccountHistory"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/accounts/{customer_id}/deposits:
    post:
      operationId: deposit
      tags: [accounts]
      x-scope: accounts:write
      summary: Add money, and the account if it is new
      parameters:
        - $ref: "#/components/parameters/customer_id"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewDeposit"}
            example: {reference: TOPUP-9, currency: GBP, amount: "25.00"}
      responses:
        "200":
          description: The same request again gets the same answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AccountReceipt"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/UsedReference"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/accounts/{customer_id}/corrections:
    post:
      operationId: correctBalance
      tags: [accounts]
      x-scope: accounts:write
      summary: Correct a balance by a signed amount
      parameters:
        - $ref: "#/components/parameters/customer_id"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewBalanceCorrection"}
            example: {reference: INC-8, currency: GBP, amount: "-5.00", reason: credited twice}
      responses:
        "200":
          description: The same request again gets the same answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AccountReceipt"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/UsedReference"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: RONDO_API_TOKEN, or one of RONDO_API_TOKENS with the operation's x-scope. The scope steps:write:STEP is limited to one step. On loopback the order worker can do without, and so can the reads of the others.
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {$ref: "#/components/schemas/Name"}
      example: A-1001
    sku: {name: sku, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}, example: 85123A}
    customer_id: {name: customer_id, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}, example: c-17}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
    cursor: {name: cursor, in: query, description: The next_cursor of the page before., schema: {type: string}}
  responses:
    Accepted:
      description: Stored for good. The saga goes on in the background.
      headers:
        Location: {schema: {type: string}}
      content: *order
    Invalid: {description: The request is malformed; detail says where., content: *problem}
    Unauthorized: {description: The token is missing or wrong., content: *problem}
    Forbidden: {description: "The token lacks the scope, or none is set and the request came from another site, through a proxy, or names a host beyond loopback.", content: *problem}
    NotFound: {description: "There is no such order, SKU or account.", content: *problem}
    UsedReference: {description: The reference was used with other content. Nothing was changed., content: *problem}
    TooLarge: {description: The body is over 2 MiB., content: *problem}
    Refused: {description: "It would leave less than nothing, which uses up the reference; or there is no such location, which does not.", content: *problem}
    Unavailable:
      description: The backlog is full, too many requests wait, the service is paused, or its database is down. The request may have taken effect; send it again.
      headers:
        Retry-After: {schema: {type: integer}}
      content: *problem
  schemas:
    Name: {type: string, minLength: 1, maxLength: 200, description: "Case-sensitive text of up to 200 bytes, without control characters."}
    Decimal: {type: string, pattern: '^-?[0-9]+(\.[0-9]+)?$', description: No finer than the currency allows.}
    Currency: {type: string, pattern: "^[A-Z]{3}$", description: An ISO 4217 code., example: GBP}
    Location: {type: string, minLength: 1, maxLength: 64, description: "A place that holds stock. Where it is optional, none means default."}
    Locations: {type: array, maxItems: 100, description: "Where to take the stock from, in order of preference.", items: {$ref: "#/components/schemas/Location"}}
    Reason: {type: string, minLength: 1, maxLength: 2000}
    Cursor: {type: string, nullable: true, description: Null on the last page.}
    IgnoredFields:
      type: array
      description: The first 20 fields of an answer that the API does not know.
      items: {type: string}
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
    Extension:
      type: object
      required: [limit_ms]
      properties:
        limit_ms: {type: integer, format: int64, minimum: 1, maximum: 31622400000, description: "The new limit, from the start of the step's turn."}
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
          no_stock: {type: boolean, description: "A service or a download, for which nothing is reserved."}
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
          as:
            type: string
            enum: [tax, shipping, discount, surcharge]
            description: What it is in the books and in a return. The usual kinds, such as VAT or delivery, need none.
          included: {type: boolean, description: "Tax that the prices and the shipping already hold. It adds nothing to the total."}
    Metadata: {type: object, description: "Your own data, up to 8 KiB and 8 levels deep."}
    Card:
      type: object
      description: To pay in place of the balance. For Stripe, either customer and payment_method, or an authorised payment_intent alone. For your own provider, a reference alone.
      properties:
        customer: {type: string}
        payment_method: {type: string}
        payment_intent: {type: string}
        reference: {type: string, maxLength: 200}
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
        location: {$ref: "#/components/schemas/Location"}
        with_tax: {type: boolean, default: false, description: "Also refund the lines' share of tax. With an amount, that includes it."}
        with_shipping: {type: boolean, default: false, description: "Also refund the shipping that is left. With an amount, that includes it."}
        by: {$ref: "#/components/schemas/Name"}
    Return:
      type: object
      required: [reference, status, restock, refund]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        status: {type: string, enum: [REFUNDING, RETURNED, REFUSED]}
        lines: {$ref: "#/components/schemas/Items"}
        restock: {type: boolean}
        location: {$ref: "#/components/schemas/Location"}
        refund: {$ref: "#/components/schemas/Decimal"}
        tax:
          allOf: [{$ref: "#/components/schemas/Decimal"}]
          description: The part of the refund that is tax.
        shipping:
          allOf: [{$ref: "#/components/schemas/Decimal"}]
          description: The part of the refund that is shipping.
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
        currency: {$ref: "#/components/schemas/Currency"}
        lines: {$ref: "#/components/schemas/Lines"}
        adjustments: {$ref: "#/components/schemas/Adjustments"}
        metadata: {$ref: "#/components/schemas/Metadata"}
        card: {$ref: "#/components/schemas/Card"}
        locations: {$ref: "#/components/schemas/Locations"}
        only_locations: {type: boolean, description: Take stock from no other location.}
    Order:
      type: object
      description: An order whose cancel arrived on Kafka before it did has no customer, currency or lines.
      required: [order_id, status, paid, reason, customer_id, currency, total, placed_at, updated_at]
      properties:
        order_id: {$ref: "#/components/schemas/Name"}
        status: {$ref: "#/components/schemas/Status"}
        reason: {type: string, enum: ["", out_of_stock, payment_declined, requested, timed_out, refused]}
        paid: {type: boolean, description: "The money is taken, though later steps may keep the order PENDING. It is false again if the order is cancelled."}
        unchecked: {type: array, description: "The steps that it went on without, as their limits had ended.", items: {$ref: "#/components/schemas/StepName"}}
        step: {type: string, description: The step that refused or timed out.}
        cause: {type: string, description: "Why it refused, or why inventory did if no SKU was short."}
        short: {type: array, description: "What was short, if the reason is out_of_stock.", items: {$ref: "#/components/schemas/Shortage"}}
        decline:
          type: string
          description: Why payment declined. It is unknown_account, insufficient_funds, wrong_amount, not_authorised, or the card provider's own cause.
        route:
          type: array
          description: Who acts on the order, in turn. It is absent for inventory and payment alone.
          items:
            type: object
            required: [name]
            properties:
              name: {$ref: "#/components/schemas/StepName"}
              limit_ms: {type: integer}
              continue: {type: boolean}
              no_undo: {type: boolean}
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
        locations: {$ref: "#/components/schemas/Locations"}
        only_locations: {type: boolean}
        allocation:
          type: array
          description: What leaves from where, once the stock is reserved. It is absent in a shop with one site.
          items: {$ref: "#/components/schemas/Shipment"}
        returns: {type: array, items: {$ref: "#/components/schemas/Return"}}
        archived: {type: boolean, description: "Its lines, adjustments, metadata, card and history have been moved to a file."}
        placed_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        ignored_fields: {$ref: "#/components/schemas/IgnoredFields"}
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
    Shortage:
      type: object
      required: [sku, wanted, available]
      properties:
        sku: {$ref: "#/components/schemas/Name"}
        wanted: {type: integer, format: int64}
        available: {type: integer, format: int64}
    Shipment:
      type: object
      required: [location, items]
      properties:
        location: {$ref: "#/components/schemas/Location"}
        items: {$ref: "#/components/schemas/Items"}
    OrderList:
      type: object
      required: [orders, next_cursor]
      properties:
        orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
        next_cursor: {$ref: "#/components/schemas/Cursor"}
    Stock:
      type: object
      required: [sku, available, reserved, sold, removed]
      properties:
        sku: {$ref: "#/components/schemas/Name"}
        available: {type: integer, format: int64}
        reserved: {type: integer, format: int64}
        sold: {type: integer, format: int64}
        removed: {type: integer, format: int64}
        unavailable: {type: integer, format: int64, description: "Units at closed locations, which are not among the available."}
        locations:
          type: array
          description: Where it has been, by priority. It is absent in a shop with one site, if that is open.
          items: {$ref: "#/components/schemas/LocatedStock"}
    LocatedStock:
      type: object
      required: [location, closed, available, reserved, sold, removed]
      properties:
        location: {$ref: "#/components/schemas/Location"}
        closed: {type: boolean, description: New orders take nothing from it.}
        available: {type: integer, format: int64}
        reserved: {type: integer, format: int64}
        sold: {type: integer, format: int64}
        removed: {type: integer, format: int64}
        unavailable: {type: integer, format: int64}
    StockList:
      type: object
      required: [stock, next_cursor]
      properties:
        stock: {type: array, items: {$ref: "#/components/schemas/Stock"}}
        unknown: {type: array, description: The SKUs that were asked for and never delivered., items: {$ref: "#/components/schemas/Name"}}
        next_cursor: {$ref: "#/components/schemas/Cursor"}
    StockChange:
      type: object
      required: [at, cause, reference, note, change, available_after, locations]
      properties:
        at: {type: string, format: date-time}
        cause: {type: string, description: "One of reserved, released, return, delivery, adjustment, count, transfer and refused."}
        reference: {type: string, description: "The order's id, or the reference of the movement."}
        note: {type: string}
        change: {type: integer, format: int64}
        available_after: {type: integer, format: int64}
        locations: {type: array, items: {$ref: "#/components/schemas/LocatedChange"}}
    LocatedChange:
      type: object
      required: [location, change]
      properties:
        location: {$ref: "#/components/schemas/Location"}
        change: {type: integer, format: int64}
    StockHistory:
      type: object
      required: [changes, next_cursor]
      properties:
        changes: {type: array, items: {$ref: "#/components/schemas/StockChange"}}
        next_cursor: {$ref: "#/components/schemas/Cursor"}
    NewDelivery:
      type: object
      description: A reference counts once for each SKU and location.
      required: [reference, quantity]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        quantity: {type: integer, minimum: 0, maximum: 1000000000}
        location: {$ref: "#/components/schemas/Location"}
    NewStockCorrection:
      type: object
      description: A reference counts once for each SKU and location.
      required: [reference, quantity, reason]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        quantity: {type: integer, minimum: -1000000000, maximum: 1000000000}
        count: {type: boolean, default: false, description: "The quantity is what is on the shelf, reserved units included."}
        counted_at: {type: string, format: date-time, description: "When the count was taken, so that what moved since is allowed for. By default, now."}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
        location: {$ref: "#/components/schemas/Location"}
    StockReceipt:
      type: object
      required: [reference, sku, kind, location, quantity, change, at]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        sku: {$ref: "#/components/schemas/Name"}
        kind: {type: string, enum: [delivery, adjustment, count]}
        location: {$ref: "#/components/schemas/Location"}
        quantity: {type: integer, format: int64}
        change: {type: integer, format: int64, description: By how much the available units changed.}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
        at: {type: string, format: date-time}
    NewTransfer:
      type: object
      description: A reference counts once for each SKU.
      required: [reference, quantity, from, to]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        quantity: {type: integer, minimum: 1, maximum: 1000000000}
        from: {$ref: "#/components/schemas/Location"}
        to: {$ref: "#/components/schemas/Location"}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
    TransferReceipt:
      type: object
      required: [reference, sku, quantity, from, to, at]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        sku: {$ref: "#/components/schemas/Name"}
        quantity: {type: integer, minimum: 1, maximum: 1000000000}
        from: {$ref: "#/components/schemas/Location"}
        to: {$ref: "#/components/schemas/Location"}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
        at: {type: string, format: date-time}
    Account:
      type: object
      required: [customer_id, currency, balance]
      properties:
        customer_id: {$ref: "#/components/schemas/Name"}
        currency: {$ref: "#/components/schemas/Currency"}
        balance: {$ref: "#/components/schemas/Decimal"}
    AccountList:
      type: object
      required: [accounts]
      properties:
        accounts: {type: array, items: {$ref: "#/components/schemas/Account"}}
    BalanceChange:
      type: object
      required: [at, cause, reference, note, currency, amount, balance_after]
      properties:
        at: {type: string, format: date-time}
        cause: {type: string, description: "Such as deposit, adjustment, captured, refunded or return."}
        reference: {type: string, description: "The order's id, or the reference of the deposit or correction."}
        note: {type: string}
        currency: {$ref: "#/components/schemas/Currency"}
        amount: {$ref: "#/components/schemas/Decimal"}
        balance_after: {$ref: "#/components/schemas/Decimal"}
    AccountHistory:
      type: object
      required: [changes, next_cursor]
      properties:
        changes: {type: array, items: {$ref: "#/components/schemas/BalanceChange"}}
        next_cursor: {$ref: "#/components/schemas/Cursor"}
    NewDeposit:
      type: object
      description: A reference counts once for each customer and currency.
      required: [reference, currency, amount]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        currency: {$ref: "#/components/schemas/Currency"}
        amount: {$ref: "#/components/schemas/Decimal"}
    NewBalanceCorrection:
      type: object
      description: A reference counts once for each customer and currency.
      required: [reference, currency, amount, reason]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        currency: {$ref: "#/components/schemas/Currency"}
        amount: {$ref: "#/components/schemas/Decimal"}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
    AccountReceipt:
      type: object
      required: [reference, customer_id, kind, currency, amount, at]
      properties:
        reference: {$ref: "#/components/schemas/Name"}
        customer_id: {$ref: "#/components/schemas/Name"}
        kind: {type: string, enum: [deposit, adjustment]}
        currency: {$ref: "#/components/schemas/Currency"}
        amount: {$ref: "#/components/schemas/Decimal"}
        reason: {$ref: "#/components/schemas/Reason"}
        by: {$ref: "#/components/schemas/Name"}
        at: {type: string, format: date-time}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        answer: {$ref: "#/components/schemas/Fate"}
