ALTER TABLE consumer
    -- The topics that it reads through a decoder of its own, each with what identifies a record there.
    ADD COLUMN raw_topics json NOT NULL DEFAULT '{}',
    -- Whether it keeps rondo_journal.
    ADD COLUMN journals boolean NOT NULL DEFAULT false;
