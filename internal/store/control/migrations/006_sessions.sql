-- Sign-ins to the console that were ended early, until they would have expired.
CREATE TABLE rondo_sign_outs (
    session uuid PRIMARY KEY,
    until   timestamptz NOT NULL
);
