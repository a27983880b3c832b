-- Whether workers of format 1 may use the schema: 'possible' if they made it, and 'stopped' once its upgrade is finished.
ALTER TABLE consumer ADD COLUMN old_copies text NOT NULL DEFAULT 'unlikely' CHECK (old_copies IN ('unlikely', 'possible', 'stopped'));
UPDATE consumer SET old_copies = 'possible';

ALTER TABLE workers ADD COLUMN format int NOT NULL DEFAULT 1;

-- Such a worker registers when it starts, and reads halt in every transaction. Later ones take this halt for none.
CREATE FUNCTION consumer_stop_old_copies() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    why CONSTANT text = 'this version is too old for the schema, whose upgrade has been finished: run a newer one';
BEGIN
    IF TG_OP = 'INSERT' AND NEW.prefix = '' AND EXISTS (SELECT FROM consumer WHERE old_copies = 'stopped') THEN
        RAISE EXCEPTION '%', why;
    END IF;
    IF NEW.old_copies = 'stopped' AND NEW.halt = '' THEN
        NEW.halt = why;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER stop_old_copies BEFORE INSERT OR UPDATE ON consumer FOR EACH ROW EXECUTE FUNCTION consumer_stop_old_copies();
