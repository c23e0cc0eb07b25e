import { INDEXES } from "../../core/ledger/store/port.js"

export const layout = 1

const tables = `
  CREATE TABLE skillbook_library (layout integer NOT NULL, format integer, position bigint NOT NULL) WITH (fillfactor = 10);
  INSERT INTO skillbook_library VALUES (${layout}, NULL, 0);
  CREATE TABLE skillbook_commits (id text COLLATE "C" PRIMARY KEY, position bigint NOT NULL);
  CREATE TABLE skillbook_events (
    position bigint PRIMARY KEY, stream text COLLATE "C" NOT NULL, version integer NOT NULL,
    type text COLLATE "C" NOT NULL, change text NOT NULL, payload text NOT NULL, hash text NOT NULL,
    UNIQUE (stream, version)
  );
  -- An expression, so that the planner cannot answer from the index of versions and sort a whole stream.
  CREATE INDEX ON skillbook_events ((stream || chr(10)), position);
  CREATE INDEX ON skillbook_events (type, position);
  CREATE INDEX ON skillbook_events ((stream || chr(10) || type), position);
  CREATE TABLE skillbook_heads (
    stream text COLLATE "C" PRIMARY KEY, version integer NOT NULL, hash text NOT NULL, position bigint NOT NULL
  );
  CREATE TABLE skillbook_rows (stream text COLLATE "C", key text COLLATE "C", value text NOT NULL, PRIMARY KEY (stream, key));
  CREATE TABLE skillbook_blobs (digest text COLLATE "C" PRIMARY KEY, bytes bytea NOT NULL);
  -- The planner's statistics would keep samples of erased content.
  ALTER TABLE skillbook_blobs ALTER bytes SET STATISTICS 0;
`

/**
 * A whole commit in one round trip, so the library's row is locked for no longer than the writing takes.
 * Positions come from that row and not from a sequence, which would leave gaps and commit out of order.
 */
const commitFunction = `
  CREATE FUNCTION skillbook_commit(c jsonb, content bytea, OUT reached bigint, OUT conflict text)
  LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $commit$
  DECLARE
    appended integer := jsonb_array_length(c->'events');
    start bigint;
    item record;
  BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    SELECT position INTO STRICT start FROM skillbook_library FOR UPDATE;
    IF appended > 0 THEN
      SELECT position INTO reached FROM skillbook_commits WHERE id = c->>'id';
      IF FOUND THEN RETURN; END IF;
    END IF;
    SELECT e.stream INTO conflict FROM jsonb_to_recordset(c->'expected') e(stream text, version integer)
      WHERE e.version <> coalesce((SELECT h.version FROM skillbook_heads h WHERE h.stream = e.stream), 0) LIMIT 1;
    IF FOUND THEN RETURN; END IF;

    INSERT INTO skillbook_blobs SELECT digest, substring(content FROM at + 1 FOR size)
      FROM jsonb_to_recordset(c->'blobs') b(digest text, at integer, size integer)
      WHERE (SELECT true FROM skillbook_blobs held WHERE held.digest = b.digest) IS NULL ON CONFLICT DO NOTHING;
    IF c->'erase' <> '[]' OR c->'clear' <> '[]' OR c->'remove' <> '[]' THEN
      FOR item IN SELECT jsonb_array_elements_text(c->'erase') AS digest LOOP
        DELETE FROM skillbook_blobs WHERE digest = item.digest;
      END LOOP;
      FOR item IN SELECT * FROM jsonb_to_recordset(c->'clear') r(stream text, prefix text) LOOP
        DELETE FROM skillbook_rows WHERE stream = item.stream AND key >= item.prefix AND key < item.prefix || chr(127);
      END LOOP;
      FOR item IN SELECT * FROM jsonb_to_recordset(c->'remove') r(stream text, key text) LOOP
        DELETE FROM skillbook_rows WHERE stream = item.stream AND key = item.key;
      END LOOP;
    END IF;
    INSERT INTO skillbook_rows SELECT * FROM jsonb_to_recordset(c->'put') r(stream text, key text, value text)
      ON CONFLICT (stream, key) DO UPDATE SET value = excluded.value;
    INSERT INTO skillbook_events SELECT start + position, stream, version, type, change, payload, hash
      FROM jsonb_populate_recordset(NULL::skillbook_events, c->'events');
    INSERT INTO skillbook_heads SELECT stream, version, hash, start + position
      FROM jsonb_populate_recordset(NULL::skillbook_heads, c->'heads')
      ON CONFLICT (stream) DO UPDATE SET version = excluded.version, hash = excluded.hash, position = excluded.position;
    reached := start + appended;
    IF appended > 0 THEN INSERT INTO skillbook_commits VALUES (c->>'id', reached); END IF;
    UPDATE skillbook_library SET position = reached, format = greatest(format, (c->>'format')::integer);
  END $commit$;
`

