-- Whether workers of format 1 may use the schema: 'possible' if they made it, and 'stopped' once its upgrade is finished.
ALTER TABLE consumer ADD COLUMN old_copies text NOT NULL DEFAULT 'unlikely' CHECK (old_copies IN ('unlikely', 'possible', 'stopped'));
-- They would misread a bundle in the outbox, so there is none once one of them has started.
ALTER TABLE consumer ADD COLUMN bundles boolean NOT NULL DEFAULT true;
UPDATE consumer SET old_copies = 'possible', bundles = false;

ALTER TABLE workers ADD COLUMN format int NOT NULL DEFAULT 1;

-- Such a worker registers when it starts, and reads halt in every transaction. Later ones take this halt for none.
CREATE FUNCTION consumer_stop_old_copies() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' THEN
        IF EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
            RAISE EXCEPTION '%', why;
        END IF;
        IF EXISTS (SELECT FROM consumer WHERE bundles) THEN
            PERFORM pg_advisory_xact_lock(hashtext(current_schema()), stripe) FROM generate_series(0, 239) AS stripe;
            IF EXISTS (SELECT FROM outbox WHERE topic = '(bundle)') THEN
                RAISE EXCEPTION 'the outbox has records that only a newer version can send; this one can start once they are sent';
            END IF;
        END IF;
        PERFORM set_config('rondo.old_copy', 'starting', true); -- for the update that its insert becomes
    END IF;
    IF current_setting('rondo.old_copy', true) = 'starting' THEN
        NEW.bundles = false;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON consumer FOR EACH ROW EXECUTE FUNCTION consumer_stop_old_copies();
