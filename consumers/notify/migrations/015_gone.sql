-- Webhooks that answered 410 Gone, and get no notice until one is redriven. A URL may hold a token, so only its digest is kept.
CREATE TABLE gone_webhooks (
    url_digest bytea PRIMARY KEY,
    at         timestamptz NOT NULL DEFAULT now()
);