const indexRows = `UNION ALL
  SELECT s.stream, * FROM skillbook_index_rows WHERE s.stream = '${INDEXES}' AND key >= s.first AND key < s.last`

/** One statement sees one moment. `OFFSET 0` keeps each lookup on its index, whatever size the planner assumes. */
export const snapshotSql = (hasIndexes: boolean) => `
  SELECT l.format, l.position,
    (SELECT json_agg(h) FROM unnest($1::text[]) s(stream),
      LATERAL (SELECT * FROM skillbook_heads WHERE stream = s.stream OFFSET 0) h) AS heads,
    (SELECT json_object_agg(concat_ws(chr(10), s.stream, s.first, s.last), (
      SELECT json_agg(r ORDER BY key) FROM (
        SELECT * FROM skillbook_rows WHERE stream = s.stream AND key >= s.first AND key < s.last
        ${hasIndexes ? indexRows : ""}
      ) r
    )) FROM unnest($2::text[], $3::text[], $4::text[]) s(stream, first, last)) AS ranges
  FROM skillbook_library l LIMIT 1`

/** These came after the others. Builds that do not know them leave them alone, so they do not raise the layout. */
const indexes = `
  CREATE TABLE skillbook_index_rows (key text COLLATE "C" PRIMARY KEY, value text NOT NULL);
  CREATE FUNCTION skillbook_commit_indexed(c jsonb, content bytea, OUT reached bigint, OUT conflict text)
  LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $commit$
  DECLARE
    repeated boolean := false;
    item text;
  BEGIN
    IF c ? 'indexes' THEN
      PERFORM FROM skillbook_library FOR UPDATE;
      repeated := c->'events' <> '[]' AND EXISTS (SELECT FROM skillbook_commits WHERE id = c->>'id');
    END IF;
    SELECT o.reached, o.conflict INTO reached, conflict FROM skillbook_commit(c, content) o;
    IF repeated OR conflict IS NOT NULL OR NOT c ? 'indexes' THEN RETURN; END IF;
    FOR item IN SELECT r->>'prefix' FROM jsonb_array_elements(c->'indexes'->'clear') r LOOP
      DELETE FROM skillbook_index_rows WHERE key >= item AND key < item || chr(127);
    END LOOP;
    FOR item IN SELECT r->>'key' FROM jsonb_array_elements(c->'indexes'->'remove') r LOOP
      DELETE FROM skillbook_index_rows WHERE key = item;
    END LOOP;
    INSERT INTO skillbook_index_rows SELECT * FROM jsonb_to_recordset(c->'indexes'->'put') r(key text, value text)
      ON CONFLICT (key) DO UPDATE SET value = excluded.value;
  END $commit$;
  -- A function keeps its plan, where a statement with no name is planned each time.
  CREATE OR REPLACE FUNCTION skillbook_read(text[], text[], text[], text[])
  RETURNS TABLE (format integer, "position" bigint, heads json, ranges json)
  LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_generic_plan AS $read$
  BEGIN RETURN QUERY ${snapshotSql(true)}; END $read$;
`

const lacks = (table: string) =>
  `NOT EXISTS (SELECT FROM pg_tables WHERE tablename = '${table}' AND schemaname = ANY (current_schemas(false)))`

/** One transaction. The lock, whose key spells "Skbk", lets several servers start on an empty database at once. */
export const makeTables = `
  SELECT pg_advisory_xact_lock(${0x536b626b});
  DO $layout$ BEGIN
    IF ${lacks("skillbook_library")} THEN ${tables} ${commitFunction} END IF;
    BEGIN
      IF ${lacks("skillbook_index_rows")} THEN ${indexes} END IF;
    EXCEPTION WHEN insufficient_privilege OR read_only_sql_transaction THEN NULL;
    END;
  END $layout$;
`

/** False for a role that could not make the table of indexes, or was not granted one that another role made. */
export const mayUseIndexes = `(
  SELECT coalesce(bool_and(has_table_privilege(to_regclass('skillbook_index_rows'), privilege)), false)
    AND coalesce(has_function_privilege(to_regproc('skillbook_commit_indexed'), 'EXECUTE'), false)
    AND coalesce(has_function_privilege(to_regproc('skillbook_read'), 'EXECUTE'), false)
  FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege
)`
