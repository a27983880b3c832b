DROP FUNCTION predates_locations;
