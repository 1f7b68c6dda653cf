SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
CREATE FUNCTION public.tally_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN changed.status ELSE '' END, CASE by_component.given WHEN 1 THEN changed.component ELSE '' END, CASE by_signature.given WHEN 1 THEN changed.signature ELSE '' END, -count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM removed) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND (by_status.given = 0 OR changed.status != '') AND (by_component.given = 0 OR changed.component != '') AND (by_signature.given = 0 OR changed.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, changed.fingerprint, -count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM removed) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND changed.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 RETURN NULL; END $$;
CREATE FUNCTION public.tally_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN changed.status ELSE '' END, CASE by_component.given WHEN 1 THEN changed.component ELSE '' END, CASE by_signature.given WHEN 1 THEN changed.signature ELSE '' END, count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM added) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND (by_status.given = 0 OR changed.status != '') AND (by_component.given = 0 OR changed.component != '') AND (by_signature.given = 0 OR changed.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, changed.fingerprint, count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM added) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND changed.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 RETURN NULL; END $$;
CREATE FUNCTION public.tally_turn() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN PERFORM pg_advisory_xact_lock(7912); RETURN NULL; END $$;
CREATE FUNCTION public.tally_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN changed.status ELSE '' END, CASE by_component.given WHEN 1 THEN changed.component ELSE '' END, CASE by_signature.given WHEN 1 THEN changed.signature ELSE '' END, count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM added EXCEPT ALL SELECT state, private, status, component, signature, fingerprint FROM removed) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND (by_status.given = 0 OR changed.status != '') AND (by_component.given = 0 OR changed.component != '') AND (by_signature.given = 0 OR changed.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, changed.fingerprint, count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM added EXCEPT ALL SELECT state, private, status, component, signature, fingerprint FROM removed) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND changed.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN changed.status ELSE '' END, CASE by_component.given WHEN 1 THEN changed.component ELSE '' END, CASE by_signature.given WHEN 1 THEN changed.signature ELSE '' END, -count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM removed EXCEPT ALL SELECT state, private, status, component, signature, fingerprint FROM added) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND (by_status.given = 0 OR changed.status != '') AND (by_component.given = 0 OR changed.component != '') AND (by_signature.given = 0 OR changed.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, changed.fingerprint, -count(*)
            FROM (SELECT state, private, status, component, signature, fingerprint FROM removed EXCEPT ALL SELECT state, private, status, component, signature, fingerprint FROM added) AS changed, (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE changed.state = 'open' AND (audience.name = 'all' OR NOT changed.private) AND changed.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 RETURN NULL; END $$;
CREATE TEXT SEARCH DICTIONARY public.verdict_stems (
    TEMPLATE = pg_catalog.snowball,
    language = 'english' );
CREATE TEXT SEARCH CONFIGURATION public.verdict_words (
    PARSER = pg_catalog."default" );
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR asciiword WITH public.verdict_stems;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR word WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR numword WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR email WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR url WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR host WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR sfloat WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR version WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR hword_numpart WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR hword_part WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR hword_asciipart WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR numhword WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR asciihword WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR hword WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR url_path WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR file WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR "float" WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR "int" WITH simple;
ALTER TEXT SEARCH CONFIGURATION public.verdict_words
    ADD MAPPING FOR uint WITH simple;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.downloads (
    key text NOT NULL,
    size integer NOT NULL,
    stored_at timestamp with time zone NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.fingerprint_tallies (
    audience text NOT NULL,
    fingerprint text NOT NULL,
    issues integer NOT NULL
);
CREATE TABLE public.history (
    id integer NOT NULL,
    repository text NOT NULL,
    number integer NOT NULL,
    title text NOT NULL,
    state text NOT NULL,
    log bytea NOT NULL,
    backend text,
    fingerprint_version integer NOT NULL,
    terms text NOT NULL
);
CREATE SEQUENCE public.history_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.history_id_seq OWNED BY public.history.id;
CREATE TABLE public.history_repositories (
    repository text NOT NULL,
    private boolean NOT NULL
);
CREATE TABLE public.history_terms (
    term bigint NOT NULL,
    history_id integer NOT NULL
);
CREATE TABLE public.marks (
    name text NOT NULL,
    number double precision,
    text text
);
CREATE TABLE public.milestones (
    repository text NOT NULL,
    number integer NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    reached_at timestamp with time zone NOT NULL
);
CREATE TABLE public.queue_tallies (
    audience text NOT NULL,
    status text NOT NULL,
    component text NOT NULL,
    signature text NOT NULL,
    issues integer NOT NULL
);
CREATE TABLE public.results (
    key text NOT NULL,
    exit_code integer NOT NULL,
    seconds double precision NOT NULL,
    size integer NOT NULL,
    stored_at timestamp with time zone NOT NULL,
    log bytea NOT NULL
);
CREATE TABLE public.spending (
    task text NOT NULL,
    login text NOT NULL,
    repository text NOT NULL,
    spent_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sweep_checks (
    compiler text NOT NULL,
    repository text NOT NULL,
    number integer NOT NULL,
    before text NOT NULL,
    after text NOT NULL,
    compared_with text
);
CREATE TABLE public.sweeps (
    compiler text NOT NULL,
    state text NOT NULL,
    started_at timestamp with time zone NOT NULL
);
CREATE TABLE public.verdict_details (
    key text NOT NULL,
    size integer NOT NULL,
    stored_at timestamp with time zone NOT NULL,
    content bytea NOT NULL,
    input bytea
);
CREATE TABLE public.verdicts (
    repository text NOT NULL,
    number integer NOT NULL,
    title text NOT NULL,
    state text NOT NULL,
    closed_as_fixed_at timestamp with time zone,
    private boolean NOT NULL,
    posted boolean NOT NULL,
    status text NOT NULL,
    component text,
    signature text,
    fingerprint text,
    compiler text,
    has_reproducer boolean NOT NULL,
    opened_at timestamp with time zone,
    triaged_at timestamp with time zone NOT NULL,
    checked_at timestamp with time zone NOT NULL,
    previous_status text,
    changed_by text,
    memory json NOT NULL,
    words text DEFAULT ''::text NOT NULL,
    brief json,
    status_since timestamp with time zone,
    document tsvector GENERATED ALWAYS AS (to_tsvector('public.verdict_words'::regconfig, regexp_replace(((((title || ' '::text) || words) || ' '::text) || COALESCE(substr(fingerprint, 4), ''::text)), '[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u007f\u2000-\u206f]+'::text, ' '::text, 'g'::text))) STORED
);
CREATE TABLE public.withheld_writes (
    key text NOT NULL,
    size integer NOT NULL,
    stored_at timestamp with time zone NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.workers (
    id text NOT NULL,
    host text NOT NULL,
    started_at double precision NOT NULL,
    seen_at double precision NOT NULL
);
ALTER TABLE ONLY public.history ALTER COLUMN id SET DEFAULT nextval('public.history_id_seq'::regclass);
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.workflow_input VALUES ('bisect/acme/widget#6/a02a69eab06dc93f/0/turn', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"bisect","repository":"acme/widget","number":6,"cause":"0b835c6000b3419b 3.14.0","priority":3,"sender":"","comment_id":0,"line":"","compiler":"","delivery":"d8be2eb6-7f43-490d-b89b-753f32d47867","delay":0,"created_at":1798891077.975717,"misses":0,"is_resumed":false,"found":""},"serial":0,"strikes":0}]}', 1798891077980);
INSERT INTO dbos.workflow_input VALUES ('triage/acme/widget#7/6bd6b04ad07c42a3/0', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"triage","repository":"acme/widget","number":7,"cause":"c89fc8ab-6b45-4a0a-aeb0-d0b391abae05 opened","priority":1,"sender":"reporter","comment_id":0,"line":"","compiler":"","delivery":"c89fc8ab-6b45-4a0a-aeb0-d0b391abae05","delay":0,"created_at":1798891077.9762077,"misses":0,"is_resumed":false,"found":""},"serial":0,"strikes":0}]}', 1798891077981);
INSERT INTO dbos.workflow_input VALUES ('command/acme/widget#1/20f2d0040d501781/0', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"command","repository":"acme/widget","number":1,"cause":"1574748b-7497-40c5-aadb-5ae36f1ccf01","priority":1,"sender":"reporter","comment_id":23,"line":"/retest","compiler":"","delivery":"1574748b-7497-40c5-aadb-5ae36f1ccf01","delay":0,"created_at":1798891077.9762366,"misses":0,"is_resumed":false,"found":""},"serial":0,"strikes":0}]}', 1798891077982);
INSERT INTO dbos.workflow_status VALUES ('bisect/acme/widget#6/a02a69eab06dc93f/0/turn', 'ENQUEUED', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798891077979, 1798891077979, '1', NULL, NULL, NULL, 0, 'background', NULL, NULL, NULL, NULL, NULL, 3, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', '6bb39f82-4006-4df4-a357-e88b32b44d86', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('triage/acme/widget#7/6bd6b04ad07c42a3/0', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798891077981, 1798891077981, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, 'acme/widget#7', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', '243595af-df77-4a08-a651-3071172fd626', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('command/acme/widget#1/20f2d0040d501781/0', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798891077982, 1798891077982, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, 'acme/widget#1', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', 'c477503c-8681-4068-9ce9-30f110e7dba4', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0004');
INSERT INTO public.fingerprint_tallies VALUES ('all', 'v2 error: failed to legalize ''stablehlo.triangular_solve''', 2);
INSERT INTO public.fingerprint_tallies VALUES ('public', 'v2 error: failed to legalize ''stablehlo.triangular_solve''', 2);
INSERT INTO public.fingerprint_tallies VALUES ('all', 'v2 error: failed to legalize ''arith.sitofp''', 6);
INSERT INTO public.fingerprint_tallies VALUES ('public', 'v2 error: failed to legalize ''arith.sitofp''', 6);
INSERT INTO public.history VALUES (1, 'acme/widget', 1, 'A triangular solve does not compile', 'open', '\x789cdd524d6b1b410cbde75788149318bc71b073288b6b304d427d494c9c731675ad7544b5a345a38ddd96fef78eb7b00da621f7ea22e6497a4f1f53eb86e4a216b67c9a7fcc81ccd472a8908536e00a425b14fe41a00d193a6b80b3e8f855e859f4c28d316c5b412ba2ca0b9d813fa3c30e23d0be112ed9e53bd468df121b4b4796c3600a9fe0f46d96d3f301daf6720483c910663f852a2f226f2855b9b53402d11d59ff72c3101b8d5460c23ef4bcb33e0077f7c5e3c3e26ebdba5fdfcc47d006f662c3b8d580926a2a9448bfe690c3b953886ab3abfdd5be9a4e526e0f4c3a6008d9fc183b01185cbe3f529ac7775cd210de1de99f0d8e924e674f27f5d1d9823ae51089a06ccd28f8df73fd87eb1e8f213b58f2cb07b86eeb061695a7163f6b7821f375d7d217d1475d1ad13234ad5f330a951ee1b6fbda39708a647df3996bd6217c4886f1b81348fe6db145ebda51ff518d69d72b6e4838d00ae39110b60781437656f6e9af647e0351e2303b', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''stablehlo.triangular_solve''
fingerprint:v2 error: failed to legalize ''stablehlo.triangular_solve''
operation:stablehlo.triangular_solve
pass:ConvertStableHloToIreeInputDialects
source:stablehlo.triangular_solve
type:f32
word:solve
word:triangular');
INSERT INTO public.history VALUES (2, 'acme/widget', 2, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (3, 'acme/widget', 3, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (4, 'acme/widget', 4, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (5, 'acme/widget', 5, 'A triangular solve does not compile', 'open', '\x789c1dcc410e82400c05d0abfc1d3b366ccc5cc614a8d0f087924e55f0f41adf015ef559d9575a94a1dc0a34c2a3e021469d910eea22b48fc20f0d49f31d5d4b19a92bbdcf30d9972725eecdf9d20eb94ae22d0d7a1eb4c99217aac4f6db8cffec0b7e9e2ac3', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''stablehlo.triangular_solve''
fingerprint:v2 error: failed to legalize ''stablehlo.triangular_solve''
operation:stablehlo.triangular_solve
word:solve
word:triangular');
INSERT INTO public.history VALUES (6, 'acme/widget', 8, 'A computed size does not compile', 'closed', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (7, 'acme/widget', 9, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (13, 'acme/widget', 6, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 2, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (8, 'acme/widget', 10, 'A conversion does not compile', 'open', '\x789cdd576d6fdb3610fe9e5fc1ba306a03916bbdc47104db58b1adc0be0d6bb12f432b50d2c9214251024939768dfcf71d29c996dd380ad0011be6203245de3d7cee8d3ce7450a7c927326432f9c8704a42c644832ca38a4441784c39a72f60d485182a49a1582bca392e9fb8962bac8ca7744df534d1ea922b02d394b98e63b9253f980fa8c5bf5900c7d972cc9a0ab38180dfde9988464c47c6f4c9c15c9dcd91521c3294a7605c9708b521a842ae462be45e99521769840b515ead9cfd7abfc68908b7f44141a4292506eecc964915f65954826e6417ed245744f79361a6ecf36b07c4e7620fbab1370ebad1a5c0190a49212843e7ae95fb2b91bc4a4101b90ca840c7537f904e52a0e4d70ff4faebe1ac415e39a89c6c4c1684c467b647a691e57d01f8699995aeccdc840457a57023a65c4668125f606c5e22acb405e13b5cb234173b33e8822260122a52513eb089d47a36a160c6aa10d532c669ce99d112d25db500d83a755bbf7934d018b3f1ad76c0e9ebac0e74da5193f3079ee8d33a517dd85d53541ffbef6d1b039b5b2095a943255529ddc47d30838e4e8fd47a6209a47a86842d6b1ed6b1c4f47432ad7d3f08ca699749f9bf4c2174c30027e58d334e3a033bee98c679df16d673cef8cef3a6377da7d71edcb386c92db164653b958454a53a1ebc06c28af8c6b3c8c2013296cd1f23696f6bd4570fb10823e04af0fc1ed43f0fb10e67d08411fc2b40fe1c6201ca23b590302d8a0a3e7035b072fa4af01aacbb0b3d022cf5e40f67e08f9f6805ccfe3e9f80dcf8ee14d07b55ef9dedef905dd59bfee20c926b144d960fc179691fbc55e1407a6cd51615646c3bbc6ede39090f7ef311d4b09a90a6df95d9ba77748c46e2ee72543fc3bf4906fa26894588287539bd1b3a08ea3c5eeba89b91d92980a696499ba534bd5b35bfa5f10d29eca22fd046b734c7c42e395bd6424dd2db0c442e25e1364385d351bb967b679b5418699b5c63dd8d1a9a8bce2ad1daeb1a3c07b2ee3c5e3474ed766bbb7b5583bbd108580d525cb4eaad63b0f1f2f686a428f5bdd9aeddc7acff0fc48eee29ec0fbc748f8cff403aef74c3f508b07cf1a3cfd270d3ecd545d4893aaae8fdbccf07f6e6c0dea3d1109b99d5f3d97ac6ee269acb8395a41d3b4b5c27b9515eaf15546b475e3def4148e7f21b9eaeb5782aea430e7dbd9ed7c7e5f9fbee3db1ebb045d941c36c09f4e657fb0c742b68ef9e0f76f7f905faabc241f320d92fc7c68ee7ea74a918fb6a7c30ac6aec4d9e4ceb1f7db67bee7c0d6e0e3db524b3cb7b359703e65dde5c44cabe52cc0de4ab31c6bd7c90ae9e0b19f3c38e61c5b66942b20a820cca9e15442556559480da98311a3a86cc09ed0c996357e5f6a4e8fbf30100c11a950bcfe7951644415954c007f504052691a63cf6a3c84673be8ee2492233172039192b7d8a84c8e6b935a7a816dde668b6d99fd76e29d8604f938598c737be3ac09089cc1260ec3af0a8e4e3389689bbba4ac26462d6a45a25664815748f500520037793b30e5863dd07fbca5be984b9f1befc367ebb45f0f5efc132dc12b5f7d9f62b8b1d3060d9cdad9ced1fdcea6d1dcd74b4be3c726828e84355ec972b7acc483281ec549baf493fcc0f991612f35745d8757cbe7450e7f0372b29310', 'vmvx', 2, 'backend:vmvx
error:failed to legalize ''arith.sitofp''
fingerprint:v2 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f16
type:i32
word:conversion');
INSERT INTO public.history_repositories VALUES ('acme/widget', false);
INSERT INTO public.history_terms VALUES (1533464985639825061, 1);
INSERT INTO public.history_terms VALUES (-5684784698626038744, 1);
INSERT INTO public.history_terms VALUES (-5322745460913356664, 1);
INSERT INTO public.history_terms VALUES (7969151596391229478, 1);
INSERT INTO public.history_terms VALUES (-2441442543105873110, 1);
INSERT INTO public.history_terms VALUES (8842050837950071921, 1);
INSERT INTO public.history_terms VALUES (64782940706105716, 1);
INSERT INTO public.history_terms VALUES (3507928211007094649, 1);
INSERT INTO public.history_terms VALUES (8848850172812947417, 1);
INSERT INTO public.history_terms VALUES (2500300848669143012, 2);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 2);
INSERT INTO public.history_terms VALUES (7969151596391229478, 2);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 2);
INSERT INTO public.history_terms VALUES (7542760974158009741, 2);
INSERT INTO public.history_terms VALUES (3291569255154861854, 2);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 2);
INSERT INTO public.history_terms VALUES (7765305297184629399, 2);
INSERT INTO public.history_terms VALUES (8848850172812947417, 2);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 2);
INSERT INTO public.history_terms VALUES (2500300848669143012, 3);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 3);
INSERT INTO public.history_terms VALUES (7969151596391229478, 3);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 3);
INSERT INTO public.history_terms VALUES (7542760974158009741, 3);
INSERT INTO public.history_terms VALUES (3291569255154861854, 3);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 3);
INSERT INTO public.history_terms VALUES (7765305297184629399, 3);
INSERT INTO public.history_terms VALUES (8848850172812947417, 3);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 3);
INSERT INTO public.history_terms VALUES (2500300848669143012, 4);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 4);
INSERT INTO public.history_terms VALUES (7969151596391229478, 4);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 4);
INSERT INTO public.history_terms VALUES (7542760974158009741, 4);
INSERT INTO public.history_terms VALUES (3291569255154861854, 4);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 4);
INSERT INTO public.history_terms VALUES (7765305297184629399, 4);
INSERT INTO public.history_terms VALUES (8848850172812947417, 4);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 4);
INSERT INTO public.history_terms VALUES (1533464985639825061, 5);
INSERT INTO public.history_terms VALUES (-5322745460913356664, 5);
INSERT INTO public.history_terms VALUES (64782940706105716, 5);
INSERT INTO public.history_terms VALUES (8842050837950071921, 5);
INSERT INTO public.history_terms VALUES (3507928211007094649, 5);
INSERT INTO public.history_terms VALUES (8848850172812947417, 5);
INSERT INTO public.history_terms VALUES (2500300848669143012, 6);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 6);
INSERT INTO public.history_terms VALUES (7969151596391229478, 6);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 6);
INSERT INTO public.history_terms VALUES (7542760974158009741, 6);
INSERT INTO public.history_terms VALUES (3291569255154861854, 6);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 6);
INSERT INTO public.history_terms VALUES (7765305297184629399, 6);
INSERT INTO public.history_terms VALUES (8848850172812947417, 6);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 6);
INSERT INTO public.history_terms VALUES (2500300848669143012, 7);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 7);
INSERT INTO public.history_terms VALUES (7969151596391229478, 7);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 7);
INSERT INTO public.history_terms VALUES (7542760974158009741, 7);
INSERT INTO public.history_terms VALUES (3291569255154861854, 7);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 7);
INSERT INTO public.history_terms VALUES (7765305297184629399, 7);
INSERT INTO public.history_terms VALUES (8848850172812947417, 7);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 7);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 8);
INSERT INTO public.history_terms VALUES (-8607670821566301148, 8);
INSERT INTO public.history_terms VALUES (5629477047118724673, 8);
INSERT INTO public.history_terms VALUES (-2017491720259240222, 8);
INSERT INTO public.history_terms VALUES (2500300848669143012, 8);
INSERT INTO public.history_terms VALUES (-8850488564843770619, 8);
INSERT INTO public.history_terms VALUES (7542760974158009741, 8);
INSERT INTO public.history_terms VALUES (7765305297184629399, 8);
INSERT INTO public.history_terms VALUES (3291569255154861854, 8);
INSERT INTO public.history_terms VALUES (2500300848669143012, 13);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 13);
INSERT INTO public.history_terms VALUES (7969151596391229478, 13);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 13);
INSERT INTO public.history_terms VALUES (7542760974158009741, 13);
INSERT INTO public.history_terms VALUES (3291569255154861854, 13);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 13);
INSERT INTO public.history_terms VALUES (7765305297184629399, 13);
INSERT INTO public.history_terms VALUES (8848850172812947417, 13);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 13);
INSERT INTO public.marks VALUES ('owners of iree-org/iree at http://127.0.0.1:34083, asked', NULL, '1798891074');
INSERT INTO public.marks VALUES ('fingerprints of verdicts', NULL, 'v2 ');
INSERT INTO public.milestones VALUES ('acme/widget', 9, 'dispute', '1798891075', '2027-01-02 11:57:55+00');
INSERT INTO public.milestones VALUES ('acme/widget', 10, 'correction', '3ced11f126cc4068', '2027-01-02 11:57:55+00');
INSERT INTO public.milestones VALUES ('acme/widget', 10, 'correction', '6b20304556b987ba', '2027-01-02 11:57:55+00');
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', 'vm', '', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', '', '', 8);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', '', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', '', 'sitofp', 6);
INSERT INTO public.queue_tallies VALUES ('public', '', '', 'sitofp', 6);
INSERT INTO public.queue_tallies VALUES ('all', '', 'vm', '', 6);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'vm', 'sitofp', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'vm', '', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'vm', 'sitofp', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'vm', '', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', '', 'sitofp', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', '', 'sitofp', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('public', '', 'stablehlo', '', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', '', 'stablehlo', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', '', 'stablehlo', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', '', 'stablehlo', '', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', '', '', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', '', '', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'vm', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', '', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'vm', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'vm', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', '', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'vm', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'not-reproduced', '', '', 0);
INSERT INTO public.queue_tallies VALUES ('public', 'not-reproduced', '', 'sitofp', 0);
INSERT INTO public.queue_tallies VALUES ('all', 'not-reproduced', '', 'sitofp', 0);
INSERT INTO public.queue_tallies VALUES ('public', 'not-reproduced', '', '', 0);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', 'vm', 'sitofp', 6);
INSERT INTO public.queue_tallies VALUES ('public', '', '', '', 8);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', 'vm', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', 'vm', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', '', 'vm', '', 6);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', '', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', 'vm', '', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('public', '', 'vm', 'sitofp', 6);
INSERT INTO public.results VALUES ('0b9a6c5b314bd299d6903f738ec676545beb0f0c5083d42bc074e8aa6013c1c6', 1, 0.04727437899987308, 432, '2027-01-02 11:57:54.835737+00', '\x789cdd524d6b1b410cbde75788149318bc71b073288b6b304d427d494c9c731675ad7544b5a345a38ddd96fef78eb7b00da621f7ea22e6497a4f1f53eb86e4a216b67c9a7fcc81ccd472a8908536e00a425b14fe41a00d193a6b80b3e8f855e859f4c28d316c5b412ba2ca0b9d813fa3c30e23d0be112ed9e53bd468df121b4b4796c3600a9fe0f46d96d3f301daf6720483c910663f852a2f226f2855b9b53402d11d59ff72c3101b8d5460c23ef4bcb33e0077f7c5e3c3e26ebdba5fdfcc47d006f662c3b8d580926a2a9448bfe690c3b953886ab3abfdd5be9a4e526e0f4c3a6008d9fc183b01185cbe3f529ac7775cd210de1de99f0d8e924e674f27f5d1d9823ae51089a06ccd28f8df73fd87eb1e8f213b58f2cb07b86eeb061695a7163f6b7821f375d7d217d1475d1ad13234ad5f330a951ee1b6fbda39708a647df3996bd6217c4886f1b81348fe6db145ebda51ff518d69d72b6e4838d00ae39110b60781437656f6e9af657e0382273045');
INSERT INTO public.results VALUES ('822e8cfbf0f04491910d7662220afd1dc857b03d49776e22e5fb0384728be5a6', 0, 0.11728419799987932, 72, '2027-01-02 11:57:55.022038+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('f43f30cf8071061b99b448264a4d2f0bbd9c9ec69f6477ca1173e3a4d536dfd4', 1, 0.1484853040001326, 2659, '2027-01-02 11:57:55.053905+00', '\x789ced5c6b6feb3612fd9e5fc13a089a2c62c7966c275748b32dba2db6c02eb0e805f6cbdd54a525ca2122892a25397183fcf71d927a3f6cd94e6cdfecde876cf33d67ce0c8763261eb3893bf05cca8da9311a198870ceb8811c4c5d62a3882197ccb14bff24880584e388321f7d8b398d1e06218d98137c8ba2071ca1271c22f21cb8d4a291bb441ee68fd09fbab2fb0942679c60177d878a5dd199c5623f4206a2d3b198cbd135689afef9edc4cb573782bfc867113190855db1368733efc4897d6b201ee8fb00db36f5e7e767117b247e68a0089e8cdffef51986bdbb841588d51b62920bd4bf2b57a39793d2740a0c355f4808b262ce092c3503c140679a0ef2f48a02f5cecf3418dc40e720909c4449b4abf043f89b6ac662fe82f050e8013a2dbc01b48b5d9268acd66ba50827bd594cdd88fac920bdf30b74fe02ab682b879a38a2ee60eeb2197645f1ed4bb8f44c1f7b4480619a3659508b98c3de2512150b1ad2197569b414d501a70b1c11a88b9681e8f0cd037607aacbeb9dc04d82767e51988afa34a292815ccd27b42d966f2663a47d6080648d00b8a6e5ba01c4c208fb91eabec06e2cba8d6e04f4ba569897661a28e9b6b9bf83ddb0b8683acafa8ed7f51d8aa97d9b3c17fb8bcfd91093b5cb5f3bc4540c2121f46357ea2a6d57403d6b7d2d5ae7e5e140b2b3d8ab387acf7206332ee83ebe44c9637af1e5b7d96c742fe92fda5ea2e4a5305f51bfa2358c7063a4edceb44ff97b1dc85bec682074758534147062837143e7e1a5788e5311f45126b0e50503f2072c4f1faa9589351506ab2f29d79e5e648e175021e48d18e55ac02f66a71670181a69ca7695028a1257472c7009fbb618511f0909135701efe9a8dc47e00b7ab74d09b2ae4b683529efe41e96216dd8b73f93b90726fd198c2394ee85e3e52db0d8403026883ebc4b1637aae0ae2934853412ca7cade32a0fe62492105c6452b671489f185ab9f7e08f98f0a59000bce18b806dcef8b2d286dae00f6ce2e0d88dcc92755da247225bbb0c7cfe5f7aaf15352aa112fc9a919b9c0aa43505a0ae08b30180a30cc04c4739887a05c4cc79e8d3cd8020cfc48a233c73c9c061dcc3d15a40883723b64dec3e719dfef3cdd49c8e3ba3a380999e8e2426e3fb46828ca1c9b5217ad6ed4ef150cfa4bda91bcc27e915aa0633ec6a309f0a1b2b71892518a85f8b3127c9c0a94e6a83145de07858303cdbce56a67f122b63b08d3a2e7bfad9c573a1fc53d5302dbef5994feedad65a9a6654b76fb158fda6d5becfc65a838863e915c6b9cb125d57baad062b1ceb75a1a5ff9abca5d01991c6605400b478685b6c00931647543163c5d5a924def55b38c06965de493aafdc3f60bf8d62d8021f88f568b2c724acbb7df14818e2b98c74fefec33f909208fd9e473dbf8b780b39b075da887114fb78016199b06c039d16dc418439f8d5dbff689a746df07a89be9c567c41a191bbf0fa5610cb76f068307f59f5026d6071f05e7e844fa64340142ed1498b6d1c61d3c54b1647aa94f43d83f403ed7a680074ba26de8ef2b79a311dc3bf3e4d5e46b065c3ffbe733394af3e7c9c8ae650f9190ae4243e84980b622e80d98c9ba1384040d032551e00e23f299b19711ab844ad42c9d18ffd479f3df9d92bc1332ae48416af77f777bd44a149107f5ef56c9228d7f7d5585214d63dd944126a5ad2bd0a6d81028c13194108c5ab4258e7f7b9aed5425aa89d8ec609a0ef17c3a8a4c16bada407b13cf502c693480f1032711471a1ba2f2f509906d96ab6de2be8bb500a3b4c4c4cec3822605e566bb1057b79582d9dc58e036175a594394e089b7ea5d425fe3c7aa8963ac28ff45eef2f512d2cff069a71e2dc1610825398d43e680f9c02d4ab05a4a54995f26cc5de0e1c6deed481229d58d98aac198893a0e9110fb6d495c78efc84b003fa70f8049305766ca600b53c094e8b1acc58f8969ae2d474025861441da0ce1658425b3d925369a9bd9abd01de6ca0f41d3920ba11af41fa3e80872ce675eb5a6d139be924d14451314db6b095a61290df5d4fcd9e23d91f5b385c57aa079af362cf6cf62ddd35b816ff0cb922d0ddac2681a70eba1a6680c390ec0371c54bb319f8a472479666286d41c1048d309e8501f6bbc3f1e2b390da84406f2b0a5f772664572155442be46c9124416def82ec5fcf09c725e1dbc060d87e7f8acbb36ecdf1ab48b1198fa472733c32afbb06941586af22c40379da9544482a9bbd2a1c36c591492251abf32d2672e88d95e1030e84bc50b48053238663fd162ea56338028892a75637236b0716271bc5246feb6ae41a3a6e8087c03c45b0145ad4a06fe7b7c2785fbb5b09d38d24dc788f528225667558f26c2ee80a27ade42a51ede3495732960f271ec7fee351f93399bfdb50d44244d11e5e29796deaed5fdc47523b2b26d9c4b0a3a76d3c40d4b4bdceb5461c5b7b881fb6c91625599d0a17ec6ac99cb338a8164a0e57cad477893b67899ab6b2bafbb71eb0ef13b7c1ff2735070b1c92f9ebe8b8f5a371034bbbe6da72000afbfd76488501007340a03acb9a7cd9958ada2e91a0a709b66e2a4eee5db4667314b7366a066731cf932b555f17d27a8bd5563c03ef2df64a0b07d892f51b186031526ca34fb2be2cde4ad339e9fd94efd044ddb1685047a9efc616b935b14ad376e15759c656c75e91071422afacec5fa2ca1118cfba99515595b9abed2af28ccca96fda6416cf4db5317c186d12787b50c11a8ff76104274dd3c3616dbb4db222ed0d3aef24555ad437942ef0c9af34c52433ccc18d6d70ea7a1f00774f29ad18cf0c5d56eb17c02a09f75b8acdce99bb463bed986ce9ae3087ba6e8ace71707d8b24d83e94bc8b5f4d14d441815dd516073668e51815d76813ebade690cadfc537aed06987ef5b3a68da62c1f248f4dc72a661b573618039f66a4a24d9c08d0ce0c45aac6408695d58a16b63af96d4b9a86a760072c0e65eb26a75babdeb1178b5876f39daade4dd5a0f537c7467a02b2eadd1c5c143dcfcc2543db31ef1a51930ead714f6c4f8a38ce5cce7f6aada812aaffab353c624bdb95dcd2b351ed3ba269f3a322587a5852c797810c5814b6e3bb92f78748e9a6d1a427c636df015ea3112245ce57e6aad563468f61c5f0b6f3ac599ef4ca48110988babb27b4b9a764d98d49323c5fb2455f9924ba0f9b59823c942a5f7d21b7391dd7347cd29db62860ef6995654e44df901343916545627d99e308d4c87f8f57e219dfbd86dae0b18ab854cfbbb21584eb3976f5a8ad5567d425a58df4136f8f235576f9c52ff38bffcd84ea39d7350db82df7a89a9c98396c0b6c9c783fbad4ff71d13346f71f9793795d783f675d7394a5c10a99d8fc483e3c90fed830c9b658eba7242e58dfecf8aaf95155ba59a36e087c8367d4076881f1df9dfe146f223343be79c4bcce0641fd782bf22bfd1c4a96367c60aaf5124cd66cc78e2f4636d29e59cc4c6499737d154d7afaf4b9a50099d2ebaf832180cee4faeae505ffc81d75f7e457f8bbd00fde040108ce4ef14312827c4848504400df8f8cbaf3ffd6418fffea761fc98fd5e927fe130443fab5f20732edaf7c54faf66d517e8ea4ace00af27ff05f0cb55fd');
INSERT INTO public.results VALUES ('7747f99b0ceb4e42b41557d902acdedb33eb3af1836da64804ddc0284e035137', 0, 0.2542581860000155, 1089, '2027-01-02 11:57:55.577291+00', '\x789ca5564b6f1b3710beeb570c54184890dd6d243b8e21244681b487003d04858bde1253dc592d6b2eb920b97ab47fbe1f975c3dec2097ca80389c19ce7cf3943b5bb3ae3aaddc6ab9ba5bd14e38a3cc0644ab3493742c02eef4e9cb9f1484db7058d1ec576ec4a0477eb0991d2f82366cd82939aa37d6516839cb4938d9aac0320c8e69a7b426c71e564819ea2d747b7678d20923b9a22f9a8567f23d4bd51c60395b898685a97f86fe05af01ce68d873a8e873430a763d4c073635d7279897188ba38379e6ce49f81135a4d56cf6d0c28a1486d64cb5351cc1869d459a0e7e355b54f4970a2d49db01765d6a058d468b0d64844f592ac75c6abded643f94094109f26355553fd62873407e545d2647d139a07dfe2399ffa915bae23dcb2188b5e62abdfe4078410545377390f391fc76b437f2ee67b3cfc91858816c031a9176ecbdd8701125c87ea358d71e958b6a0d3b9732890cfd3de0d523ec3ec66a8cd4d1c323f2f6db5e74bd66e461441ab1e4048ff7f879f84e3d1290efb64c450f108cba22008744e3a6366ac5965f745041eb21e4361b0c59039c875cd409516b7d780e277a8ffc51f5c72e6d1f5427f4b9d7e8e7dcc2098474c2b7516c217751e6c9d8407ee87bebd228e1a1171d9ff7b33f833b3710ce5fe62fb5704a60841cfb1ea504047da0c10338dceeef6e5338424aee63345ba1074ec53d7a167164e8931680939b9a6253fbeae8f67795fae5680796c7705688475a23d06ed6f1b2405e8c3b1814c21ac35a172482ed30714a6fd975d604d01a8c8dd575ba4e54d9ebc1a3091d27be61743a77c9b27a5fd00e4ddbb143953d201ed64ed5b16b93b814db7d416a7bc18ecc5215a89cdf8d60262680ae9d1575e2faa783164f7c24a2c6bbc532de61530a2f05f6e5a821ad45e5332d8cb126d14a8e0aa5d48a237867e513874b9967871c2042b5994c78d1f72d968113bdaa11bcd0f524022bd84c771c78a2857376f78c2cf1540f4664958d133227b11726b65ee2a3276b29322a63d10b0984c2900b7433f23b3e3675ce61a4318a13ba8b6b5917c42807204f7289f5ed76981a3719ab95008ea3c293d1f10b357dba8b9dd16a6b6e6f26aa6c906dcc173b6ba246e93d5f9fd4f2352b4cc2ae6e44b7788b7a626fb01e5b711d90e7453e63a9eb7cafcfeed7f984fb7f4c928fe7329fd7f99ce4eff2798b38ef6ecb9b4dd9dd9cc833eefb1389203128650c319de5767922af4fe4cd71e0cf56f69b4c2e8ab8bc5fae80b8319e6d92717cd168bd48cb0b23fbea4dd9638fab3dd7af4f0be67f6d0540b97a4b1fa18f9fa7caab609b9eaef6b422fcf07aeb3edcedd5f5f27efcfd9d18cde2f67e0ae1ebac3bfd03b2c05f5c8abcc240690d348db3ddac198cace217fd12ec376c82e6d5d5fe9983d754de5f7aa07f675f67ff01247ff8c7');
INSERT INTO public.results VALUES ('afaa2416d4e921d705cde2c557105391e2a3adb2e922b167bda72fcd2f18a31d', 1, 0.12796511800002008, 1254, '2027-01-02 11:57:56.121971+00', '\x789cdd576d6fdb3610fe9e5fc1ba306a03916bbdc47104db58b1adc0be0d6bb12f432b50d2c9214251024939768dfcf71d29c996dd380ad0011be6203245de3d7cee8d3ce7450a7c927326432f9c8704a42c644832ca38a4441784c39a72f60d485182a49a1582bca392e9fb8962bac8ca7744df534d1ea922b02d394b98e63b9253f980fa8c5bf5900c7d972cc9a0ab38180dfde9988464c47c6f4c9c15c9dcd91521c3294a7605c9708b521a842ae462be45e99521769840b515ead9cfd7abfc68908b7f44141a4292506eecc964915f65954826e6417ed245744f79361a6ecf36b07c4e7620fbab1370ebad1a5c0190a49212843e7ae95fb2b91bc4a4101b90ca840c7537f904e52a0e4d70ff4faebe1ac415e39a89c6c4c1684c467b647a691e57d01f8699995aeccdc840457a57023a65c4668125f606c5e22acb405e13b5cb234173b33e8822260122a52513eb089d47a36a160c6aa10d532c669ce99d112d25db500d83a755bbf7934d018b3f1ad76c0e9ebac0e74da5193f3079ee8d33a517dd85d53541ffbef6d1b039b5b2095a943255529ddc47d30838e4e8fd47a6209a47a86842d6b1ed6b1c4f47432ad7d3f08ca699749f9bf4c2174c30027e58d334e3a033bee98c679df16d673cef8cef3a6377da7d71edcb386c92db164653b958454a53a1ebc06c28af8c6b3c8c2013296cd1f23696f6bd4570fb10823e04af0fc1ed43f0fb10e67d08411fc2b40fe1c6201ca23b590302d8a0a3e7035b072fa4af01aacbb0b3d022cf5e40f67e08f9f6805ccfe3e9f80dcf8ee14d07b55ef9dedef905dd59bfee20c926b144d960fc179691fbc55e1407a6cd51615646c3bbc6ede39090f7ef311d4b09a90a6df95d9ba77748c46e2ee72543fc3bf4906fa26894588287539bd1b3a08ea3c5eeba89b91d92980a696499ba534bd5b35bfa5f10d29eca22fd046b734c7c42e395bd6424dd2db0c442e25e1364385d351bb967b679b5418699b5c63dd8d1a9a8bce2ad1daeb1a3c07b2ee3c5e3474ed766bbb7b5583bbd108580d525cb4eaad63b0f1f2f686a428f5bdd9aeddc7acff0fc48eee29ec0fbc748f8cff403aef74c3f508b07cf1a3cfd270d3ecd545d4893aaae8fdbccf07f6e6c0dea3d1109b99d5f3d97ac6ee269acb8395a41d3b4b5c27b9515eaf15546b475e3def4148e7f21b9eaeb5782aea430e7dbd9ed7c7e5f9fbee3db1ebb045d941c36c09f4e657fb0c742b68ef9e0f76f7f905faabc241f320d92fc7c68ee7ea74a918fb6a7c30ac6aec4d9e4ceb1f7db67bee7c0d6e0e3db524b3cb7b359703e65dde5c44cabe52cc0de4ab31c6bd7c90ae9e0b19f3c38e61c5b66942b20a820cca9e15442556559480da98311a3a86cc09ed0c996357e5f6a4e8fbf30100c11a950bcfe7951644415954c007f504052691a63cf6a3c84673be8ee2492233172039192b7d8a84c8e6b935a7a816dde668b6d99fd76e29d8604f938598c737be3ac09089cc1260ec3af0a8e4e3389689bbba4ac26462d6a45a25664815748f500520037793b30e5863dd07fbca5be984b9f1befc367ebb45f0f5efc132dc12b5f7d9f62b8b1d3060d9cdad9ced1fdcea6d1dcd74b4be3c726828e84355ec972b7acc483281ec549baf493fcc0f991612f35745d8757cbe7650e7f0305db931a');
INSERT INTO public.results VALUES ('8176252831cf2a293e4a2afe175f24e22952a8f0ee65ee7096a5f09845bcff39', 1, 0.12058506099992883, 1249, '2027-01-02 11:57:56.295262+00', '\x789cdd576d6fdb3610fe9e5fc1ba306a03916bbdc47105c758b1adc0be0d6bb12f432bd0d2c9214291024939768dfcf71d29c996dd381ad0021be6203245de3d7cee8d3c1732033e2938537110cf63024a4915939c320e193192705853cebe029125286a9814e40d55ccdc4f3433322fdf10734f0d79a49ac0b6e42c6586ef4841d503ea33eed463320c7d7247065dc5c168184ec7242623160663e22d49eecfae08194e51b22b48865b943220b4548bf916a59796d86102d596a8e73e5fae8aa3413efe11210dc424a5dcda932b595ce5954827f6417e3232b9a73c1f0db7671b383e273b90fdd509b8f3560dae01485a2905c21cbdf42fd9dc0d622ac50694b62143dd4d3141b98a4313dcff93abaf06ab8a71c34463e2603426a33d32bd348f2be80fcbcc4e2df67664a112b32b019d3262b3c8117b8562ab2acf415d13bd2b12410bbb3e4812a600126d1413eb049d47936a160d6aa10dd36cc538333b2b5a2ab6a106064fcb76ef2797020e7f34aed91c3c7581cfabca307e60f2dc1b67da2cba0bcb6b82fefda78f86cda9954dd0928ce9929af43e9926c0a140ef3f320dc93c41451bb28e6d5f56abe96848d57a1a9fd1b493fe739341fc820956208c6b9a761c75c6379df1ac33beed8ce79df1bbced89f765f7cf7328e9be47685d1542e56913654983a301bca2beb9a0023c844065bb4bc8da57b6f11fc3e84a80f21e843f0fb10c23e84791f42d48730ed43b8b10887e84ed680002ee8e8f9c8d5c10be96b81ea32ec2cb4c8b3179083ef42be3d20d7f3783a7ec5b36378d341ad57beb5777e4177d6af3b48f3c94aa16c34fe0bcbc8ffec2e8a03d3e6a8b02ba3e1bbc6ede39890b76f311d4b05998e5df95ddb677048c46e2e172543fc77e8a1d046d12ab1140fa736a367511d4787dd7513f33b243115b2c431f5a78e6ae0b60c3f23a43b9545f611d6f698f888c66b77c928ba5b6089c5c4bf26c870ba6c36f2cf6c0b6a832c33678d7fb0a3535145c55b3b7c6b87c47b2ee7f2f103a76bbbddeb5aac9d5e08296079c9b293aa0dcec3c725cd6ce871ab5bbb9d5fef199f1fc95ddc13f8f01889f0997ec00f9ee9076af1e85983a73fd2e0d34c3552d954f543dc6686ff736b6b54ef8948c8edfceab96475134f6bc5cdd10a9a65ad15c10fb5a22d1cffa6a772c20bd955dfbf0a4ca5843de0ceaee7f30bfbf41ddff6d826185972d8007f3a95fdce260bd97af683dfbffd417ea98a92bccf0d28f2f3a1bbfb9d6a4d3eb8a60e4b18db126f5378c7e66f9f8781075b8b8f6f7746e1c19dcfa2f329e72e6fc58cbe9b45d85c195660f17ab9541e9efbe983670fb2bb9c720d0415843d36bc4ae8aa2ca532907918328aca16ec099dec58e3f7a5eef4f81303c110910acdebdf1732275a562a05fc45016965e80a9b56eb213cdcc17427911c5921371019798d9dcae4b836a9a517d8e76db6d897b96f6fb53390221f2f5fe1dcde3a6b020267b08bc3f06bc9d16936135d779796d5c4aa25ad48d28a2cf00ea91e4009e03671073653b109fa8ff7d41773e953e37df8e49cf6ebc18b7fa22578e7eb6f530c37f6daa081573bdb3bbadfdb349afb7ae9cefab189a0a7608d77b2dadd55e241c84771922efd24df737e64d84b0d5dd7e1d5f27999c3dfadbd9372');
INSERT INTO public.results VALUES ('f8cc0a9e2ae54d59c381f85ab045ca105eb4471d8ec635ffe2933d5dc5904562', 1, 0.04492905099982636, 421, '2027-01-02 11:57:56.505064+00', '\x789cdd534d4b03410cbdfb2b825254e8dada7a90a5168a1fd88b96d6b34bdccdd6c17466c964daaaf8df9daeb08a52f0aab9847949de4b66324245c8a9385ab091b49f9ea640224e5228d13015a00e98e6c8e685c05524a8c659d8f78a0f4c8fec8e540cda796094cc3b5ed23ee8232aacd003ad2b36b9517e8605ca5364335c93a5d0eac319ec6e67d93d68a1ccbb6d68f50e61f0ca546ae64d41b14a25501bd8ad489a930a5a5f394f19466cafe11d3401b8b9cdeea6a39bd9e47676396c43b046b3c2e0dc59e45853227b7a1b420a074ad63b199cac4fd665bf17731ba0570387900cbf633b00ade3df8ed4fd2b23d576bf233f76c43aa5143c11e44184ac7eeec63f7cdb4e07928d453f9ec2455854302a35b678eeec924467754bd7eceedc5888c6b60a7a619029570f57f53f4ac1c448d2349fa84b6ac46c92a1d3a905a2df2e360aea6aea0f551fef7a622a62636982fe9b10868dc0263bc99bf4af32ef536c54a7');
INSERT INTO public.results VALUES ('4e46382a64305e9c570e7ff1f5d9b9c32de24b37804f39679ddec39d8e06c9d1', 1, 0.04419852199998786, 415, '2027-01-02 11:57:56.739189+00', '\x789cdd53db4a03410c7def5704a5a8d06db5fa204b2d142fd8975a5a9f5de26eb61d4c67964c46abe2bf3bbbc22a8a3fd0bc843939392773132a424e457fc346d2617a9e02893849a144c354803a605a219b37025791a01a67e1c02b3e32add9f5550cda556094cc3b7ea603d0352abca007da566c72a3fc0a1b94a7a866b8114ba17b0c17b0f7bfcade61176575dc833a9d1cc1e89da9d4cc9b8262a34aa01eb07b2169572a687de53c6518b1fd567ad416607697dd2f26b3e5fc6e793dee41b046b3c2e0ca59e4d853227bfa18430a874ad63b199d6dcfb6e5e930725b60d80047908c7f631dd8d15d35f1d0913f2fc53aa5143c11e44184ac7ebf90ddbce1c100923a629e2ee02a6c2a98941a47bc74f6994497cd48b7eceedd5488a6b60a7a659029570f37cd874ac1c44ad20e9fa84b1ac4d464180c1a8398ff379b04758df497ab8fc73d3715b1b13447ffcb08436d50b393bca5ffb4f904fde7584b');
INSERT INTO public.results VALUES ('2195bc5bf18f442a5289f9b790981d50b260d823c84192db386564098781b284', 0, 0.08950668800002859, 72, '2027-01-02 11:57:56.989556+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('40489dbc4176d35d7a4ef7910c6936d9fa7821f8c2355ffcaebe5c0558e6c00e', 1, 0.04399714100009078, 415, '2027-01-02 11:57:57.187485+00', '\x789cdd53db4a03410c7def5704a5a8d06db5fa204b2d142fd8975a5a9f5de26eb61d4c67964c46abe2bf3bbbc22a8a3fd0bc843939392773132a424e457fc346d2617a9e02893849a144c354803a605a219b37025791a01a67e1c02b3e32add9f5550cda556094cc3b7ea603d0352abca007da566c72a3fc0a1b94a7a866b8114ba17b0c17b0f7bfcade61176575dc833a9d1cc1e89da9d4cc9b8262a34aa01eb07b2169572a687de53c6518b1fd567ad416607697dd2f26b3e5fc6e793dee41b046b3c2e0ca59e4d853227bfa18430a874ad63b199d6dcfb6e5e930725b60d80047908c7f631dd8d15d35f1d0913f2fc53aa5143c11e44184ac7ebf90ddbce1c100923a629e2ee02a6c2a98941a47bc74f6994497cd48b7eceedd5488a6b60a7a659029570f37cd874ac1c44ad20e9fa84b1ac4d464180c1a8398ff379b04758df497ab8fc73d3715b1b13447ffcb08436d50b393bca5ffb4f904fde7584b');
INSERT INTO public.results VALUES ('b7e05f2a6c93c87b2098170c1e2c7f70bbfa03046376250e928708d35bbb18f3', 0, 0.14746639800000594, 72, '2027-01-02 11:57:57.406315+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('e3080201435cac65d847e365e636f04e6459df49c9fd9f414a2a2c3ec8760a87', 0, 0.15650967199985644, 72, '2027-01-02 11:57:57.573417+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('c02d087aee78b32e92fea4c6c48a1fd98951626347348964b81453c03e0f2766', 0, 0.15118642299989915, 72, '2027-01-02 11:57:57.735167+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('fba04d3501487b8cf75be54382362c2862d767ec548aefdea7f5c5f0a1dec4c8', 0, 0.13329317900002025, 72, '2027-01-02 11:57:57.876482+00', '\x789c030000000001');
INSERT INTO public.spending VALUES ('triage/acme/widget#1/e6d25a8d4c1ecff9', 'reporter', 'acme/widget', '2027-01-02 11:57:54.76975+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#2/bf0483c415b52fcc', 'reporter', 'acme/widget', '2027-01-02 11:57:54.884778+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#3/167cf8408bceb07c', 'reporter', 'acme/widget', '2027-01-02 11:57:55.088451+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#4/a9b5cd2b4a6e4aa0', 'reporter', 'acme/widget', '2027-01-02 11:57:55.133146+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#5/1dfb0c739e3085b5', 'reporter', 'acme/widget', '2027-01-02 11:57:55.181376+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#8/ad3182a8d6a14d93', 'reporter', 'acme/widget', '2027-01-02 11:57:55.221796+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#9/e694d7e987eefcfd', 'reporter', 'acme/widget', '2027-01-02 11:57:55.267386+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#10/1e6d39c6bf5fc132', 'reporter', 'acme/widget', '2027-01-02 11:57:55.309605+00');
INSERT INTO public.spending VALUES ('command/acme/widget#1/ba525dc693031805', 'maintainer', 'acme/widget', '2027-01-02 11:57:55.832396+00');
INSERT INTO public.spending VALUES ('command/acme/widget#2/c83cb73c1dc5e668', 'maintainer', 'acme/widget', '2027-01-02 11:57:55.847799+00');
INSERT INTO public.spending VALUES ('command/acme/widget#4/0dca63da6aa59ccc', 'maintainer', 'acme/widget', '2027-01-02 11:57:55.866624+00');
INSERT INTO public.spending VALUES ('command/acme/widget#5/7b274e5f0f1e9c63', 'maintainer', 'acme/widget', '2027-01-02 11:57:55.907273+00');
INSERT INTO public.spending VALUES ('command/acme/widget#10/af5da6e4c9938496', 'reporter', 'acme/widget', '2027-01-02 11:57:55.975589+00');
INSERT INTO public.spending VALUES ('command/acme/widget#10/c8b87003eeb29645', 'reporter', 'acme/widget', '2027-01-02 11:57:56.155624+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#6/7be68ea7670a2ef3', 'reporter', 'acme/widget', '2027-01-02 11:57:57.936815+00');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 1, 'reproduced', 'reproduced', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 2, 'fixed', 'fixed', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 3, 'needs-reproducer', 'needs-reproducer', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 4, 'fixed', 'fixed', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 8, 'fixed', 'fixed', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 9, 'fixed', 'fixed', '3.14.0');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 10, 'not-reproduced', 'not-reproduced', '3.14.0');
INSERT INTO public.sweeps VALUES ('3.14.0', 'done', '2027-01-02 11:57:55.602502+00');
INSERT INTO public.verdict_details VALUES ('acme/widget#5', 1015, '2027-01-02 11:57:55.213503+00', '\x789cbd56db6ee33610fd159679d8ddc0b7ace36663040bec6381a20fc5be45864c8963893545aabc38c91afef79da164d92ed2b40b147d9387c39973ce5ce83d77e0a30e7cc9f6dc0711a2c74f6e00a41f3b689d95b104c7478cfb97a60db6a1e3d236add240d6fed391793eb9b99dccc88a37ad0b20f31d38afacb93c05e72c5d30516bfcb951a602d73a650806df7d64c961c93602234b162cd35009adbe017b87180b0db5b693e0943055d4c2e5deea1dbc4b2055659084038a148d8f6d07643cdc3b82b606ba7c1727de4657c2099b032df03a1a1ef7dcc4a6484c6f8e273db5a357cfdcab60dd0b1d88b281e993921584141d054ec86c0ba6f316be0be145031d6f660d0b35b0642944b96560243facd05d8b023415e89113fb0a10e72b954221a172099d9f9ee8ad3ae64dcffbe1a7f198290730ee62b1f1f87366aeaeaed817768ac7944f394066e6fafaf7beaed7d76cfdf74542765df637cb852445604fc233786eb52a55d02fac116e8bd1944ec1d694f31743d95ee7b41e31bc1f6a04b9554632bbe9358c3e0a8df1902f78b671b6214d1d50c05fd51630e4e3cdea7d1d42eb97d3a903894a946152a950c76282d7a667b59b2aef23f8e9cd0796f12fec4485252a4c5a4c626c60fd34649cbda7128fd83f94f503e1f90d9e03e2f95a0bb345ace84a7edd084dd8578b9f63170d5361c45a8d1d034c48b9cccc18ef0053a68d61c9d68d95a0278d560e5569850fa4a361024149cca82da6c4d8220451d67886c209f64db593cc64e6c1c7e2f31a7508e00333aaaab11a6b96c5d9acb863eb69df2235e876fd3025e7ac6b609c31ea47eaad613c16d468087338d1d67ac891ef60d928e7435e592bcff700d90a7166a27655e1f4bb501eabd44d5d6f5266879055252ecd0ebb053ced9e9c28f5078704a63ac1c0e6c56591a38d46e224e172befcb47c630ffd672d4e225237d08c2302ad77cdb86c23eff6a2c4d59816f23ee328fa1f483ee3cb8c17b7330945319f2fa4d82c6eef323eca4ee2a04b5221431570882f4d177a9d7b5ee8d51f1cfa6dd988042f6996fa2d37d8c617751a5e81b4e19f8313047c4f8ac34e493069adee79108eb6217d3a6c78fc9851ef74e1ce1e09ecd172eb73e13db834f59c0aa13d1c5277a1341297e950495ba0df4e1c3d1f5787f46419db7a9580f01a04c949595e5f70c3d3e4bb751f900579ff4f5d303c3dfdeb993a232a9dfaa2dbffe9e740f97cf674472e47db5955de9ec168a8d230141617d8c95df86d2fc3937547ddced60d15f647960cb1f933da3eddd9a4f155a256f7afffc5f39c0fefe3058c1fd8f79769bba6483ae7d1e963befef9ce0356a653e0df2cf9f49ef6434991fe3a93fdbf81e3bb8c1eb2bc9fdf158bfb4ff71f7f9edd6e16fcd055313f9fb0c3774f043946', NULL);
INSERT INTO public.verdict_details VALUES ('acme/widget#3', 4863, '2027-01-02 11:57:55.696456+00', '\x789ced5d7b73e3b611ff2a886e6e62df586f599654c74d266da799693b9d24d37f2c87824850464d120c48ca763cfeeedd05c09744ca94edb3956beea1079efbf8ed620152cb87966451e2c5ad19796845318d93083eb602c69ca82d59288593d84cb64e482bbaf7c358f8586d0b3fe41ec352f35162f1b0d31f757a580a3d858c9963ad998cb808746d4f57322905b60f12cf83af2e0f564c86920748456b3d20aac18cb8140676482c88c756d4e3bf31f235953cbeee443c166ef8b5a28aaf02a05a32ecabcb53b244c0cc90be6a29126933c56848e3eb021fb21b49bbcb2563ddace42f9c7acc8ebbfff967f7674983c815d28fbadf8bc070d4b1433591b80da00006bb6c7dbb64c19a06fca67585147889a229a451840d13e9e1d7eb380ea359b7bb023e926507e65313b7855c690a969e587607537b74da5ff67accb6a7ee949d8ec6633675fabdb329eb39e3697f74e6d0b35eaffb520e1e95b23c0aba421e1e5a41e22f953647698d519f93841eb7a161aa5f14b6bcc72a6afbac7bcb9d158b95a0636c05e52264816e4d233d48447da6d54b7840e26b465409cae884b852f8a4a860a4ae40d1e0e0289a1c024508368f2e99a751184b4e570cacabc284336c381a1b9146aaf07d6329e75fb5db44e1510f43daed8b79f0e1c307f26f2a63ef9eb8fc8e3933727b4d63724b23229340d9694444409485131a38c44c644ad12bcc83c562310fea4d1b04219520378c1c2460e66277285d8e64f854de407feea9ee66ec4f9f7e643ee541f4e9135908109cecfcc6c385ea1b88186985991559543255e4b2d8be86819458d544d7228a3b38d60f010ea364b1f6db7666368b13b2d89223145e2ecaa6b5b83a3a2c5b3f3e21e8ac1cb2bc278bcc5729b9fd83df30e0f67294d32c990353d871a7407c01c35d1e45098bbaa363326f7da7f49d800f2111aad2114c4bdcd0376f9123c4f909f16022501f2599a5ccc8d3785f1401b138fe13b91cec4de8e07d089dec4de8e41d08450cfc8bddc580819f0589581c7b4cf583e0203e21a107ce8911ea38b379d02edad609a1714c95098191510265603cf3e0dc61317a858bf328f1c158ef2f7e4c82e8bc9b7ec3360b5f38ccebf81e9730ce2dd063cccdf048f27a7043aae69a7aed984a90567b49ed1b1638d1379e87e61926a42d4c8fb5ef2e178ad24f9fb4f301be528f9416f754a9765de8c74cc0a288efa6d457b3f2bdb13a22921874448ed468c71bdca147ca39988d67fdfe6c4764f322f747c847583f3cf24d6969201f6d91043199113e1ee164ee70806dd33fbf9408ecc35f8418e0c7a69e679ce23c7093c0eee00bf936040440b076f4311620fb6846627815f2fccf7730f2c50910811ccc709e63d2be2857938779f04b8548f4941163c44ea484752817c58c7c1c0c81a979abc8d6bc75f4710013ccc811f0a526328cbd5c083df89b2a2977f9d86ded77a05d02b0d4ca331ade424b942c2f1660eb31580e09f8ea1af4b520f3a4d75b9e9145d72cabd7cc0b17089825f452cb3f98870ec0aa03ea2866e146e40d76b0562b7ed168b022e707bf35301dd54ce45dd180546400008771759c72a3c86020150729ed75fafd33150d9509ee1d08bd7a93b149f268a2c2a52c801b62f803becdc89e0760cfd8bb4c52be2f52e18f09b9848898c5f4d097adcc273e23dc50b4bb5c46b1b512c2296e8db06c490b4518acf138ffbee4c0a0893f4d1107dc46315fd172b1642b70e788670bc1692a1e152b2bcd44591b7ff8ac2fce676d76dbc908f8b3d632e15ecc03330eb0714c8e1e90961d555899c4dcebac20bc055563cdf94374ef5b018621281bcb72d89adbcceacd017358b5e6115f728fc7f7aa4128f91a6219ac8def43ecf41578848eeef578818254523c3a2ecdc8031e73054e69a64514c40af37a98b41b8c91520b4a180c0a2a032182c507b119614d61270fd5fd092a643828ccce73bd94b55e33844bbda8483defe7dd474f77ef210181c3ee8a43e0f77c94d3067c3c3dca588da2248a3e420d90362de821ef70a63ae435514721b8d4b134c7bc65bb9da55476313a21e6657c7cf9cb72d9bf527682cd4f88792bcc5ad23b36872126b3b4e1c7c134ff3c0488177bce08e976c98084108b832b80cebd137c1d659c0cfb39ebb61f76d8af48e2b0a7a943ba0ae36d935550e8b0042958ec14af131ce80cd58134a8781d9a0db4a96b851419df1ab40832d868ab41877d64d57817f8ccfb1bdd94b07115b4b4c4874325e781e2fdf40a8851561f383fb1159e04fc04f613299f24e9fd39807c4660589041efc290d8df54c2408b169952722d903cdac2062cea5a18c719bfb5d01a9ece061b03747e4d98bc578c802b7d4019ae84bcdf6cc51df41e0e7369e2c556c9044fc80dd3ed3d010bc7a779eb7143b59a3f23cd5a399e7e40d10fb438871a4a7b88b39f8933535a41a4c30d91e6ae6638de5b26ec8ed9494c971eebe0d9008d1bc8864190e438cc6933cf6ddf4dc6d678b48fa08c8cc61ffa4a3ca3ab6ae48ca0cdd90c7b6f5ba746e830677c52655353e53f366daad7d8a6a6c5e59ae1398a22fc0c873d3563a75ada1aa7e43847bda2793a4e4edf708af409589c5d4fdcfecda32b44c407dd322d3e0f44c02eea282ecfd4af720448f27052ef083e8e0695bc8e940719e54e0e7bef747455a63a1a5671af3cdee9ab725f80d708ac0ec48e2f83e72c1ea7757e6bcbd6358ac70a9167afe233c71b739fe673abf5476f3b3ab063b06f2c7193c690e70f3e84f1b88b4469fffdbb7f10cd1a59e451d5426f37600d7688902409e81a224034ff19f950f01a7a87753e9f0f06ca13e2871372f961c365149b993d986e89af556e42553ee0a9cc37aa8d2e80ef96cbd4d59aa854e1d0985a1ebd87fd9b29676d7fc6dae1e0ac3703510e07f8b19f7f1cccc623f8d7e6e6ad0f1100fc6fbb939e7a0fe0eb189b43e54f50a0a70920b05d336b0da817d252076b100e8db5a38040537169c1163df498a143f3d34e829b40dc06d93ba34b8efc6293c78bab0bf08b5ac966177154e10a157eceaeb642572cdd767da70a68e30d48e8881a902124d38109e2419702c5dfe608d0f4d4213f1b5032d046508ad3d2368fdb45f3166c29b88f476526a8049159348e25eaf3f2016ab310df380775c5a4580e0b55c22ceaba18abdf6fd7531b428468bb7c99b82e46f59be5c275238c2736cb3d16ace2ebed7217bdcf5cede1b7f6065f4143c9dcf382d8608ba8c0019a054702f59a8eb4d454699f58ec8d1bff0bbdb5c9a6d656a5aa3ab851b57ce60b5cb5776f810a5b9517ea04f6c860e5009efdd5a2495592aa558e95a05baa50a99e16258d46d744f819a525f9eb17b3812eb5d70454093c1b29fdc40e42deb1ac10f2e75482befcfd0cfbd94f57464345855559cdf334988afdadf457e773cc025c8bf42a85fba0533ff1ad3abfb4976e9fd44926cda2f09b599891568522f4381d1a45ec2db5a0916bd529c354bf1cc799cc9e0352239b285946210df613ce432022ee300623d871f4f83a906dcaae0eaf91e33a9e5209be174befa47f6309ca2c6a4523a8f37686a0f6e9154b898e5bebe463aa9f259fcc7f3f21a45deec204abefedb39f8089a9aef3ceb055c65d9e124c456d600bbcca50531d5dd35049000ad7b0e9a50eb79fe18e1a06412063765befa25475c7966cef48e8f5dd94a2658fe5f5ddb490cab414ca6c2963871568a9bff5ca5996f25ebceebff6691653f33b0c60edcff22e77af392c83f00be6b36c4e5f2ea392063787c2df86cfd2c79e7bb25d885d7684759a7787fbefc7fa0dabd8e39a63d5a8a9a7aedcdc6ca1e049d71c4b6abf6194f2dcd3b1f4f46a1327ce76d94a8a24dc2ed668df2c35976b5f7c2a56b5406e2f25f6350d02e655ad25a6eadd0314434795a4bcaaed7d25961b9f35e602294415cf945c14829c0e41708db936d71053a677f086e0b5c03b5806afefc5649df9e2fd3515e689376d29aaf565595ed5e629cb5fc25a80abb14d436aeb167b186b3156ad839621328bf3d213abf48ea26fc8a9be03a64a41a5cecfb2de1781ae347d23ec95b9ad5f24363803f5a8fb8bde91b7cd0d3cfef6e3192c179d7563f6976cc503cb61cb64659905e6cbd331838f87c162f5214514c3eed8f26954b1909bd39e5d4d9aaf4a9b80d95e9c1a89535d48c659965482f3db7377f83905fa4a4767bb46b5224f54f40d816086575e6b2aace6e7969576ddf018690f35badcf332491d8a025f7636fc86ea7f8977366a6ba0d6c6ca4c42073475d8eaacb19c26d67510b078897fdda1eb06d7ac9a20c016e1fdc1e9bf76d7252a76b22195d4af502ecb26a8418764f6fa09fcb01d4416bad7f4acbdc88095756e430d5bd753553e7571a2f1267ef78a51b319dd89cc277d53f1650f8c7a788b225f1f50b89ddf165775052296f756287850a1c25b216f543c69ddedaaacd8fae595bf353e114a6ffedf3a47abde56363e6e6b88a15c4a3530ca039138093d76dec8f5c14bf328dee111c452f69e17ae0f1b3ad16eb7b5d56e67933a5ff3bb4254a358f77343ac832c4b7533f59b1f20373d04da3ef029de01b4c5a9b941b87043d3a19db5a5bf71a83b8b6d7e3a567d805d3c958435ab5e46eaa7171d8ebf8e3834193d75a8784b796cb92ca8eaab32eb7875b5a1101561da1bdf255abe1851beff16c9def42169e1f65ab4cfe5ee5ced496a20877fe1e8f99a6e7edef65c75d4de9656e9834be277d897af80cf734ad1fc00ea756ea07f191cb6b7114fde7853c2091e5e7dc9183988038ff700ca7e27648df1a2cfc7fe40cc178898671dabed831d3c59fb3f408ecbabf6b1ff07b8313fed7af9997c093592bde5ade4bf537f538db9df056a76789b22a0f644cdade45ff632553e71d9ff50e95574d7f84682926ef4895553ed5c763a9dab79d0ed9236fe81f71f7e247f49fc907ce7423c4e54d29e19e6c6b2d28c5bb3d90f3ffef5afb3d97ffe399be5b91eff4da388fc4d676b3adace5f794cba5d3503bccf039d7a0a1a2792599e5895935ffd9101eaa032403d33e9d39b420a538899846d88a562ca36d71c0c63f903d87db2fcaf3a329dcd5bbde564786a8f7bbdde7238ea4f976033f33cb519345139ccf03298936c1495b29d155b96b29d998a47930517adf933e7a253b9e49477d84e285799328fddc592a2701e1ef1db9a3be88a54be6a3db9fa887740b6546e89563a769e2550a58a882cfd3313601d47d339a7549e3b103fee6ad2647728815e619c42be4d574852e4304b8cc7862e3bb52774d8ef3beed4593aa783fe723c9cb8eeb03f19f487767f3ab507d3c1984e1c36e833e7943a3d361cf79ce978e02efb269d9e0282610370144be119aa0c7fbd127fbda7d8bb52a88bb8c2964e5caaf279caaf234c7aab132cbb49a4b35c636b8a292bd22f3cb26cc59fc9808305ecce6632dc288c84cf44c02ce6e99c8185aa5b49c3500d5928e48115082b955e5a01d2b5e26ba8c6ec7fe572068be166b1cae46cd140a518b47c6a5ff3806dd045b96349cc365912895882a4d63495158857b80a4519168ca831979bf3427c41ec95a89c8fe0f5577ccd025ccbf3f4f22a113ac8275f6ff2d4843a832636aa483239988047389b4ea793b3291efab41c298ca495f23c2d2df5d9a70eb392d0ba65288b9286560148d7b110d07969459a4a5833904ba6c5712ba4816aeb678095cad1abb8c31c8fc47812bdda610a4fc2e30e0ef26b224c46f5ab47959e1bc496b32b6e1908d1820e652dfe3771569b089298c345539096fa1c2ce826151f064c8dd5baa75935d0aa5e64ca5a7d68dd70edfeb32c9c69ceffd6eb06112d255cb0734b4d10a538d0c668f2f2ef5e1f4df24dafc24d7bdacec6d9c3032c53d26aba662bf1ea00c1cad85403340e11d443068a5d4bd9dfb34a2d5d956735d563218fa8049d67c2518668fc410a86f25a6fd2b526695af8ed25bf655c6ee5429fa13f45ac092c6b12c3ae449ceb4d04b8f7c82c27f70caf0f9c8dccb0a3c9e9b0378210a43f1c8cdfd4cd182d7d562fa1a419dd0722d4abe443eb9ad1d4b5bd34b97f66e1065531c43299f9bff6c6a1f42c8f347a6815bc9df16c1aa15866a8aa7a1649d99129e047f43eca0a8ab9c1d5deb43c4afebc9374985438c591b23245529eea79abbe106995969e87c7f2a252f4534ab11802b0185c38048d45bbe33a57704b935ecfd9679c58d98e869ac172bf9874f96a2b95f20601cfc9a75ca6394bcd0c245f29d3c31d416ed9b897cb68a1d14d15155589ee9f98e6da3cd0260df8d5e368acec391fa509306445adc05795a61f020db225fb0a2facad5aaf4d87f9809993ecf932560cc6ac05fde4f30db0dbabb44145988d260a67739f699ed3923e22056d636c4f9dc9643c1edbe3a9dd633adc4902abb06bbc7afc1fbd171232', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#8', 5275, '2027-01-02 11:57:55.76377+00', '\x789ced3d0973dbc6d57f6543d763c923de1425f293d5785a67ea99b4cd246ee69b311508c78244052c905d8012a3eabff7bdddc545021428c912e3c6078f3ddebe7bdf5b800fb72d4e45e2c7ad29b96d89d88c13011f5bae77439dd61169895510c561806d7618449e4fb1557fe4d83cecf4479d1eb6721a853ca68eb1a45c782153bd3dd549390f713c4b7cff08176073ca23ee315cbab51c1039604a5c13003b240e894fe7a6effd46c91b937bf1a223bc3874a337122b6fce00554e71ae6a4fd10a19d5200339324cb84d257591192f0a74f0aee076d7e39476b396bf7aa64fedb8fbf3dfbb9fb8c9841bf24074ff12324d51c78ee442e135830600f6b9f5ad45d9d264de55eb0231f0138953640a810313eee3d7451c4762daedce818ec4eac07a72e176c8e70a03cb0fadee60628f8efb56af476d7be24ee8f1683ca613a7df3b99d09e339ef447278e79d2eb751f4bc19d14966f82ac9086db164b024b4a7392f668f13949e47b360c4ce58bcce62bec32ed8076af3d674e63c9e81847417b1851a6469b4201116640957889c748bca044b6208f8e88cbc38014058cd815301aed1d46c37dc00895cd372dea2b2d8cb967ce29584f6ab79942384a218452cf3008b4799c7dd36e13a9846a2e69b7cf67ecd5ab57e43b84a10c5190901169c2474443d44d68f3337679793963f5860b6472c9a6351306facc985c9b82d01be49d17fb2b1298fc0ae67bbe9cae61bf7dfb11fe934b89e83268db99225f1e91cb0d22a1f1f36559d92f2f0ef6cbfa0e8f08ba0f87582b7299790f49ebf7de15056a3f4f729c397560093bee14902f6855d71322a1a23b3924b3d67b29a304ac9a0864bf1382b45818a7a29bb5c8016ade11f1612160b94932dd9d92fb35f0b228c4cbc3ff239f473b233a7a1944873b233a7c01445107fe416f62d0814f0b4f10db64c4a2c4f643419d0ef9e8122f26220613d1d609fa455661720480574484644139edccd88c9d3934c611e7672209c0b256e73f260c67c3682ea8ef9e75d30e1cfe8329620a18c29ab02187408658505805d006142884002b58cb7728072c62c2132652b70064a5fee0885c03356112e37c93395678d391762c163376306382c6a44d672ce66644de507b11028be98da409030ff2a73fcf5a6fc887fffff869c6608d8343723b63447929cd7112840ef53b81ef71f058b26761faedd8e420bbb665da579439e29defa3b38812d20ef58c65e05a33763763d10a706443d20ec8128c4fbeb4253133d6297ceb5a1e03c588bd250813a67911b0031045b6e0b2962932acf8bb77720e69ff4afef31f8575e309ed360bdb0e8d047c4aa239371d4a66330441a045a1dbd60e0439dd87d690f9ab362008027c378515a6d0a678002cfdd3cf1f7ffcf4aff7df1b1ffef173375a0dfbfd590bc1fdf0fed3dfde5577aff93103f96bf89e25a6301ee72104601e2836392fcae0ececcd877f7ef766c6dc84d91d7c21df46a6e3407877f03a0e411a624a62780df9d99f6fdce1e0fc88bc969b02ec18c3c121699f97bb15f35edb3df24e6f79e0f3818b2c263d32058e3af4468ef88df2b0624c0747012039c6f10218a2e077f08b46e9482eb086985a374c004a0a56ae66d8601d0a965e1f37396f3c9213600bf7b3f1ca905328531c84635374846de216998e0e12df5500529e1450e700c2290c76210c175e06430e9478a4b0d13f55e19d029ae250392363a132ec8c41f2eb81847458c91c94890f4ae7cf3bae27dd83385072d0c204db871605760dc0a6a41124a710c53384bcb11e681b68967404685335eea2d69e5580d2297eddd9a2711258a8c461c60e754cf2091cb9c7605720e02ed1ab7ffc31f5ef72efe8101c81a116f8401c235d7dde2dfd733775d0b5de5a945d749bbc7dab3082dd218dc5d2e69e6c557b0244556922d664a5bf687a517648d3818476585e5cd29d5bfd743cedf7a75b32b647057ebb1955fae79712827df88b1b35ecc2602f881e0ae169bdd42f152c514b0a0af24f3887503b67c594bc1e0c81a859ab48d6ac75f07a3040733b00bae4429907782c137af03715521e38e3b465d08171096ca74a785ac21bda2212ebfc1222a698822761de7c01f2ba24b3a4d7b34ec86557670e102a4497a83016cc92690d68af4a2cab0f0a20d888d64e1460ef5aca4ca6b8d963474e0f7e6bb0e5cb61613e15377e99fc8082035c957f5d49342870c5414c7bb0ab9ec82caf8c706f4ff0558727eb288f4e651a9825a6a798e1810fd3bc973e0a6797515a3fe451a9640821a64115e8cf17f280868bd89887a1533cb4c136cb2c34a19bf3e2fcbbe5018a3a33d64d1e681e04ad73b3dccce99c53811a69a07ae98e3b89cc5c65b5657efee175be3aafb33e6d2b21e0915a56e2f9b1c7341c20e3901cc880714b177626903475e690e683a8b1e7ec56ac0283613a86bc310c872e3d9b1abd19e81c762d3de1599eefc9f868d68ab80a1aa0375e4538e91bb0e98e9a75778e8c945c3c382cade8312ff6a47272bd2c6a412c755e8149a7018c145b10c2605010591adb6a084bd34f7066ff54857485d5bd5c2e65a9d780704d5f14b1f7faf9f4d1fdd3b378bc08220d2e1594e30674dc0f652ca1488ea28f9000d2a10539e4134ee484bc4774a406972696d698b56cb763716917a323a25fc6879f7fb1acfe85b4131c7e44f45b61d592dc713880389da6035f0f26f9e721a87871e694906e970c48c4a903ae0026430e0dafa38c92613f27dd0ea20efd15511cf61476885701de265a05810e4b2a05db95a4f514019da0381007796e01c306cad495408a846f002d2a1944bb12e8b08fa46aef029fbdfeda34c96cdcc70cc5f1e150f27920693fbe0064a4d533e7273ac7e3ca9fc07e84f449dc5c9d81924f0980051ef4ce358afd75210c146b9128c9d702caa30ddd806d5931e330a3b756b586c7d3c11a80ceaf09e52b4908b8d25be4e13ce4abf5519e83dec3a1ae99f8b15132c1237245d5783f848de3edac75b7265a459fe6662d1f8f5f21eb078a9d43a54a3bb0b39fb133135a81a5c33596e6ae6638de9927f486da496c5a3eede019a91937e00d8530c7814cb64d7db77d733a362003df81519a47e3577dc99ed145b5e68c60ccc914676f5aa7d2d0614ef869954d4da4ff58b7a95e639b9a14b76b8ae7c912f113047bac61a752da8053729ca35ed13c1d27c76f3841fc42d89c5d3fbcfece37e7a811afd4c8b4f98c858c9ed7615c5ea95fe50810e5e169bd23783d1a54d23a921e64943b399cbdd5d15599ea685845bdf478c74f4a7d41bd466075c0767c193c64f338aef35b1bb6aeb4782c35f2e4497ce6786dede37c6db9ffa8c4a1632fa87d658457690c79761b40188f792072fb6fefbf278a347299475597f2d0dcc5932812729230730911209aff94bc2a780d95239dcd668381f484f8e1887c7eb5e6328ac37416a546e26b959b909db7781efc4e8e510df0dd70a9bc8e2c4a1d8e199b866faef0285bb5d37630a5ed6870d29b022b8703fcd8cf3f0ea6e311fc6b7bfaad0f1100fc6fbba73df9cee0eb188743e74fd0a0966110d82ea9b104ad0fb9a10ff0fa63e52820d094541a9064473ed578287ada09bb62e135cbdea96979482f0eb93bbf3807bfa884acb388830a5728f5e7e4622374c5d64dd7772c156dbca6122aa206cd0839558109ea836a058cbfcd3540e153a7f91940751e588ad3d231779b4db316a4145e80875d3aa8049619661c7394e7e75be8cd427ced1ce4b5dc623b6c5409354cd7c5587db5d96fda102288cd762b715d8cead7db43d715184facb7fb94cde3c566bb8bde6726b3f08ddce01b18c8a97b56601ba488523940b2e048a05fe191b6ea2ee5138bb35d48b8ce556a932dadac4a7675305135021a84b86b6f4f810aa9ca2365023932583928cfee6251a84a4ed50ac748d02d5588542d8b9c46a36bc2fc0cd312ffd58b4ea04be31502550ccf20a59fe85ef03be6154cfe92425037e63cc07e769395965051605556f33009a66c7f2ef9d5f91cbd01d76a7a95c00390699004469d5fda49b6f7ca24e36691f9cd2c4c73ab42100a4ec714823ea71494e61a75c2d0dd8fd7e38c670f5152cd1b91582232d96eccb965a1f01c4a01821d8bbba751d9a6e4aaf01a29aea329e5e04b91f442f2d79620cda29635a1e93c9f21c83cbd622b51716b1d7f74f783f893f9ef7b98b4cd5de860f5a57df63d6aa2bbebbc33a4ca98e549c654f4323bc4ab0c35dd6261469203d0b884a4d7743cfb01eea86110043ca6d7f52e4a76776c4e778e849ede4d495c76d85e5f4c0a294f4ba1cc8630b65881e2fa73ef9c652eef44ebee7b9f223135bffd50acdd49dee6ee15856525fc8ae92c9bd3d74b2837d9d5bed0b7e6b3d4b1e78e641762972d619da2ddf1829723fd8a56e4b8fa585534f5d495c9cd8616dceb9a636edacf18a53cf4742c3dbd5ad71367b36dcec324da6c56dabedeaa2fd73efa54ac6a83dcdc4aec85c918f5abf612ddf5e2018ac6a38a537e557a5fa9cb8dcf1a738614a28a07724e44c0a77d605c63aaf535c494e82db4a1f21ae01d0cadaf2f45649df9e2fd3515e6a9ef4d35f46559af6acc7d966fc15e80bbb16d46a6ad46ec60acc558b54eb53492599c979e58a57714bd23c7ea0e982a0195263fc87a1fa574a5e51be95e99dafa4d628d32176fc79687d82f46db7a028fbf4a7b00c94567dd987c8bce3d6638d44ae686de60be3e1953f8b81f24561f528818b263233045c546ae4f7bb60d69be2bad2bcce6e6d4889df24232ae62991c9cdf8ed9e19764e8131d9d6d836a083fac981b01c214afbcd67418cdcf2d2bedbae131d20e62c45fa0649cda17013eee6cf819c5ff18efacc5d640ac8d8599440e486abfc55963394dac6b2fd4e231fe758bac1b5cb36aa2017618adf64efeb559575891c9462637830ae1d26c811aede0d45edea33f740b9285e935336b2f3260679ddb9060eb66cacefb2e4e344ee2b7ef1835c9e856cdbcd737155f76d0511f6f51f4967b146ee7b7c5555d8188f9ca88428f5588f03ae457329e346eb67556a47e79e76f8d4f84d29bff37ced1aad3cac6c76d0d7528e7528d1ae581489c443e3d6be4fae0a57914ef780262297bc70bd7fbad3a62bbdbda18b775489daff95d6954a358f74bab18fefe5bd6b8788103e4a687409b073ec53b803628d53708176e68dab7b3b6f4370e7567b1cd4fc7aa0fb08ba792b067d5f348fef4a283f509f68e47f71d2a5e9b5e6cb89455cd9535bffcbade280c2bc2b467be4bb47c31a27cff2da2bdee43d2c6cdbd6897cbddb9d893d440f6ffc2d1c325ddfcbceda1e2a8bd2dadd20797d8efd0af5f005fe694a2f901d4d3dc40ff3875d84c23eebdf1a6a4277878f535ebc85e1c78bc84a2ec7642d6585fd4f9d81f1af3156acc838ed576d11d3c59fb1fd01cd7abca63ff07f446ffb4ebf167f225ade1f4396f25ff9dfa9b6a9dfb5d68cd166f5354a81db5e69a7b5ff736553e71d9fd50e94964d7f84682926cd4895553e97cee743a1733d6ed9236fe81f78f3f92bf264144debb108f1359b4678ad5ad8cb466d674faf1c70f1fa6d39fff3e9de6356f7f308520dfa96a4d079b757c0f49b72b5780f7199385afb03a50c2a9e187f372f9aa3f2a40ed5505a807167d7a5695c21262bae41aea52b1e89aab0f86b1fd16ec3eb1fe2d8f4ca7b356cf3a1d1edbe35eaf670d47fd89053633cb4b9bc11059c30c2f8339c95a53a9da597164a9da99eeb8d3a5bad19abf703539590d4e7a87cd92709545efe84dcc4d64ceed1d7e5b7a0eba2259495f2d2e3fe21d902d595ba295c2ceebfcc95211c2503f3301d2119aaa39252bd501fb31ab49cbd521077a0538852ab358e7b8486156da8e0e5d7a6c9f9ac37edf71278ee51c0ffad67878eabac3fee9a03fb4fb93893d980cc6e6a943077dea1c9b4e8f0ec73d67321eb8565f17c4938aa0c9003d8a79e86bac347dbd127dbdfbc8bb905a273ca95b58f95357e4e46f0416ff56a5dfdd44a8fafb38dac49215e9174f18b6a44f57c0c1067a63531ead358a30a021a306f555d5bf42d73537a348822c347acc60a191722fed00ee1a58fbd9588462ad9dc266b8decc2875806a70390bca8dc0b4171ea36b78999e6370ac175962496801a79666ca2b606fe84a2dca7441b31a6bb9398fd42f88bd1259b511bcfedc5b52867b79feb40bf98806552b5fef37796942550313075594891c9c824738994c26a727133cf469393cd49c96c2f315b7e4e7c074a89144c635455e94243467c05dc74085ce5b2b0a4dc29e815452c58eeb906b556d7d4a0bca4aeab02c79567356ee76b248b7177710c8af49a89ff57071271f1c006ccbc90daf2930d180096529fe3b71e6eb1a24ab092b0cd2d6c0030bba4ad987015363b1ee68560da4aa3699b2546f5b579e72ff591dcdf46924ada70d225a92b960e7865c202ba6a98c513f3164fbfea8222014fe869bf6959d8db3c79a18baa5d574cf96ec55018291912901340e11e4e34f8a534bcfa5c83a157765a5d4548e853aa21c649e31471aa2f607a93294f77a5d7035499f5db1b9e5b7b4cbaddce833ed4f3556079635a55de7619ccb2d64987b6496937b86a7579cb5daaea3d3e3616f0421487f38183fab9bd152faa25e427253ac5818a95df2b6b5a066eada1a3f81243365ad3e31042d999d3f7586507a9c501a26b40a6e4dbb30a58ad8a6b1aa7a1c52d963490d17e64a640dc532de32092d43c91fb994824999538494b54994f2aacc1bfd8590aab4c7dcde95778fa2439212c4bd9ec6e0ab213a2c1a98a78a02b714eaf5947dc185a591289dd24adb2fd647bea8ac7a0c0e13a2f3dcca30afca3a4d71957d5ee80757a5e1b37cec94913dcfa7440c0680483a7c950fffc09af01b0456f8346523cad3efe783a48eb2e7481931588c62d5bd4f4dc1694f320605a1d33664ce7ad6a69fc7c4617bb55572e38eed89737a3a1e8fedf1c4ee51153c24cc28e4601777ff0546ae4e83', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#4', 5357, '2027-01-02 11:57:55.896517+00', '\x789ced3d0973dbc6d57f6543d763c923de1445b2b21a4feb4c3d93b699c45fa633a602e25890a8706517a0c4a8faefdf7bbb8b8b0028509225c68d0f1e7bbc7df7beb7001f6e5b8cf2d88d5a3372dbe2911ec51c3eb66ce7865aad13d2e21b2f8c020fdbccc00b1d9762abfac8b079d8e98f3a3d6c65340c58442d6d4d1977025ff6f66427652cc0f17eecba27b880bfa42c648e8f4bb7d6032206cc88ad03608b440171e952779ddf2879a333275a75b8130576f84660e52c7d4095519c2bdb13b4029f2a909e1819c4cca482ba508f56393a589733b3eb304abb69cbdf1cdda566d4fdf91fdd4f4cf7b91d308f77ff1af88aa28e198a85826b1f1a00d8e7d6b706f5d7baef5cb52e1103371638853ae73830662e7e5d4551c867ddee12e8888d0eac27166e076c293130dcc0e80ea6e6e8b46ff47ad434a7f6949e8ec6633ab5fabdb329ed59e3697f7466e967bd5ef7b114dc0961b93ac80a69b86df9b16708690e931e253e2b0e5dc78481897c91d96c835dbae9d1eeb5632d6924181de128680f42eacbd13a9740b8ee51295ee2f8245a51225a904727c4668147f20246ec72180d0e0ea3c9216084cae6ea0675a51646ccd19714ac27b1db54212ca9105caa67e079ca3ccebf69b78950423997b4db1773ffd5ab57e43b84210d9193c027c2844f8882a89ad0e6e7fe62b198fbf5860b6432c1a62d1306faf4885ceb9cd01be49d13b91be2e9ec0ae63bae98ae60bf7dfb11fe93854074edb5cd54911727645122121a3f2f8acabeb83c3a2ceb3b3e21e83e2c626cc822f51e82d6ef9d2b0ad47e1e6638336ac11266d4c9219fd3aaaec3794c7977784ce6adf74246315835e1c87e2b0069f94194886ede2247a87927c4858580e53a49757746eed7c0455e888be33f93cf83bd111dbc0ca293bd119dbc00a2a803ffa43711e8c0a795c389a9fbc4a0c474034ead0ef9681327223c021351d609fa4536417c0280378407644519edccfdb97f6ed108475c9cf3d803cbda5cfc18fb381b46334e5dfbbc9b74e0f01f741e51c010d6840d390032f88ac22a8036a0402104d8c05aae451960111116fb3c710b4056e20f4ec8355013c411ced77dcb086e3ac28ef96aee1fcd7d4e23d2a6733f627a48de507315008be98da009030ff2a7bfcc5b6fc8877f7ffc34f7618da363723bf789f4528ae3c40b2cea763cd761e0b144cf4a77db91ce40766d4337afa86ff177ae8bce228c493b5033d69e6dccfdbbb91f6e00477f48da1e5983f18997b62066ee7772dfba86e3836244ce1a8409d39c10d80188225b705943e72956ecdd3b3187b47f25fffdafc4baf18476db0fda160d397c8ac325d32d4ae6730441a045a2db560e0439dd87d6c077376d401004f86e062bcca04df20058faa79f3ffef8e9ffde7faf7df8e7cfdd7033ecf7e72d04f7c3fb4f7f7f57ddbde5c734e4afe63a069fc1789c87108079a0d8e4222f83f3f3371ffef5dd9bb96fc7bed9c117f26da85b16847747afa300a4c1672482d7809dffe5c61e0e2e4ec86bb129c08e31046fd0be28764be6bd367be49ddaf2c0e70317fd88f4c80c386ad11b31e237ca828a311d1c0580c418cbf1608884dfc12f0aa513b1c0166272dd2006280958b19a66827548586a7ddce49cf1484c802ddc4dc74b434ea0cc70108e4dd0e1a68e5b6432da8b5d5b02487892439d01082b37d886309c3b290c3150e091c046ff54857702688643c58c9485d2b0530689af4702d271257350262e289dbbecd88e700ffc48ca4109136c1f5a24d82d006549234846218af71172693dd036d02ce108d0a66adc45ad3dcb00a593ffbab745e324b05081c3dc3f5631c92770e48e0fbb020177895efde38f897f177b4787e0080cb5c007e218e1eab36ee19fbb8983aef5d6bce8a2dbe4ed5b8911ec0e492c9634f744abdc1320aa4a12b1262bfd55d18bb2439a8e04b4e3e2e282eeccea67e359bf3fdb91b13d2af0dbcfa8923fbf1410ecc35fdca86117067b41f450084feba57ea960895c9253907fcc1884da192b66e4f5600844cd5b79b2e6ada3d783019adb11d025164a3dc06399d083bf8990b2c019a7adbd0e8c8b613b95c253122e69cb568e3003a951e6600ac165be50d6a70fb921477d0876af578eb902d5d0d7541801a0613966847aeaa0096dabf9bf54c681bd258d9e91c5d3aadba243def32b158d7b3a443ff09fb245c94acbbc00e3163c803e1e1b170b882c230a1ed777962b586841e671af679c91455765581052850b24d7805922fd032b970978f5810a0465e1d6c90becf16b91f1e58322ecc8e48edf1a84466258904dc500492489e00800aecc53af041a14b4c7424c7b107d9c896cb88870ef40f095874cdb288f26225d4e13f81166c2e0eb15ef852fc7d94594b60fc364ca1d4028ae5109faf3a538c8623cd2964160e50fb7b0cdd0734db81d3851f6dd7000457582a09a1cb05008ee977ab199d125a31c2d5743f5521d770299a5ccfe8bfcfcc33b7f75de797bda4e42c023b58cd87123c75770808c63722402eb1d5dd8194372d959ba8101a2c69ef35bbef1341fd356e48da65974ed9854ebcd41e7b06bed70c7705c47c491f356c8647005bdd126c449df804d77e4acbb0b64a4e0e2d1716145c7772247282753cba2164442e72598641ac048b005210c06399125398082b0d6dd1867f62732f4cdadee6472294abd0684adbb3c8fbdd3cfa68fee9f9ee62d791049102ea19c36a0e37e2863014570147d8400900ccdc9219b702626643dbc2334b830b1b0c6bc65da1d8309bb0037aa5ec6c79f7f318cfea5b0131c7e42d45b6ed582dc71388098cc9281af07d3ecf310543c3f734648b74b062464d4025700937b27f83a4a2919f633d24d2fecd05f11c5614f628778e5e095d1ca0974585029d8ae04ad13047486e2401cc4f90e0c1b48539702c9135e029a5732c80a04d0611f4955de053e3bfdad6982d9b88f6992e3c3a1e0f340d07e7a09c808abf7ad9fe81203ae9fc07eb8f0494cdf9c8392cf0880051ef42e148afd6d210c246b9128c1d71ccaa3926ec0b62c99719cd25bab5ac3d3d9600b40e7d798b28d20045ce92df27019b0cdf628c742ef61515b8fdd482b98e009b9a272bc1bc0c6f176debadb12ada44f71b3968fa7af90f503c9cea154a53dd8d94fd9990a2dc7d2e1164b3357331cefcd137a43cd38d20d9776f02c598f1af08642986341c6dfa6aeddbe998cb5f1681f46291e8d5ff5057b4697d59a33823167339c5db64ea9a1c38cf049954d4d85ffd8b6a95e639b9ae6b76b8ae7ee02f133047baa6027522ac12938ce512f6f9e9695e1379c227e016cceb61b5c7fe7ea4bd488577264d27cee073ebda8c3b8b852bfca1120cac349bd23783d1a54d23a121e649439399cbdd3d15599ea685845bdf078a74f4a7d4ebd466075c0767c193c64f338adf35b255b975a3c161a79f6243e73bcb5f669b6b6d87f64e2d03157d4bcd282ab24863cbff5208cc73c10b9fdf7f7df13491a596451d5425c5cb0f1c48e048cc4bebe860810cd7f465ee5bc86cc91cee7f3c1407842fc70423ebfda7219f9612a8b9223f1b5ca4d88ce5b3c377f27c6c806f8aed9545c6fe7850e4b8f74cdd53778e42fdb69db9bd1763838ebcd8095c3017eec671f07b3f108feb51df5d6870800feb7ed494fbcfbf0758cc3a1f3276890cbf810d8aea9b606ad0f98a60e3afb63e92820d014546a9064872e5578487adab17fe507d77efa4e75c3417a71c8ddc5e505f845296495451c55b842a13f6797a5d0155bcbaeef5428da784b2564440d9a11302a0313d407d90a187f9b6980c4a74ef35380f2dcb410a72563eeca4df316a4148e8747282aa80496697a143194e7e75be84d437ce51cc435ef7c3b6c5431d574dbc6587d53eed74d081178b9dd886d1ba3faedf6c0b639c613dbed2ef597d1aadc6ea3f7998b2cbc941b7c030319b5cf736c831451280748161c09f44b3c9256d5257d627eb60d09d7854c6dd2a5a55589ae0e26aa9a47bd0077eddd29502e5579a44c2047062b07e5d95f2c1255c1a95ae16831baa50a91ca6591d368744d989f625ae0bf7c51097461bc44a08ae129a4e4133d087e47ac82c95f5208f206a607d8cf7eb25212ca0bacca6a1e26c184edcf25bf3a9fa336e05a4daf12b80732f5624fabf34b7bc9f65e99a4dccc33bf9985296e550842c2e9e89cd3e79482d45cad4e18aafbf17a9cf2ec214aaa78c3638387babf1f736efd803b16a500c18cf8ddd3a86c537265788d14d7d19470f0a5487a21f92b4b106651cb9a40b79ecf10449e5eb195c8b8b58e3faafb41fc49fdf73d4cdae52e54b0fad23efb1e3551dd75de195265ccf204632a7a7d33c0ab0c35dd7ca5878203d0b886a457b71cf301eea86110043ca6d7f52e4a74774c46f78e849ede4d095cf6d85e5f4c0a094f0ba14c49183bac4072fdb977ce2297f7a275ffbd4f929898df6128d6fe24ef72f792c2a2127ec57416cde9eb2594e9fed5a1d0b7e5b3e4b1e79e64e762971d619da4dd72bc9723fd8a56e4b8ea589537f5d495c94d490bee75cd11d3cd678c521e7a3a969c5e6deb89556e5bb2200ecbcd52dbb75bd5e5da479f8a556d90e5adc45ce9be4fddaabd4475bd7880a2f0a8e2945b95de57ea72e3b3c68c21b9a8e2819ce321f0e91018d7986a750d31217a076da8bc1a78074de9eb4b115967be787f4d8579aa7b78357559d6a91a739fe51bb017e06e6ceaa16eca117b186b3e56ad532d85641ae7252756c91d45efc8a9bc03a64a4085c90fb2de47295d61f946ba57a4b67e93d8a2ccc6dbd6c521f68bd1b69dc0e3aff71e4072de593726dfa04bc7d72c6ac44b4d6d305f9f8c297c3c0c12ab0f297804d9b1e6e9bc622357a73dbb8634df95b615a6bc393562a7b8908cab183a03e7b76776f82519fa444767bba06adc0d2ae6868030c52baf351d5af373cb4abb6e788cb48718f1973a29a70e45808f3b1b7e46f13fc63b2bb135106b6361c6a105923a6c71d6584e13eb3a08b5788c7fdd21eb06d7ac9a688019849b83937f6dd6155464b2a1ce74af42b8345da0463b1835d7f7e80fdd81646e7acdccda8b0cd859e73604d8ba99a2f3be8b138d93f8dd3b464d32ba5333eff54df9973d74d4c55b149df50185dbd96d7155572022b6d1c2c0f12b44781db02b114f6a37bb3a2b52bfacf3b7c62742c9cdffa573b4eab4b2f1715b431dcab854a346592012c5a14bcf1bb93e78691ec55b0e8758cadcf3c2f561ab0edfedb64ae3760ea9f335bf2b8d6a14eb7e6915c3dfc98b5a202f7080dcf410a87ce093bf03a844a9ba41387743d3a19db525bf71a83b8b6d7e3a567d809d3f95843dab9e47e2a7171dace370703cbaef50f15a7722cda67ed55c511bcdadeb0d83a0224c7be6bb448b17238af7df22dadb3e24692cef45fb5ceecec41e270672f8178e1e2ee9e6e76d0f1547ed6d69953eb8c07e8b7efd02f832a714cd0fa09ee606fac7a943398db8f7c69b829ee0e1d5d7ac230771e0f1128ab2df0959637d91e7637f68cc57a8310f3a56db4777f064ed7f40736ca72a8ffd1fd01bf5d3aec79fc917b486d1e7bc95fc77ea6faa75ee77a1353bbc4d5ea1f6d49a6be67cdddb54f1c465ff43a527915de31b090ab29127564da5f3b9d3e95ccefd6e97b4f10fbc7ffc91fc2df642f2de86789c88a23d33ac6ea52535b366b38f3f7ef8309bfdfc8fd92cab0dfc83ce39f94e566b3a2ad73b3e26ddae5801dee7be287c85d581624635375816cb57fd5101eaa02a403db0e8d3b3aa1496105325d75097f245d76c75308cedb760f7b1f11f71643a9bb77ac664786a8e7bbd9e311cf5a706d8cc3c2b6d0643440d33bc0c66c55b4d856a67f991856a67aae34e9534476bfec2d5e4443538e11dca25e12a8bded19b88e9c89cdb3bfcb6762c7445e289037271f111ef806c89da12ad047656e74f948ae09afc9909908ed064cd2951a90ed88f594d52ae0e39d0cbc1c955e3c57ad0790ad3d2767468d35373a20ffb7dcb9e5a86753ae81be3e1c4b687fdc9a03f34fbd3a939980ec6fac4a2833eb54e75ab4787e39e351d0f6ca3af0ae209455064801e452c7015568abe5e81bede7de45d0aade38ed02d2c0ea9ea3cb2371c8ba4cb12f976cce5730a70b48e252b922f0ed74c419faa80830df4c6a42cdc6ae48147039f6ad49555ff725dd74c0f430132d7e8f89a1f6809f7920ee0ae8635b2b555c0b7da296c86dbcd3ea516500d2e674599e6e9e6caf1e9165eba63690ceb4516581218c0a9b59ef00ad81bd8428b525d50acc65a6ed623f50b62af58546d04afbf74d6d4c7bd3c7b2a887894857ca680da6fb2d284b23a260eaa281339988047389b4ea793b3291efab42c16284e0be1b9925be2b3a75b548b43ed9a222f0a125afac05d4b4385ce5a2b0a4dc29e815452c98eeb8029556d7d4a0aef0aeab07c7b5a9b57ec76a298b9137510c8af71a09e897179271eb0006ccbc80dae29305183094529fe27b696db1a24aa2e4b0c9256cf010bba4ad887015363b1ee69560da42a3799a2546f5b578e74ff691dcde4a92dada70d225a82b960e79a58202da6298d513d5965f7fe282320147ec94dbbd2cec6e9e35f34d5d26aba670bf6ca00414bc914001a8708e23131f9a985e777a49d92bba2526a22c75c1d5106324f99230c51f98344198a7bbd2ab81a27cff8286ff92de5722b37fa54fb138d5581654d69d7651065720b7ccc3d52cbc93cc3d32bce566dd7d1e474d81b4108d21f0ec6cfea669494bea89710dce41b3f08e52e79db5a513d716d8d9fd4929ab2529f088296d4ce9f3a43283c762909135a39b7a65c9854456c5358553d36aae8b18486737dc3d3867c7168918416a1648fa64ac024ccc9434adb044a5955e6527f2ea42aec31b777c5dd23ef90840471afa711f86a880ef306e6c8a2c02d897a3d655f7061612452a794d2f6f3f5912f2bab1e83c384e83cb332ccabd24e9d5fa59f57ea015f49f82c1ecfa5a5cf3d2a10830120920e5fc54352b0767e89c00a9f266d447afac37ce0d649fabc2d2d028b91acbaf7e93238ed49c6a02054da86ccd9cedad473ab186cafa64c6eecb139b52693f1786c8ea7668fcae021f6b55c0e7679f7ffbe4eb6ad', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#9', 4969, '2027-01-02 11:57:55.96562+00', '\x789ced5d7973e336b2ff2a88a6a6624f59b72c4b7a1ebf64b3bbb5a9da7db595a4f61fcba1401294b0e6159094ad75f9bbbf6e00bc2452a66c8fadcc660e1d38bb7f7da00152cd87966051e2c6ad19796845318d93083eb67cc6eca82d5828023bb198689d9156b4f1c238f0b0da0abc90bb0c4bf54781c5c34e7fd4e96129f40c44cc6c63cd44c4035fd5f654251322c0f67ee2baf0d5e1fe928950701fa968ad074436981187c2c0368903e2b22575f97f18f9960a1eaf3a118f0327fc5652c5973e502d18f655e5295981cff4909e6c1924c26292d190c6ab021fa21b09abcb0563ddace4cf9cbacc8abbfffa47f71741fdc8098417757f087ccd51c70ae544c19d0f0530d875eb3b93f96beaf3dbd60d52e02692a6904611364c848b5f57711c46b36e77097c246607e69313b703b15414986e607607536b74de377b3d66595367cace47e3319bdafddec594f5ecf1b43fbab0e945afd77d29078f52582e0559210f0f2d3ff14c29cd495aa3c56727a1cb2d6898ca17c1161baca296c7ba77dc5eb258021d632b84d70d221857b6a7911a26a21e530226dc27f18a115982289d1147041e298a18e92bd0347a394d41c8fc57a468780c14a1bab9d464aed2c35870ba64605f15469c6987adb42352ba1a789eb695cb6fda6d2235520d43daedabb9ffe1c307f24f2a6277431c7ecfec19b95bd198dcd18888c497961a91c027d2c609f56da227d2a5e817e6fe62b198fbf5c60d400809e4969903027a2e768fe87224c3a3e216fa735776d7637ffaf413f328f7a34f9fc88f31e11100c7e524381d8962684e4e1650a53e2abaef602ee20167e08f8817d8cced2c4ecf60d62059aeca8cee72d5c159ff9470d7863955110c0e0844283bb039293f9fddb1280691f0e52a76390c4005481566b656c045e038729c1fe13f5948f4d75edbca4c757146163b9283c2eb45d99c173727c7e55f004674903631376491f94729a9bff35b06dc5e4f729a05b3610a2bee14882f584d974751c2a2eee494cc5bdf4b5924e0b74884ca630700aa1fc4a988e62d72a2fccf1971612a50194a32eb9c91a76d6c5154c2c5e9ff90ebd1c1a48e9a928a4ee0f5081d1e4ce8f01d08452df83f761f8316fc129088c5b1cb643f0849e23312bae01019a1b63d9bfb6df20b54701fa8233081e3d2a536dcbb15b75684974cfa0c4a9990836d88cd1d87094501d874c4b43fc10660d3607873ffd2663176bcba8c120f5ccbe6eaa7c48f2ebbe9376cb350aec173b900d393732b53d5e890bc1e9ca6ac5951b71d530138b74d6add32f00a9f5d174d3b4c483bd03dd69e632e248f9f3e290f0288a49e262deec952e5b0d019e9004b12df4da9af66e5076db1244862c4ef448e76bac51dfacf9c83d978d6efcff644622f72d6847c84d5ce259f4b0b19f96805891f9319e1e39174dac301b64dfffc5a22b00f7f513941f32cea227928e1b9ef24bed5c117f25d08ba03c1e5c9c73800eca31989e1351097ff7b0f235f9d0111c8c10ce73925edab72357998fbbf5640a2a68c1823562204ac9a391433f2713004a6e6ad225bf3d6c9c7014c302327c0979c4833f672107af0371552be5c60b7b5d7817609a8a5129e96f08eb6448979b5002f1183cde9e569b320f3a4d7332fc8a2ab83801573c3052a8c09bd64b002e6a102c6ea0d4014b3706ba70076b096f149d168b022e707bf35301dd92cc8bba201c93806141cc65551d5ad2483012a3652daebf4fb1732762b13dc3b127ad5a6689be4d144067759b839c5600dbca2c65efa43ec5d2629dfc7c9604d078801b83e83a9a1af5bf5e1d1d3d151f3e04872e97011c5c63208ece2a60fcb4c5a28c22094c7f9779303143aaed6451c341c685bd272b1604b583250f30d54635df128995e2a76cb72fbc3bb7d75de6dbbdb5e46c0f3b54c88d963eeeb71808d5372f280b4eca9c2ca046ca3b384201a448d35970fd1c6337c0c75101bc3b0d99a5bcce8cd41e7b06acd236e7297c71bd920147c0df112d6c69b103b7d03bea3a37a3d5e219012c593d3d28cdce73197ca29f4b4a805b1d479354cda0dc648a905210c0605910188b83789f5086bea26d8b33f41810c0785d9792e97b2d46b8670a81b15a9e7fdbcfbe8e9ee3d24c0b7d97d7108fc9e8f72de808fa74719cb5124a2e823e40069d3821cf20e17b2435e1375a406973a96e698b72ca7630a6917a333a25fc6a7d7bf9a66ff46da09363f23faad306b49eed81c8698ccd2861f07d3fcf31054bcd8734648b74b062484781f5c0174ee9de1eb28e364d8cf59b7bcb0c37e4312873d451dd255186f97ac8240872595029f2f799de04017280ea441ee09a0d94099ba124891f19d418b4a06db6739e8b08fac6aef029f797fab9b041bd74b43213e1c4a9c0792f7f31b20465abd6fffcc9678c2f133d84f247d92a09b4b50f21981610183de9526b1bf2d848182169992b816481eede8062cff0a8cd38cdf5ad51a9ecf065b03747e4b98d84846c0953e2086cb406cb65b711bbd87cd1c9ab8b15132c13372cb547b378085e3d3bcf5b8255ac59f46b316c7f30f08fd40c13954aa74009cfd0cce4c680548875b90e6ae66383e181376cfac24a6a6cb3a780241e306d83008a76c9bd96de63aedfbc9d8188f0e014a6334fed097f08c6eaa3567046d2e66d87bd73a95860e73c62755363595fe63dba67a8d6d6a5a5cae199ed648c22f70d8733d762aa59d714a8e73d42b9aa76de7f40da7485f008bb3e306777f951bf3cfe4836a99165ffa81cfaeea282ecfd4af720448f27052ef083e8e0695bc8ea40719e54e0e7bef757455a63a1a56712f3ddef9ab725f50af11581dc08e2f83e72c1ee7757e6bc7d695168fa5465ebc8acf1c6fcd7d9ecf2dd71fb541e9582b66dd1ac16d1a435e3e7810c6e37e13d1fedbf77f278a35b2c8a3aa853c9072600db6f12028f1e91a224034ff19f950f01a6a2f76399f0f06d213e2873372fd61cb65149be9dd9a6a89af556e42563ee0f9cd67d94615c077c361f23a5454aab0694c0d976e60a7a7cb59db9bb17638b8e8cd00cae1003ff6f38f83d97804ffda5cbff5210280ff6d67d293ef3e7c1d6373a8fc190ad4343e04b66b66ac41eb0361c8c33b0887c6ca5140a029b93460331fba4cd3a1f86927fead1fdcf9d93ba326477eb1c9e3d5cd15f8452564bd8b38a97085527f2e6e7642572cdd757de752d1c65b2aa1226ad08c40301598a03ea852a0f8bb5c03143d759a9f0d281848c32fc569699bc7dda2790bb614dcc343351d540264068d6381f2bc7e80da2cc4d7ce415e092a96c3429530833a0ec6ea9bdd7a6a418810ed969b091e50ee96078e13613cb15dee327f19af76cbe5a1e85ceef677f606df4043c19ccb026cb04594ca0192054702f58a8eb45457299f58ecedc086eb4a6d6db2a99555c9aa0e6e540d8f7901aedafbb74085adca0b65027b64b072509ec3c5a2489548d50ac748d02d5588544d8b48a3d135013fa3b484bf7ad11be8527b454015e0d948e927761478c7a202e42f29047561ff19f67398acb4848a02abb29ae7493085fdade457e773f4025cabe95502f740a65ee219757ee920d93e29930ccd22f8cd2c4ca3552108354e8746117b4b2928cd35ea84a1ab5faec71966cf51528d4d94985148fdc3c079f08388db8cc108561c3dbe8eca36655785d7c8711d4f2982efc5d23bc95f5b82348b5a68026abf9d21c87d7ac552a2e2d63a7c74f5b3f0c9fcf71320ed73173a587d6f9ffd849ae8ea3aef0c5b65dce549602a6a7d2bc0ab0c35d5d18a861201285cc3a697dadc7a863b6a180401c6ecaede45c9ea8e25d8c191d0ebbb2949cb01cbebbb4921c5b414caec08638f1528d4df7ae52ca37c10af87af7d8ac5d4fc8e43b10e67799fbb571c9695f02be6b36c4e5f2fa382fab7c7c2df96cf52c79e07b25d885df684758a779b7befc7fa2dabd8e3ea63d5a8a9a7aedcdcec68c193ae3916d47ac328e5b9a763e9e9d5b69ed8bb654b1124e16eb1d2f6ed527db9f6c5a762550be4ee5262ada8ef33b76a2dd155ef1ea0683aaa9072abb6f795badcf8ac3107a410553c13b928049c8e01b8c65ceb6b8829d37b7843e535c03b185a5fdf8bc93af3c5fb6b2acc136fda9254abcbb2bcaacd53966fc25a80abb145436aa91607186b3156ad532d4d6416e7a52756e91d459fc9b9ba03a64a40a5cecfb2de17295d69fa46ba57e6b67e91d8e20cc423ef2f7a47deb637f0f89b9667b05c74d68dd937d992fb86cdcc6469e805e6eb9331838fc7c162f5214514c3eed8f06854b190ebd39e7d4d9aaf4adb0ab3bb383582535e48c6594c2ac0f91db83bfc9280bed2d1d9be518dc80d2afa864030c32baf351546f373cb4abb6e788c7480181deeba1952c722c0979d0dbfa1f85fe29db5d81a88b5b13093d006491db7386b2ca789751d855abcc4bfee9175836b564d34c00ac2cdd1c9bf76d71554ec64432aa857215c964d50a31d8259eb27f487ed21b2d0bda667ed4506acac731b72d8ba9eb2f2a98b138d37f1fb578c9acde85ecd7cd237155f0ed051176f51e4eb230ab7f3dbe2aaae40c462638401f72b447817885b194f1af7fb2a2bb67e79e57f1a9f08a537ffef9ca3556f2b1b1fb735d4a11ca51a35ca039138095d76d9c8f5c14bf328dee611c452d68117ae8f5b75a2fd6e6ba7ddde2675bee677a5518d62dd2fad621d6459c89ba9dffc00b9e921d0ee814ff10ea01d4ef50dc2851b9a8eedac2dfd8d43dd596cf3d3b1ea03ece2a924ac59f518c99f5e7438fe3ae2d8307aea50f18ef2d870985fd557e60c72eb6ac320a808d3def82ed1f2c588f2fdb748f6b60f490b77d7a2432e77e7624f520339fe0b47cf9774f3f3b6e78aa3f6b6b44a1f5c82df665fbf00becc2945f303a8d7b981fe65eab0bb8d78f2c69b929ee0e1d5d7ac234771e0f11e8a72d80959637d51e7637f68cc57a831cf3a563b4477f064edbf40731c5eb58ffd2fd01bfdd3ae979fc997b446b0b7bc95fc77ea6faa75ee77a1357bbc4d51a10ed49a3bc1bfee65aa7ce272f8a1d2abc8aef18d0425d9a813aba6d2b9ee743a3773bfdb256dfc03ef3ffe44fe9c7821f9de81789cc8a43d33cca265a4b9b966b31f7ffacb5f66b37ffd6336cb334afe934611f9abcad674b29b25f39474bb7206789ffb2af514344e0433dc60594e93f54706a8a3ca00f5cca44f6faa5298424ca776435d2a267773f4c130963f80dd27e6bfe591e96cdeea9993e1b935eef57ae670d49f9a6033f33cb519349139ccf032989d6c1595b29d155b96b29de98a479ddd17adf90b67ad9359e7a477d84d3d57995c8fddc78222380f8ff86dcd6d74453213b79a5c7ec43b205b32b7442b1d3bcf272853454486fa9909b08ea3a99c5332231ec08fbb9a342d1e22d02b8c53c8cc8919798b1c6629f4d8d061e7d6840efb7ddb99daa67d3ee89be3e1c47186fdc9a03fb4fad3a935980ec67462b3419fd9e7d4eeb1e1b8674fc703c7ecebc47b5211341ba047b1085c4d95e6af57e2aff7147b3752eb222e754b254795993fc5b711a6d65589a39d2452f9bbb135c59415e9171e1996e44f67c0c102766f31116e154681c7029f19cc55d9050b55778286a11cb250c87dc30f8c14bdb402d035e21554af8268ab9cc162b85d2c33541b145cce8a09c3a3d68afb6c8b2eca6d43605eca1224810948ad698a15c01b38528b325dd050632e37fb85fa05b15722b34382d75ff235f3712dcf13e7cb14ef2acfb95e6ff2d4842ad72636aa484739988047b8984ea7938b291efab46c1168a4a5f05c8596fcec519b194968dc31c4a224a1a50fe8da062a745e5a91d012d60ce4922938ee02a155b52553eb621e60c91da6fc25da93a8d50e937d121e777090df9240e78abf799469c701b69cdde08e01880674284bf1df89bddcd62081395c140569a9c7c1826e53f830606a2cd603cdaa8154d5225396ea43eb962bf79fe5eb4c9f66d07add20a225c1053b37e40451aa07ca18f51307f6af8f3af9a65be1a65d6567e3ecb108862e69355db325bc2a40303236e5008d4304f9f88462d75256fbac52a12b33b2a6722ce4111520f30c1c6988da1fa4ca505eeb7562d7244d77bfbbe4b7b4cbad5ce833ed4f3556079635296497419ccb2df071ef91594eee195e5f71b672c88e26e7c3de084290fe70307e5337a3a5f445bd844433daf841a856c987d68ad1d4b5bdf4a10599856bad8a2196c9ccffb5370ea5a794a4d143abe0edb467531a8a659aaaaaa7ac941d9954fc886ea2aca098455cee4dcba3e44f72498749c1298e94954992f2a4d03bf58548abb4f43c3c961795a29f9282c51080c5e0c221682cda1d57b9825b8af47acebee0c4d27694aa695dee17d333dfec245d2e11509f80f9e1f18004cb65269ecedd0cccdd4823c5bd43ee0370d797514da3db5d7abf58fefdeda8022958e98701a55b0af9281f237b424a89300c8a7156f82a1f3680b0ee48b7c2cf2bbfa156bfe37c38cf59f66c1e230677a104f4e4531ab0dbabb44141e8ad2c82b3bd93d54fb8491f2e83d637b6a6f664321e8fadf1d4ea31155025be51d897de3cfe3f753d7ce2', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#10', 3641, '2027-01-02 11:57:56.313971+00', '\x789ced1c0b6fdb36faaf702e822641fc90ecf87549b0dd1e40b1db6de88ae2803a932989b2b9c894474a767c41fefb7d1f49c992e3d4e9d2adbd42299a487c7cfcde0fdae45d433295c569634cee1a2aa569a6e0111a973209b380858d33d2509bc5324d16d811248b258f19b6da4789cddd96d36b75b01566263265a1b76252f144d8deaee96552267a4244616a48d284c46c4663fe5f46922593348529e425953c9db7144f9368f992a4739a92355584dd2e631ef034de90059537309fc77afa981c751d7249268df2cc49e3f8a8db39216372ccbbee09695e91c8e9231a1117332697920b24bcb17289466c4cf6a0554546b383cf04304a329c6bda737e248259900b3d32c964c0346f97349d971828db4a066d2e196b172ddf711ab3206dbffda9fd4652a1a2442e54fbdb445856b682a55e28590b680060ef1a5ffb4caca8e0378d6bc420ce344e4baa140ecc648caff3345daa71bb3d033a32bf05ebe9859b899c190cfc38f1dbe7ddae1bf487ee6840fbc38846e1f9a8ef0e06e1a03fec4723a7d319313f7202bffd5c0aeeb596c414940469b86b886ce16b351ae53d566ff25156ad90d572831d3458b0f69a8733966a3683de6ac2418584194d9501a1e88219e1122e409318d12dc8a13312c96441cae245dc4af80c9f8b4f10272a1fff5130ea7d7a0ea1a2c5d467b1d1c054723a636352f518854684462394d1cf64b1b0f671f155b349b4161a00a4d9bc9a88172f5e90d7052002aec0389689984ea713f1b8913ec37758d8a7a7ffcc781c9e9eda2509b04c840a79025aacf922d89aa9744c049fcdd39833059c016ead791acc11db286a219c6f1329816486b0fc0d995a8f28a7630d05990090cff48bb50b723c353e727a82107ee52260301b508f414e29319d664a0eeea58247ec6667643de7c15cf3455584b8a61b84f70afe93a9e6f66ad10c0a739c9e91e9034941e3bb69d564a7d7c79f970f393923e80443cddfc2076a29fe8bdf20ebde8db6384b16729448ab847cc93eda5ca98ca9f6e804e2c737289f6506d2230a152b4c40cc224989c56fd220c7684367e4b0dd4ccbaa383df9077937fc60a4864f45cab89a3f8756ef83d1eafdc5bc4249fe9bdda620c937730e4a8dca4ec38db6454a227edb22d3b6cf15a03a8557b4d4f59c09c253e28355c39a53a405dcc894a83904fa1ba5d7e502103e236080302005739e9235ac8cb60c2bcc2019d2f6883d60cc137111b214cdeaea426560b77273f55322d9453b7fc331a7a73f0a5047c015f209068905baa6284e2872a2505bf2b3008a1380efc7e00568a6189245810b5c82f320e966c994715888694a25301c060ac3520484c4a56ba6599a81c5835f83cc462fe7f4d15dbefde9ed7f0cdeed1cf1fd54bcce34af3690a028164755827e019f030868c60b004e81852c8e5176541006c9200a220e996c915729919950d66b822b023126598a7380c97e72dbd20e56cd27e278221450d46413b1dcc028d125cd05b840b1d2bf9ab9af6f955f41c8023430e52b886030912f010df0cd880e3a201f1c6033771e9797d67937ff9888001879451649c8e2d622061e5f5cbcfcfee71f5e4e449489a085bfc8d769e2cd691c1d1fdd8277664225f262780b3cbdd2e962d102ecbd22771341c85107f2ccb2b292a35bb233170552998a1325839451e0fcf16ee7fd44006213a109b2b494116f36750f20da345a015407370c94fe72b558dd92666247af16913f112736a4bdc9f51df50c55ead5ebdcfcb419b7c89b6d3cc231da124d8cd2210cd5f689caa4aa1ad424a7a746146015262e519587aeb0e8ef3ed67f78cd6fadc809281b92786c963ba9e2a1f9b0e5e4d81d0fc7efc9f5ffa612e4597aa47f7eab50e5c03f74bc908605601880144af2397afedb43ae19f88a817664a01d22dd72eb53d25e96e8d6dbe2ecd5a205e33230252369ab0d0f544b65fe15060bf4f936b7db4cc924eb74fc010609939f82035c4e51b97c98a53368507a53bfec2f84c1852e772a66b0dd954e9acb868e1d5b7af0ed80b9eb21c9761a1abd4eafc11200a64ef34d9d8d5830604a8888765a8e3bd4d5c40ebeddcf175f47571b45f5e374b08800876f19af9d1b4eafe2b3771bc3d42d0924491e330bbcbbd63b0152a5de2c49b01615591c176d3e2d35a193e4e9f6dd641ea608b34d1c744fa57c46abcddba4c24305b31df71a999929a16aff54fb27ed9fbe34ae837b6df85055a75c585281e727e4582752efe9c24ee00ee2a85b2feef031d536044932b0e898f77b1ac7af609c9f45119390126f169ec0ba0225ed79e8943c05ee5bcc3ce025f5b27e6fd230c3561cd2701e73486471f0529af4b2717f55a070af35432f727c926355f0ee31bcbeca521e1718ed7b8bb94a2fca1d576798c43ff5974568875a2b482fe46a49d360ee753c1633dc6c5983a7f2861ecc44315628fccdf73bc747e0b13be31d4cb1d1d9d7e88edf43050ee88e0da6f8dc2b3d9f979efba5e741e979587a1e959e9d4ef9c5d12f27e35cebb5c9e4960d1686fb36a915cf8ac61932c80551428dc86e81fa5ca8fabd00e21c06d23b08c43d0cc43908a47b18c8f02090de61209d8340ce359042dc2d88ece833510d40163d6d1fefd16984656cb4d45100efbf17b8fb3ce0832d70d3d3c20d0a847f5e026cbaf6103e7c747aff09d3278d206af91287f74ede819139d73ac61428e7ee04bb8e8f46560c276342da6d50d5a564a11a6beb3cc3dfee56492baa0ed918ae3102767551b0388f43d15b287cbf6744abc19779c69d0aae9871790661a7a33176f5c2dd6b80aaddb9087f6533f426bf021f940e51926e2ec00e21293b238067e7caaee5ec92e81aba103b4d94b325a76c748b2c2ec871909c0442651427eb1f623ac3255f987179f3854804bb7a8cc0aa6dbb0fe4192734d4ea00ab0d7045c72c3bdef5e065d09515ba25b174f7e6168ebb2fb730337a8f50def9a894efe8709a48adc44e1756eac3ff2112dd33cb0230c07037643d467e2e5fa4e5bc440b0dc38216f749b4a8f51349298cca393f6455ddc754ce0670b315a3fde16e887f10f5771ae0f50e528e3459c66cc5e2fb9dd1cfcedf00ed26fec0df57afc977d96249be895226c97603fc17aa14f941a78c63f27053ff2eeaba4d768b2bc0db652ac1db47fdde6e93665cd3e7a9baecf720694bf9026cbb1925b209d122b869a2cbbb8c68ac188109b89bc69a50f2664bb347d3d41b9c4a03bb076e6bace1ef13b65b001a80a44299cfb170efd37c500ad50b0bb294e2062932c9ec80961a71f7d7d696e405243cad6d5fcb8cbec0cc71758b799e796afa9b146aca1048f3b1f50e39d662029a2031045550490c9c43d5d40963b0cc5a38cfcb8778f9900b883bd90d9382c54aab3cda212654ff1789fba38af5c64a82bdd10cfcbee0e85b2007d206f550df74a59f4fcb6bfead289a2b3bf3ce74994d4a3b0cea6188e7727399891bdc35afeace612cbf89e32d8a077103f69510cb113a80447587a3aec9eb9afc0be27a5d93d735795d93d735795d93d735795d93d735f9f368a98bf2ba28af8bf2ba28ff1b8a72fd693d00cd24f3e26456fdd8bf2ed2eb22fd0be27a5da4d7457a5da4d7457a5da4d7457a5da4d7457afdc1795da3d7357a5da37fd6353a7e6c6e75cc9c80375ffdc7c379a00dfafbf8779386cafcdf590029cb78d218b9a11b469da0d71ff6476e1792ecb3c9f6abf530447f877ed2d007f9aa4d956fdb974756be6d6f3beeed91643ce7f4179e67d0c7117469f1f04cc2fe3322e05a2445cedce18100b6e221188fb92fc0acac1f4128370d9d2f3472e05b10c19c0537ca03713289bc4068daf9dcebb312c0fb10e4991f9840f23b2538a54366e82272f28a831583a81b86ce68d0eb75dcbedf67b4d7ed456e7714f5ce83de79d41f749cee90469d7ed077bafe88066e2feafb8341e89f33b73bb0074ba8d6004b0238dc5426b1c5c8d2d6a9d2d63d44dbb5d635c5b556ed9c8a06b53427dca34c992b06703404d8ed0b575ea009d4d04c03bb0d985cee34aa64c1c059414d680e9d94bad6922e971a64a9910b4f245ecebebc0358ebe1694a6f9ea89d76c66762b75930c8633d0a8e6ccea4b7a0c19c0bb68317e5a127f1ac528525890f9c5ad19c57c0df24d22a542882e535ee2084cf542e05c9803e31441599f11513f666077b9d88bde2a3b1ddb6d3ebdd70e31e8a133f9fc99520e8f5a4a791290e071911dbab36debf079593f9a5046ab3dd8aeef1812b8b8d36bac5fd269e6d69fca958aef5cc6c817985bc35b40f925f656ae5c68aa2d3a8993ed8962b74e9d09704ed2f248f27d373a7999b453591b4e7e3b2fc428b87f9a4bdbac3ce7e52b6b017e853938647d67b18f79fb0ca4ef86f5887fb20b8ff912569c507da9df9470e14ce92746b5b09681e35efe838cc99cc4fef08aa271007a3feb9e30c3bf0e3763a78214c2813ebf7df992385aaa0694143e6654b6fcdd03357e2c54c80af0fd1f64aad7b3804492afa5c563a7b1803dbd5f6355933f0c81eb8986a48f83d0b67bbe14826591e7af3d605e46ff4866dcf213e3d467c6890ae63441d23ea1851c7882f3d4674ce87e79d7e67043fee70d8fde2628466bdda8864690aaebbc69c513ba5b1efbaaec2655beb48a1ce2dfcf9c7fe7cbe72cf5e5e3697c2575ece18f5c4468bd5de0b0aaba1499b81a21b553494af2931c65405d3fb336010b3ed75128f0f2c55e6778d75227319dcdd57ecac7ca340430b0f2b4696428ce661b9908cb9b9d4a06128f9240b6bfb30ea64f5b572c9c3fe5b1b3281bb3b5b03c33dbfa293aa9be2796e6f78fcdbee5eaa5c04e915b7ec55b8862b208fe1555f8185a83ce0e49e5861ecd084d3cff36ac7b3e246422f0553353239784f184efb286350e2767f1199b3bbbd686f4934ee4ac7f981ef076ed0a5fde0dca77e3f32d96926bcd266e1f5fdff00e7693e47', '\x78014b2bcd4bd64b03120a0e25f9f1198939691aaa15560a25a979c5f94536161599c646769a0aba7608913443333b856a2e05055503055b85c4a2cc920cbde2cc92fcb40205d50a0534ad0a25f9a83a81fa8a524b4a8bf240da9114834ce5aae50200efce2ce9');
INSERT INTO public.verdict_details VALUES ('acme/widget#1', 2829, '2027-01-02 11:57:57.226009+00', '\x789ced5a7b6fdb3812ff2a3c154593c0aff81d230db6b7dbc516d86b8bb4ff453d9992288b1b99d492949d5c90ef7e33a42cc98e93a668bb775da4405b6b488ec899df3ca91b4f315d64c69b911b4f1b6a0a0d3f81982b1917118bbd16f1f4f53237728903915ce63c63482d7f2a240f3ac7c34e0fa9b0522ac3e260c594e6526c8f32a5a45d9050581a132349c61634e3ff6144e64c51034bc80bd84898b134931da338158b22a32ad0325bb117c4a4d49035d5845de5198fb8c9aec992aa4be0c633cb6c469e0fc84be27bf7b3f1bd83e7542d7a2df2bc7f484e6f32969840f398c13aa30ad622995c33553d194585cea5660105dab38af1693540debe0b3e9ebf7afbe1fdbb0fafcf5aa410dc0431a70b2968066b129a69767b4666e4c030a1a53a1d5e0daf92411fe65684be251c92f6d92e0d859770b1602a575ca0babc559f5871cec81e613e2442ab52be10a06cc590532174913bb5b5ab751b154bc1dcfbb646b42c54c42c6a726ad206345437cf8a0517bacb455e98ee07bbecb7dfdf757f96a204454dfc28df9cbf7efd0667fec269c622a33b519ee32be45ac06ce07ce1fdf42f9a329d9ed315d729159754e1849f942e62a69654789f70b359614f9353ad71b850193ea6c6e47ad6ed2eb8498bb003bbec72c5585baa85fdd10d3319764783413f1a4ffb27133a9e2634894727e3fe64124fc6d3717272dceb9db030398ec2ee373de5ad35988c82e0f19c379e2896a1b5a8d166a434a1cdacd2c23437525de3008d96acbbe6f18219ab1730612b05b026e16653ed5868ba640e31046ccca48c584a48a34bc244ecdda210331ab2cc091d71b36033b2ed0b007c6ce1ec54776b487c726859965839fd47bb4dac981d17d26e9ff9e2d9b367e4bce286bb709ec117f3f9dc17f7a3f99bb986f24d4747ff2c78161f1d951b20c055c49a704112100fca46b035d36646045fa426e34c13aa40626b6ea214f79e241de4f306fe92b93d69b5b3b6916d4bb1d098b7607cafd060e462fe398ccc3f1dfc1f23f8b045d04c63125e93f95d2bc5b3d7566a05ff3bbf6420b28b517d2ec5623846643a8d033660dde55a174c774787e0d25f915aedc4aa9dc4129423a421e5c17c8f1c20fa5be433883fc4fdbc655706f6f331e5a07e0d60a7f1b505012509bfea907937e41a3637874784c83a65827043428013bc026003530c40654ed68a1bc409305940544501121c01a0f8e234660680adcf4e75b104505e9f9d33670689924b32a831ae11fac72d02504beb4ddb63744ebb9bd5c873ae1c8bce32e328eb75caa3d4da8fae8d6b870f1a296c7a662d01d7f9222944d4c17fc84f56a22e34cec89d3885f4e3d963c215b9f10521cf7b8f0fc3c8fa8788c47830c520740a3cdf1d69f8e2b67432a0f3ee46e9f720a0b050ba8658aa59966c2bf73dd58681de1097021041894e5996a18fa28230c8c810a719985687bc314441102f35eea0230b836b40d7a1bcead83de9d41707bed0cc9036f3457e0db3c480b49764c5c4cafed3de78e44ef3116c4080491abe82e8020b790edb00d1e376d0138554b3f6c6afbc7c5902affda72f22f0c86764296396599492d3d317afdffdfa622feaf6412efc12bc99358f103835e2681c030fe4b34f558f8568ab647d483e8bcfbd686be1abf0cf97a2f7f66b50fafc784b14023c16206a3f686b4c1fdf8369d09a2facb64b4537b5da76012fa559db802533d346270b3e56bfccb2d5b21de50569cb72c56a9984be382ccde42378261b81d0fda29b7a738e18c75fd6f17708ce28dd16ceb1feb21e7ea4a1e96deb6a93a323075370fece6352f4fe2e0b7e0ccf9f4bb8133034dcfd816377b8e3a2f188b5a06683d974f640dafe54035df53b9dceffc032c9bfefea09920ac87f3503f8154a416a5bebe70796ef033e637fdcd2457836872c0d7399321fbe9e13bfe8f5c209263f2ec387e094cf11fc21acb29507189dab6af6770a20bce53b2d0510d7cad61e4d3f8303b566f0e911dec64e93f552f439b648016b05beb64472cd08dc098b242c065aafd31b4e6c21545562c758d9407c2bcf625d15aededed2ded689aba824aa9439fe179f6c1dafb409165262d1278a2cab68216d90d0e571533fbb3cd4d583258943a2ae0d5fd06d729d7f06a8b372e0d66e66e18abb2797f4cd92c12747f5d74bbddb859403fec0ff902efc522c73f22a31b04757bb9ab26ecd24d4ade02ab6ea56f2ab05f98c3c54b5936ed7be00fe7fe06daf0a232defba647ecf739671c1207ddf79132df00d381b3cdb66fad67bac8342132c140bc054b7ddcc93a13e19ea0f27f5bfa3a162bc2f130eb4d066ca813d222e6c8cf56e409545f8079cc4f766be1747bd704cd9643c1e8d7be3e1d8f75a7e1dd3618a0ddebe677b3a2509586c7227cba32cce71a5a04b6669cd1e901d31eccabdf1fbf4756a4bf21fc4aaff4336773ed7ddc152189262943326ab20e70b7f2b5bb5437774f2888cd5cd935beb6da50c51c1f7eaee6010b2442ad4fd609b4e11e9403e6ed5a809300907da10685c0748ce208f070a0afc16a9cd14b289c2ad14b21cb82d2f85b014ffce79bab5bf00517e37d9de5f4f00ec1545cbbbc14c97ad0066a2bca2726fb73f01489798e8638a5f32af5944298b2e41925a836b42a17ab31251b60800db8ea9a92a8178874fa31f820de4e611abaa211c8c06c78393647a328d93c1241af687213b3e1e45c3de304ae2e9244918a55134198d4efa09eb4fc693e9340993fe98f646ac57164ed47a994d7122855132abca8b906a6e1dd0a2000d6eee8c9242bb4b269c42e3b87e405cd8cdb9f06509ec2a622adf216aa89ba4805a2673d5506368ad689e5b960d22178190c1e6e89b01104d805dcd20957a87cef842ec92056331680402670a705ed228059fbdb32fcae340615d5aa9cb567a21687145377a048dc9c442a05264a9bf10ef82be121c1a7c86ad6621b15af01513e5dd5e79b75ede777b757e67df77c95d08a92ad1a7fbf1afb81fc71b5215581156c6e080a91ab577b6c7a1640e5383ea623b2829de5f94335a7cb98c30a8f46cdfffb7d4d4d611ef3f5b3dd519856d116dccafd13b5160ab9586f1fa7fe3a23746fc8864b36c3f159b1bec87724eb4ed9af96772cbbd8cf7a698ae5f744f66f96721cd96832debc37b3a690b696a1390621150f78c5ec935f79ebccc9762774fabb03f190e26d3939393e964d09ba26c952c03e1856bfee94a0f4b1ab3a0c88335c350b515401702825f1ca0aa6bea1ead422e8f418835ba8419c045d78f202f085198f66dc7c83f8a78b11b9f952c3679c486bae420d44bb6e9185ab8e86b21739752dc7829a3e5126fdf971c550c2b0d106b912ac07ddfaec5d657499b8caf11dd3791dc191912cb3deefd506d3b725b23d6f45a5784e66d916359b7bbef9fd8c8046fbcb5541b51dedc6e9978b33deb591d6096c30ce41e601c4d1fc05d87d82b5bcd4e39a5f67bcdc6f5fe4e742130b9afe18aed896a90eacbea775a7e73b6f55158507d5bb47518bc9ac3a3c32341678c7776770ef8a07b75b07381f807f88aabfe882b30004c27c1c77ca9620b9db2478087dc6d11945f7b392bb311309c8ca6bde120ec45311b84c9c4659985081a45d9a7dbff02e7bb0c06', '\x78017550c14a033110bdf72b86ca420beba2b5a752173d786dc57a0fd3ee640d844492892d94febb93155261358781bc37f3de9bd1c91d1a2d059ea2b75f34ab70054c2efab05e9e9627fdb0686ba8f6bfc0c500cee1b6bd36fe60709e00547c34078247888c7b4b1fd637d87522916560a49327eea47b7a6de760d0f5c9625043a6a98492e141770e674b9a55345df6e090a806eb8f14ca2f39c3aa33d87b8756508d36522d3ef97140173f7d248542dd14d3752160b355ef6fcf9bddeb76f7d25e24f16c748f02fc7f8bbcd7bd581487c6518f4c79dbbf8e108853707966cc5e26df980986c8');
INSERT INTO public.verdict_details VALUES ('acme/widget#2', 5787, '2027-01-02 11:57:57.92385+00', '\x789ced3d8972e3c6b1bf32e6666ba52df1004951249f568993d895ad72fc5cf63ed7ab126508c7804404023006a0442bfaf774f70c2e02a440492bc91bfba0c039fb9eee06d8b86d455c245edc9ab2db96888d381170d972dc1b6eb78e584bac97611c2cb1cd0a96a1eb716c559711360f3adab0d3c3d688874114735b5ff148b8812f7b7bb293475180e3fdc4f38e70037fcea330727ddcbab5ea331a30658e010bdb2c0e98c7e786e7fec6d93b2372e34547b871e084ef082a77ee03a811c7b9b23d052bf0b95a7249238324b23861171af1a28047d41591d57523cebb59cbdf5dc3e356dcfdf99fdd4f91e10b278896a2fbb7c0571875ac90360aae7d6880c5ce5b7f31b9bf327cf7aa7581107809c1141a42e0c024f2f0eb228e4331ed76e780476276603fdab81d44730981e90566b73fb186c79ad9eb71cb9a38137e3c1c8df8c4d67a2713deb347136d78621b27bd5ef7b118dc11b33c03788538dcb6fc6469123707698f629f9d849e6bc1c094bf48ec688d5d86b5e4dd6bd79ef398081de328680f42eecbd186908b0863c9257b99ebb378c119b5208d8e9813054b56643042578068f8ea201a3f1e22cb0b84d4af87c384e2e61926f7a41cc6916bcc39e84faab99948d852248414d060b9540a72fa55bbcd480ce55cd66e9fcdfc376fdeb06f710d840274bbd3933a295880df419b8f985a5a35a1facffccbcbcb99bf5d87810711516c439b01512366d78660fc06c9e8c6de9a2d8de80a01f068ba5afbfdfbbf26ae67bf7fafb664404ddf160826083911cce7d75cc46063dcf922f65c00d088808cd76e6c2d60bdc0713ab80ea007abb8d0bb0cfc393b87a982336b618049121707f72a2ba20f0b37d6d74ea763f7fbc37ebf7772321af6073dc31e4cc6c7e363e3f8e4447326f6f1d0e213cd1c5ae34384ef23fccf2e69cfd5b26d65ba7b79c42e2b5c85c6f3cbb27e5f36c0e1590dcee111438b693373cd2e3383493cfdcebde280edf9208739e2366c61c59d02f00545eaba42245c7407876cd6fa9a64310143c6048a991d00d3fd204e4574d66207a8fe47cc838d40b40c96a9eb94ddaf72974561bd3cfc1f763edc1bd0e1cb003ade1bd0715340a5f97a2250510abee7373148c1a70528a565f8cc0475a43d3aeca3c3dc18741d8c81b243a8edeb20398285d74c046cc1230e7a3df34f6d1ee388b353912cc186accf7e4c7c9c0da323c13de7b49b76e0f01f0c117380d0451b02b6ca6062c16117001b40e0e0f7ac612fcfe6114011b328f1456a0001add4f21d31302f8b2089713e182433b8e990c5128b997f30f3058f599bcffc383242f68e5b8b0088cc6f0827f4b6d89ffe3c6bbd63dffcffc74f331ff6383864b7339f49c3ac68ce9681cdbdced2732330d2d4b330bc766c44c0bdb66958571c2ce107cf43731126ac1da819aba563cefcbb991fae01467fc0da4bb602f5a38f362133f33b856f5dd3f54134627705cc84696e08e40040912cb8ad69880caae8c3079ac3dabfb27fff5b42dd7842bbed076d9b8702ae92701e193667b3192ec1a04582db56260429ad416be07beb3600080cfc30851da6d026690024fdd3cf1f7ffcf47f5f7fa77ff3fdcfdd703dd0b4590b97fbe1eb4ffff850dfbd61c974a4afeeb9a698c2789c872b00f140b0d9599107a7a7efbef9df6fdfcd7c27f1ad0e7eb0bf84866d834f7bf0360e801b62ca62f80ca2d33fdf3883fed9117b4bc71f9c8d83fe216b9f95bb25f1de5a3df6419df260f5f17c8b598f4d81a236bfa111bff128a819d3c151b0108db1dd250c91eb77f08b02e98836d8004cee1b24b04aba2ceda65ba01d722db53f1ee7ee684813c06bf1b2f15291d355a63808c7a6e008cb4067201dbd4c3c472e90d2a4007a044bd885c10ec41ec2cdd6a0810447ba365aa83ab8d385a63894666424948a9d1188be1ed04a87b5c4419e782074debce3b8641ec481e4836226e83eb4c8653716a8721a978c38842e3eae5cd90fa40d248b0c01ead41673b1559fa52bd6297edd5ba3c9b76aff4a30ccfc43e57d7d0243eefa702ea0df8456fde38fa97da7d3a3c370047a976003710c99fabc9bec733735d0f5d6faafae80430a15fe60c44c74f6c461d964b7d9fbf76442e0b0a0c3206dd2a829f54bd3d67e6debb0b6f5a4a3d5b46a9b8367fef701b8bd1255174fc5c4b3f1bc5a82230f01a93d559e5bea69b18581e727836306a30270425953b78b21299b7a8e974d280ce7a1a8a36805cd0aa1196091c6f74d76fa9b9228d40e949a035a6d839d2459b95d9d8ea69a36dd9108785410b19fd94afff9a504a006ffa233047e0e5824040fc5fc69cf815f6a4822b714204d56124510bfe5a498b2b7fd0120356b15d19ab50edef6fb68d00e002fda28b3b18f25420ffe4d99940727386db5ecc0b8041c16c93cc5e18ab488c43cbb04af3486684d056beb4b364b7a3df3845d7655380ace5878890263c22c8a95417a65bea23eff04ee5cb891a802ef6045e171d19dc28e1c1ffcd6c0a9a261413e155d2b8aa841c0615d9968b822303850c546487be0b79c50f2a00c70ef95c02b73729b200fc7945bc8f21d7d4c1bc029a1684fa700ce2e83b4993b94f989009c789dcba5cf2f28ef1789589f0781ad782749219b4dc3ce3384d2c0e6dfcdf47450a94af01d254075d9c62ca9d922eb854d5202b149e6734ad3b4cd69a929bc7766ffc133870f9e0967d503676a8d37dd8f5944655db83ee55a538e7108d57859e4afdc30945947958dc24c8ade344dfa19332f045d2242ca94e5e0954410228f28b8e6b61e07052c3d34c9b66e52c6ef45ce7eca34fb1eec42a48598b4e50a3d707465311dc3131c93be2e586b08a5e769ee52a110f13908044a898e265975dc9102cf657ab16c83fe38a9bfb8937a73da4e44e0146fa1831ebbbe5a07d038640714c6eee8c2ce2476bdcedc0b4c6035f69cde8af552f7314984b4d1759baf5c8bebbd19c81c76ad5ce19aaee752d4366b85910c65a0375e8738e92b38073b72d6dd191292a8787058dad1f5ddd825e18cd4b6280531c9bc5c269d066ba4d00213fafd02cbd2885badb032bc04676a63196816767773be94b9be6509a9a285f95a3e7d78fff42c4b505c220d79e52ac70df0b87f9511ad4214451b410ba4430b7cc8279cd084bc477448824b134b7bcc5a96d33123d28be111531fa3c3f35f4c53bb203dc1e1474cfd29ec5ae23b0e8725c6d374e0dbfe24bf1e808817674e19eb76599f8560cac114c064b0a2f039cc30196839ead632ecf05f11c4414f42877015d6ab825560e8a0245270fc12ae635ce804d9813050361586f5a5aa4b861411af2c5a1432383c68d18186a82aeb02d7aeb6318d888dbe9f2e293e18109dfb84fbf10500435aefdb3ff139de37fa09f447904d8a8cf52908f994c1b24083de990251db64425f9236a4d8189992833cacc806b8b292188719be5b456b703ced6f2cd0f935e1d19a1001537a8b349ce3c1bb31cab5d17ad8dc31c009d24b2a78c4aeb81cef057070bc9fb5ee36582bf153d4dc4ac7e33748fabe24e7408ad21ee4d43272664c2b9074b041d2dcd40c467bd384df702b890dd3e31dbc7763c40d68c32134b06d6eb7b9e7b46fc6237d34dc87508a46a3371a916778512f3943187332c5d955ed94123ac8111fd7e9d484ecc7a64ef51aebd4a4785c73bccf45809fe0b2c76aed944b95754a8673d82baaa76de7f00d26085f0087b3e305d7df7ac61c25e28d1c99369ffa81cfcfb6415cde49ab330408f260bcdd10bc1df66b711d920519e6460e67ef347475aa3a1cd4614f16eff849b12f88d710b40ec88e1ffd871c1ec7dbec5645d7a5148f48224f9ec4668e36f63ecef7a6f34706db1d6bc1ad2b3db84a7dc8d3db25b8f1983b416affe3ebef98448d5de65ed525ddcc73303fce828825beb1020f10d57fcade14ac86cc2b9cce66fd3e5942bc3862e76f364c467198ca3cc891f8596726a8f316ef527da031b201beeb0ea7477a44a9c3366243f78c35de6093edbcbd9cf276d83fe94d8194833e5e6af9657f3a1ac27f6d57fdd1c00380ffdbceb8477f7df83ac2e1d0f91334c86d7c706c575c5f81d40791ae6e2b68236928c0d1242cf53872438f2b38243eedc4bff2836b3ffbcb0dd3457c71c8ddd9c519d845c96415451cd49842929f938b8aeb8aad55d3774c8236da1009e9517730d0e4d231417990ad00f15f720990f06c93fc6c417997a2e4a7a563eeaa4db3168414ee1213c4caa90492e9461c47c8cff35be8cd5c7c651c283d516c87832ae1bae138e8abafabfd86052e82a8b69b89e3a057bfd91e388e407f62b3dde3fe3c5e54db1db43e334a7d546283af6060c49dd302d9204424e100ce8221817e0947daaabaa44d2cce7620e03a93a14db6b5d42aeaea60a0aa2ff932c0537b77085408551ec913889141cb4178f6678b049528b595397a8266a986a5725ba4342a5d13e2679096e82f3f54005d1a2f01a82378b6527ac55f05bde3a886c89f9309f219c907e8cf7ebc521c2a32ac4e6b1ec6c194eccfc5bf6d36471dc05b25bd8ee14be0e93259eadbecd25ebcbd972719358bc46fa6618a5a358c90eb740c21f87372414aaebe8d19aafbf1729cd1ec2142aa682312538486bf1f716efd40b836e7b082158bbba711d9a6e84af71a31de86534ac19742e985f8af3481d4622b6902c37e3e45a038bde628917eeb36faa8ee07d127b3dff7106997b950ceea4bdbec7bc444756fb3ce102a63944784a9e9f5ad00ef326ce9160b23240a40e30a825ec376ad0798a3864e10d0985f6f3751d4ddb122beb727f4f4668a60d9e3787d312ea4342db9321566ecd00249f5e73e39cb54de0bd7fdcf3e8962aa7eaf43b0f6477997b997189685f00bc6b3ac4e5f2ea291e15fbd16fc366c964c7bee8976c177d9e1d649dc6d77f972a85ff19a1857a55545534b5d1bdc54a4e05ed31c4786f58c5eca43b36369f66a534eec6adb3c0a92b0da2ca57db355ddae7d7456acee80ac1e25f82b2c9f7b756789ea7a710745c1514729af2ebcaf95e5c6b9c69c2005afe281941321d0e93510ae31d6ea1e628af40edc507875b00eba92d79742729bfae2f33535eaa99e98d7d56d59b76ecc7d9a6fc25980a7b16584862547eca1ac455f759b682920333f2fcd58a54f147d60c7f209983a0695263f487b1f2574a5ed1bc95e19dbed87c406660efe488492d82f86db66008f3f0f7e00ca4563dd187d93cf5d5fb7b999cc7575c07c793ce670f93a50ac4f528818a2637d69889a835c657b760d697e2a6d0a4cf5706a444eba918cbb984604c66fcfe8f07312f4895267bb56d58517d4cc0d01608e775eb774e8cdf396b57add308db4071bf1777119a55e0b031f971b7e46f63fc63a2bb635606b636626a10d9c7addecdca2394db4eb5588c563eceb0e5e37b867d54402ac205cbf3afe6f8dba829a483634226359c35c9e6db0453a226eadee911fbe03c8c2f42d33b7de64c0ce6d668396dd36933aefbb39d13888df7d626c0946774ae6bdb6a9f8b1878c7af888a2bb7a45ee76fe585cdd1d88385aeb61e0fa352cbc0ea22bf227f59b5d9d35a15fdef95be38c50faf07f258f561f56364eb73594a19c4a5bc4287744e224f4f86923d3071fcdbd78db15e04b597bdeb87edda223769badcab89d43b6d99adf954435f2753fb78861550aaabdf30209e4a649a06ac2a7f804500553f58070e181a6d7966b4b7fe3b02d17db3c3b569fc02e6625e1ccda4e23fae94507aba6bc3a1add9754bc36dc5877b85f3797ca2f7adb7ac320a871d39ef929d1f2cd88f2f3b708f6a60d491bab67d13eb7bb73b627a982bcfe1b470fe774f37cdb43d9b1f5b1b45a1b5c22bfcdbf7c067c9e2c45f304d4d33c40ff3871a88611f73e785392134c5e7dc932f22a121e2f2128fb65c81acb8bcc8ffd21315fa0c43c28adb68fec6066edbf40721cb72e8efd2f901bf5d3aec7e7e44b5213f1e77c94fc776a6fea65ee7721353bac4d51a0f6949aebc8fdb28fa972c665ffa4d293f0aef1830425dec88c5553ee9c773a9d8b99dfedb236fe037f3ffec8fe9e2c43f6b503fe38a3a23d532c38a5a775e6a6d38f3f7ef3cd74faf33fa7d3bc16f70f8610ec5b59ade9a05a5ffc9075bbb403fc9df9542c0eab032511d7bd605e2ef9f64705a8575501ea81459f9e55a4b084982a5388b2542c54e8a8c430b6df82de27e6bf28653a9db57ae678706c8d7abd9e39186a1313746696d7028421381e8b01c2e5395cab8d69ae2c708d1364bd3b6a947563b15196bba346b42e95c95a75725621b5c9fcfe23e70f1f39ffa4a33d6abeb61f0017d092570cdca061563310daa9eadcac5833306f94350337b8a7aa062287719342d5401af8926503257caa6e6001c0253e689b2255a81b58c034ab1b4848bc48e140823ead1c0860f4e06b5e39101a54e54014013b49354e21502a2698376f1413541d77ea952478587ee602a754a0940edf6a95d2da3aacfc268e0cb43db777f86de5dadc57ef0c929bd3253e60dca2d22dad74edbc9e26556211bafc1517a05eaaba6861151e4c1aa41554d3228d5518e9e506450cb36aab7ce0f0636b6c0c34cd061e9af6715f334783b1e30cb4715f1b58da6462f527fd9131b6795fe3f6b161f7f860d4b327a3be636aaa462bd959850698e9380a3c0595c2af57c2af771f7a1764d4854ba61bcb7dab22d1d13b81effc90b5469d44e4353f0dac08937e0161b3083f55600a1bf88dc5a370a351044b1ef85ce79e2c445be8ba8e0c5553b4d0e8faba1fe829f5d20ea0ae8e2f7cd01781d868e7e06b6e36fb9cdb80359ce80b1ee94bc35ab83edf80cb706d3dc212c625920426506a65a4b402f2060e4951260b8ad454e6fc91f205a14d428584c168ccdd15f7d1552e9478c5776fc8770229772eaffc59a8f85aad5cdc1fc3817b32994cc62713cca9b6ec2828566ff524b5e87a69d8609043fd9a232d4a1c9afb01da3914e8bcb5a6f631b864882597e4b80e2225aaad4f691579c28e0c635a689e9c497a33871b7770915f9340bdd5eae28e5e900464cbd105230c4444e356e6e2bf127bbe2941f40a010941daba043b695ca5e4c378a4315bf754ab065c953e5c99abb7ad2b577a575969e7f4bd6bada7f5d15b445cd0739d36c84ae64a6554ef46dbed7eca0003995f31d39ed4b3d111cb7e7d2d5b5a4d5d6222aff4bff50c4d5aa0b1074e2f7a2b4e2dbd7f2beb94d4a5e2dd291f0b759123e079461c5244650f526128bbd2aa067892bea3abea51b794c9adf5a333e94f2556c56d5baa8dcf8338e75be063689f694e6e199e5e7036ca8d0fc7c783de103c7c6dd01f3dab99515cfaac5682a829d67e10ca53f2b6b5e0466adaf67fd35aa6d34a8e62f05e32857fea48bc7554788362ea2fb40af64dd9322993f4c68ed63e35d985b1165943f1151394ecd9a3447bba50d6569dbfb3507b83f93b2ba73798bfb3687b83f9bb4bb757174096e46f4ca8f4177ccbd2617b7b573e468b969944199d1e1ec3a1056e72d1d2b8b254baaa3abf9db39f7163b21652b994f6929b9bbebb401a93cd3712c0c9c1459c9b1bccdf649d86b8caae17ea5da5691c416f1ad5b317389690414f185187aff4ea337c234e05c11ae32e8d853cf25ee7bb438fb25787ea31580c49aa7bdf1a87d39e640c3242a58790389bd921095e18819f61c928cf1959137b3c1e8d46d66862f5b8f4a2125f2f04a31777ff016b0059ed', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#6', 5328, '2027-01-02 11:57:57.974669+00', '\x789ced3d8972dbc8b1bf324bc765c925de1445f2c9cafa25de8aab36c996d7d97a55a2161a0003121108c0330025aea27f7fdd33838b0428509225aeb33e78ccd1d3f7740fc0c66d8333117b5163426e1b22a2512ce063c3716f98dd38220db15a8451b0c0362b5884aec7b0557fe4d8dc6f7507ad0eb67216063c62b6b1645cb881af7a3baa93711ee0783ff6bc235cc09f311e72d7c7a51bcb1e910326c4a100d82651403c36a39efb1b236f2877a3794bb851e0846f2456eecc075439c3b9aa3d412bf09906b9902383985b4c5217d2689ea383b705b7da2e67ac9db6fcd5a51eb3a2f62f7f6f7fe6d4174ec017a2fd97c0d714b5ac502e145cfbd000c0ce1bdf9bcc5f52dfbd6a5c20065e2c710aa9103830e61e7e9d47512826edf60ce888cd16ac27176e067ca63030bdc06cf7c6d6e0b86b763accb2c6ce981d0f864336b6bb9d9331ebd8c371777062d3934ea7fd580aeea4b03c0ab2421a6e1b7ebc30a53447498f169f1d879e6bc1c044bec86cbec22e6a2d58fbdab5672c928c8e7014b2d70b84d21dcea85060045d302560e2fa249a33225b904b47c4e1c182e4458cf8e5701a3c1ea72064fe136234de078c50dd3c6a324fe961c45d3a63603f89e5a62a612b95104a4183c5421bc8e977cd26916aa8e69266f36ceabf7af58afc803094290a12f8441af111d11075135afdd4bfbcbc9cfad5a60b6472c9a6352306fa6844aea920ec0679e746de8a2c28bf82f9ae27a76bd86fdffe6fec7af6dbb77a49022cf46d813c02dd967cf2d9351311b81677368f3c1710a41cb877ed46d61ce0058ed342381fe13fb994042f174d2b3589cb2372b9c12c683cbf2c9acde5c5c17ed9f1e1114147641373452e533f2479f6a37bc580daf351863367362c6145ad1cf239ed6cbb42c44cb4478764da782f651d837f2002c56807c0543f8812159836c881b2f323e2c152203c4a522b9890fb75f932af0e9787ff43ce073ba33aa88b2a1adbd3213ade19d1f10b208a5af00f761381167c9ebb8258d42726234a6a2df2d1216e04b604c6a6ed1cad6915c4470078454440e68c33b09ba97f6ab308479c9d8a780136ba3afb14fb381b4673c13ce7b49d74e0f09fa8881860e8a28d822fa044cc19ac0268030a0cc28915ace5d98c031611e1b12f12070364259ee58880f9ce8338c2f960f06670d3921e41cca7fec1d4172c224d36f5234e43f28659f30058cc6e244d18c4903ffd79da78433efcdfc7cf531fd6383824b7539f287fa7394e1681cdbcd6c27339f83ed933a75e33a21c64d734a975c5c0d3bcf33c7417614c9a819eb15c38e6d4bf9bfae10a70f4fba4b9204b303ff9d294c44cfd56ee5bdb747d508cc85d8230619a1b023b0051640b2e6b529162c5dfbd937348f30bf9cf7f14d6b527349b7ed0b45928e0531cce38b519994e11048116856e53bb10e474175a03df5b35014110e0bb09ac308136c50360e99f7ef9f8e9f3bfdeff687cf8c72fed70d5ef76a70d04f7d3fbcf7f7b57debde6c90ce4afe1b9a698c0789c87108079a0d8e42c2f83d3d3371ffef9c39ba9efc4bed5c217f27d486d1b42c583d75100d2101312c16bc04fff7ce3f47b6747e4b5dc5e60efe9f70e49f3acd8ad98f7daea90777af304af8ffb47443a64021cb5d98d1cf11be341c998168e0240728ced2e608882dfc22f1aa523b9c01a626add2006280958b99a61817528587a7ddc2edde1404e8060c04bc72b434ea04c70108e4dd01116c5cd3619bd883d4701487892439d03083b37d881905eb8290c3950e291c046ff54867702688243e58c9485cab05306c9af0712d261297350261e289d376b39ae740fe240c9410b136c1f5a14d835009b9246909c4146e023e48df540db40b3a423409baa701795f6ac429d56feebce162d6397e61789c3d43fd4d1cd6770e4ae0fbb020177895efde3a7c4bfcbbda3457004066de003718c74f559b7f4cfedc441577a6b5174d14df2f6adc208768724aa4b9a3bb255ed09109f25495d9d95fea2e945d9214d0712da617171497766f593e1a4db9d6cc9fe1e1542ee6654c99f5f0b0876e12f6ed4b00b83bd207a2884a7f552bf96b0442d2918c83fe61c82f68c1513f2bad707a2a68d3c59d3c6c1eb5e0fcded00e8920ba51ee0b14ce8c0df444859e88cd3968b168c8b613b55c2d312ded016119b679710314510abeb507d7549a671a7639e90cbb6ce412054082f51614c98251324d05e95a4961f3a40b011ae9d4ec0deb59439517eb3c78e8c1efc5663cb97c3826c2a6efc328d020507b82a93bb926830e08a8d987660573d91f96211e1ce9ee0ab0e62d6511e8c644299a6b843cc15c18769de4b1f85b38b28ad1f18a9a4348010d3600af4f9853cece12232664160e70f80b0cda4b92674736e947d375d4051e7d8bac905cd83a075468bcd9ccd3813a89106aa97eeb893c8cc547e5ce4e71f5ee79bf33aebd3b612021ea961c6ae17b9be8603641c920319306ee9c2ce1892a6d60c127d1035f69cde8ad5c2f0311d43de1886cd96aec58cce14740ebb96ae704dd773657c346d845c050dd01bad429cf41dd8744bcdba3b43464a2e1e1c1656747d3772a57272bd2c6a4124755e8149a6018c045b1042af97135912db6a084beac538b33b52215d6e7537934b51ea15201cea893cf66e379b3eb87f7a1a8fe74124c1a582725c838efba10c2514c951f4111240323427876cc2899c90f58896d4e0c2c4c21ad386e5b44c2eed627044f4cbf0f0fc57d3ec5e483bc1e14744bfe5562dc81d870388d12419f8ba37ce3ef741c5f3332784b4dba44742ce6c700530197268781da494f4bb19e9d6226cb12f8862bfa3b043bc72f036d1ca09b45f5029d8ae24ad23047482e2401ce4b9050ceb29535702c913be0134af6410ed4aa0fd2e92aabd0b7c76bb6bd324b3711f3314c7fb7dc9e79ea4fdf802909156efdb3fb3191e7cfe0cf623a44fe274750a4a3e21001678d039d32876d785d053ac45a2245f73280f367403b665c58cc394de4ad5ea1f4f7a6b005a5f62c657921070a5b7c8c359c057eba35c1bbd87cd1c1a7b915130c12372c5d4782f808de3edb471b7265a459fe666251f8f5f21eb7b8a9d7da54a3bb0b39bb233155a8ea5fd359666aea63fdc9927ec865971444d8fb5f09494463578c320ccb121936d32cf69de8c860664e03b304af368f8aa2bd933b828d79c018c3999e0ec4deb541adacf081f95d9d458fa8f759bead4b6a9717ebb6678a22c113f41b0c71a7622a50d3805c739e8e4cdd3b633fcfa63c42f80cdd9f182eb1f3c3a438d78a54626cda77ee0b3b32a8c8b2b75cb1c01a2dc1f553b82d7835e29ad03e941069993c3d95b1d5d99a90efa65d44b8f77fca4d4e7d46b0056076cc797de43368fe32abfb561eb4a8b8752234f9ec4670ed7d63eced696fb8f4a1c5ad69c5957467095c490a7b70b08e3310f446effedfd8f4491462eb3a8ea521e9a3b781245024e629f2e210244f39f905739afa172a4d3e9b4d7939e103f1c91f3576b2e233f4c67516a24be96b909d9798be7c1efe418d500df0d87c96bd2a2d061d3881a1e5de151b66a67cdc58435c3de496702acecf7f06337fbd89b0c07f0afe9eab72e4400f0bfe98c3af2dd87af431c0e9d3f43835ac687c076c98c25687dc00d7d80d71d2a470181a6a4d280243bf498c643d1d38cfd2b3fb8f6d377464d17e9c52177671767e017959075167150e20aa5fe9c5c6c84aed8bae9fa8ea5a20dd7544245d4a01901672a30417d50ad80f1f79906287caa343f05a8ce030b715a32e66eb369da8094c25de061970e2a8165068d228ef23cbf85de34c4d7ce415e15ceb7c3461533833a0ec6eaabcd7e6a41882036dbcdd87130aa5f6f0f1c47603cb1deee317f16cd37db1df43e5399856fe406dfc140ce9cd31cdb204594ca0192054702fd0a8fa45577299f989fed40c275a6529b74696555b2ab8589aab1608b0077eded29502e5579a44c2047062b07e5d95d2c0a55c9a94ae11831baa51291aa6591d3687475989f625ae0bf7ad1097461bc42a08ce129a4e413db0b7e47bc84c95f5308ea269f07d8cf6eb2d212ca0baccc6a1e26c184edcf25bf2a9fa337e04a4d2f13f80264ba881746955fda49b6f7ca24e5669ef9f52c4c73ab44100a4e8b0ac19e530a4a738d2a61e8eec7eb71cab38728a9e68d884d11527f37e6dcfa81706dc600821589bba751d9bae4aaf01a29aea229e1e04b91f442f2d79620cda2923501b59fcf10649e5eb295a8b8b58a3fbafb41fc49fdf73d4cdae62e74b0fad23efb1e35d1dd55de195265ccf224634a7a7d2bc0ab0c15dd624e43c901685c42d24b6dd77a803baa1904018fd975b58b92dd2d8bb39d23a1a7775312971db6d7179342c2d34228b3218c2d56a0b8fedc3b6791cb3bd1bafbdea7484ccc6f3f146b7792b7b97b45615109bf613a8be6f4ed12caa97fb52ff4adf92c75ecb923d9b9d8654b58a768b7ddc5cb917ec54a725c7dac2aea7aead2e466430bee75cd11a7d63346290f3d1d4b4eafd6f5c4de6c9bf1200e379b95b6afb7eacbb58f3e152bdb2037b7126b4e7d9f79657b89ee7af10045e351c629af2cbd2fd5e5da678d19437251c503392742e0d33e30ae36d5fa1a6242f416da50790df00e86d6d79722b2ca7cf1fe9a12f3d4f7a61afab2ac5b36e63ecb37612fc0ddd8a221b5d4881d8c351fab56a99646328df39213abe48ea277e458dd015326a0c2e40759efa394aeb07c2ddd2b525bbd49ac51e6e0edd8f210fbc5685b4fe0f1f76d0f2039efac6b936fb299eb1b3633e399a137986f4fc60c3eee0789e587142282ecd8585051b291ebd39e6d43eaef4aeb0ab3b939d562a7bc908cab989483f3db313bfc9a0c7da2a3b36d500de1052573434098e195d78a0ea3feb965a95dd73c46da418cf80b949453fb22c0c79d0d3fa3f81fe39db5d86a88b5b630e3d00649edb7382b2ca78e75ed855a3cc6bf6e91758d6b567534c00ac2d5dec9bf32eb0a4a32d99072ba28112e4b17a8d00eceace53dfac3b620999b5e31b3f222037656b90d09b66aa6ecbcefe244ed247efb8e51918c6ed5cc7b7d53fe65071df5f0164577b947e176765b5cd9158888af8c3070fd12115e07fc4ac693c6cdb6ce92d42febfcadf6895072f3ffc6395a795a59fbb8ada60e655caa50a32c1089e2d063a7b55c1fbcd48fe26d57402c65ed78e17abf55476c775b1be3b60ea9f235bf2b8daa15eb7e6d15c3df7fcb1a172f70805cf71068f3c0277f07d006a5fa06e1dc0d4dfb76d696fcc6a1ea2cb6fee958f90176fe5412f6ac6a1ec99f5eb4b03ec1def1e8be43c56bea4686c3fcb2b9b27e9857d51b06414998f6cc7789162f4614efbf45b4d77d48d2b8b917ed72b93b137b9c18c8fe5f387ab8a4eb9fb73d541c95b7a595fae002fb6df6ed0be0eb9c52d43f807a9a1be81fa70e9b69c4bd37de14f4040fafbe651dd98b038f975094dd4ec86aeb8b3a1ffb4363be418d79d0b1da2eba83276bff059ae3b86579ec7f81dee89f763dfe4cbea0359c3de7ade4bf537f53ae73bf0badd9e26df20ab5a3d65c73f7dbdea68a272ebb1f2a3d89ec6adf4850908d3ab1aa2b9df356ab7531f5db6dd2c43ff0fef113f96bbc08c97b07e271228bf64cb0ba9591d4cc9a4c3e7efaf06132f9e5ef934956f5f6272a04f941556b3ad8ace47b48da6db902bc4f7d59f80aab03c59c195e302b96affaa302d45e55807a60d1a76755292c21a64baea12ee58bae39fa6018db6fc1ee63f3dff2c874326d74cc51ffd81a763a1db33fe88e4db0996956da0c86c81a667819cc8ed79a0ad5cef2230bd5ce74c79d2efa8dd6fc95abc9c96a70d23b6c96842b2d7ac76e224e9139b777f86de9dae88a64557eb5b8fc88774036646d8946023babf3274b450843fdcc04484768aae694ac5407ecc7ac262957871ce8e4e0e4aacc629de33c8569693bd677d8b135a2fd6ed776c6b6691ff7bae6b03f729c7e77d4ebf6adee786cf5c6bd211dd9acd765f631b53bac3fecd8e361cf31bbba209e54044d06e851c4034f63a5e9eb14e8ebdc47de85d43ae14addc2ca9fba22277f23b0fcb72a22efc442d5f2c7d1144b56245f5c6158923e5d01071bd88dc578b8d62882050b7c66304f55fdcb755d731a861264aed1f50d3f3012ee251dc05d036b3f1bf340acb533d80cd79b7dc66ca01a5cce9c716341adb9ebb335bca86b1b1ceb4516581298c0a9254d7805ec0d1ca945a92e6856632d37fb91fa05b1572cab3682d79fb94be6e35e9e3d39433eee4155ddd7fb4d569a50d5c0c4412565227b23f00827e3f1787432c6439f86cd03cd69293c4f714b7e5e509b1971685c33e4454142331fb86b1ba8d0596b49a149d833904aa6d8711d70adaa8dcf494159491d96254f6bcecadd4e16e976a31602f91207fab9111777f21104c0b68cdce09a01130d985094e2bf637bb6ae41b29ab0c220695db860415709fb3060aa2dd61dcdaa8654d5265394ea6de3ca55ee3fada3993cd9a4f1b44144433217ecdc900ba4c5349531eaa78f6cdf1f550484c2df70d39eb2b361fa881443b734eaeed992bd2a403052322580da21827c944a7e6ae1091769a7e2aeac949ac83157479483cc53e64843d4fe205186e25eaf0baec6c9533036b7fc8676b9a51b7daafd89c6eac0b2a2b4eb2c8832b9053ee61ea9e5649ee1e91567adb6eb6074dcef0c2004e9f67bc36775335a4a5fd54b486e8a951f846a97bc6dcc194d5c5bed6799a4a6acd52782a025b5f3a7ce100a8f264ac28446cead6917a65411db3456658f562a7a2ca9e182ae44da902fe32d93d02294ecf14d099884397948699b4429abcabcd19f0ba90a7bcced5d71f7c83b242941dceb5904be1aa2c3bc81b9aa287043a15e4dd9575c581a89d229adb4dd7c7de48bd2aac7e030213acfac0cf3aab4938aabf4f35c3f042b099fe523ac8cf4c9400562300044d2e1ab7cf807d684df20b0c4a7291b519e7e3f1f4a75943e93ca88c06214abee7d6a0a4e7b923128089db62173d6b336fd64270edbaba5921b67688dedd168381c5ac3b1d5612a78887d2397835ddcfd3fe7756865', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdicts VALUES ('acme/widget', 5, 'A triangular solve does not compile', 'open', NULL, false, true, 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 'v2 error: failed to legalize ''stablehlo.triangular_solve''', '3.14.0', false, '2027-01-02 11:57:54+00', '2027-01-02 11:57:55.205553+00', '2027-01-02 11:57:55.205553+00', NULL, NULL, '{"subject": "b40debb335daf547", "spec": "nightly", "flags": [], "baseline": "needs-reproducer", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: needs-reproducer", "integrations/stablehlo"], "digest": "f74ecbe3fae9688d", "rules": 3, "remains": "bbf028bacc4f1197", "experiments": [], "labels_ever_set": ["triage: needs-reproducer", "integrations/stablehlo"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''stablehlo.triangular_solve'' that was explicitly marked illegal
error: failed to legalize ''stablehlo.triangular_solve''
stablehlo.triangular_solve
llvm-cpu', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": []}', '2027-01-02 11:57:55.205553+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 2, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:57.911659+00', '2027-01-02 11:57:57.911659+00', NULL, NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b", "rules": 3, "remains": "", "experiments": [], "labels_ever_set": ["triage: fixed", "compiler/dialects"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "3.0.0", "fixed_in": "3.1.0", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:55.076989+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 8, 'A computed size does not compile', 'closed', '2027-01-02 11:57:55+00', false, true, 'fixed', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:55.255133+00', '2027-01-02 11:57:55.759647+00', NULL, NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": ["bisect"], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b", "rules": 3, "remains": "", "experiments": [], "labels_ever_set": ["triage: fixed", "compiler/dialects"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "3.0.0", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:55.255133+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 1, 'A triangular solve does not compile', 'open', NULL, false, true, 'reproduced', 'stablehlo', 'unsupported-stablehlo', 'v2 error: failed to legalize ''stablehlo.triangular_solve''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:57.214846+00', '2027-01-02 11:57:57.214846+00', NULL, NULL, '{"subject": "dc0b6ae766560646", "spec": "nightly", "flags": [], "baseline": "reproduced", "baseline_compiler": "3.14.0", "wanted": ["investigate", "write-test"], "labels": ["triage: reproduced", "integrations/stablehlo"], "digest": "229cb94d6c0f3102", "rules": 3, "remains": "", "experiments": [], "labels_ever_set": ["triage: reproduced", "integrations/stablehlo"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''stablehlo.triangular_solve'' that was explicitly marked illegal
error: failed to legalize ''stablehlo.triangular_solve''
stablehlo.triangular_solve
llvm-cpu
iree-stablehlo-to-iree-input
ConvertStableHloToIreeInputDialects
ConvertStableHloToIreeInputDialectsPass
iree-auto-input-conversion
AutoInputConversionPipeline
AutoInputConversionPipelinePass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@MaheshRavishankar", "@rsuderman"]}', '2027-01-02 11:57:54.866348+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 6, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:57.970214+00', '2027-01-02 11:57:57.970214+00', NULL, NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": ["bisect"], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b", "rules": 3, "remains": "", "experiments": [], "labels_ever_set": ["triage: fixed", "compiler/dialects"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "3.0.0", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:57.970214+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 3, 'A computed size does not compile', 'open', NULL, false, true, 'needs-reproducer', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:55.121581+00', '2027-01-02 11:57:55.692375+00', NULL, NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "needs-reproducer", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: needs-reproducer", "compiler/dialects"], "digest": "7402b2c477b4c292", "rules": 3, "remains": "d98b4d2e1ace9685", "experiments": [], "labels_ever_set": ["triage: needs-reproducer", "compiler/dialects"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": true, "is_regression": false, "failed_on": "", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:55.121581+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 9, 'A computed size does not compile', 'open', NULL, false, true, 'needs-reproducer', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:55.960682+00', '2027-01-02 11:57:55.960682+00', 'fixed', NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "needs-reproducer", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: needs-reproducer", "compiler/dialects"], "digest": "5b9ddfa2f4534cdf", "rules": 3, "remains": "185c72db38a5de89", "experiments": [], "labels_ever_set": ["triage: fixed", "compiler/dialects", "triage: needs-reproducer"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 1798891075, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": true, "is_regression": false, "failed_on": "", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:55.960682+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 4, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:55.16842+00', '2027-01-02 11:57:55.728493+00', NULL, NULL, '{"subject": "0b835c6000b3419b", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": ["bisect"], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b", "rules": 3, "remains": "", "experiments": [{"by": "maintainer", "build": "3.0.0", "flags": [], "outcome": "fails as reported", "error": "failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal", "left_out": [], "input": "e3fe5c8a311df9dbd521b638ff318213c199c2926a8de21ed5ad0e360d962fb1", "unknown": [], "is_reported": true, "works_around": ""}], "labels_ever_set": ["triage: fixed", "compiler/dialects"], "spent": [], "corrections": [], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
llvm-cpu
iree-vm-conversion
Conversion
ConversionPass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "3.0.0", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:55.16842+00', DEFAULT);
INSERT INTO public.verdicts VALUES ('acme/widget', 10, 'A conversion does not compile', 'open', NULL, false, true, 'reproduced', 'vm', 'sitofp', 'v2 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2027-01-02 11:57:54+00', '2027-01-02 11:57:56.309381+00', '2027-01-02 11:57:56.309381+00', 'not-reproduced', NULL, '{"subject": "92d2df0c46869236", "spec": "nightly", "flags": [], "baseline": "reproduced", "baseline_compiler": "3.14.0", "wanted": ["investigate", "write-test"], "labels": ["triage: reproduced", "compiler/dialects"], "digest": "e047e27e73dc6f95", "rules": 3, "remains": "", "experiments": [], "labels_ever_set": ["triage: not-reproduced", "triage: reproduced", "compiler/dialects"], "spent": [], "corrections": [{"aspect": "command", "value": "iree-compile model.mlir --iree-hal-target-backends=vmvx -o model.vmfb", "by": "reporter", "by_maintainer": false, "at": 1798891075, "reproduced_with": []}, {"aspect": "version", "value": "3.13.0", "by": "reporter", "by_maintainer": false, "at": 1798891075, "reproduced_with": [{"aspect": "command", "value": "iree-compile model.mlir --iree-hal-target-backends=vmvx -o model.vmfb", "by": "reporter", "by_maintainer": false, "at": 1798891075, "reproduced_with": []}]}], "reset_at": 0, "under_way": [], "pull_requests": [], "disputed_at": 0, "row": null}', 'failed to legalize operation ''arith.sitofp'' that was explicitly marked illegal
error: failed to legalize ''arith.sitofp''
arith.sitofp
vmvx
iree-vm-conversion
Conversion
ConversionPass
iree-hal-translate-target-executable-variants
TranslateTargetExecutableVariants
TranslateTargetExecutableVariantsPass', '{"has_comment": true, "is_partly_fixed": false, "is_regression": false, "failed_on": "", "fixed_in": "", "compiled_on": "", "broken_in": "", "is_blurred": false, "commit": "", "owners": ["@benvanik"]}', '2027-01-02 11:57:56.140999+00', DEFAULT);
SELECT pg_catalog.setval('public.history_id_seq', 13, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.downloads
    ADD CONSTRAINT downloads_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.fingerprint_tallies
    ADD CONSTRAINT fingerprint_tallies_pkey PRIMARY KEY (audience, fingerprint);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_issue UNIQUE (repository, number);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.history_repositories
    ADD CONSTRAINT history_repositories_pkey PRIMARY KEY (repository);
ALTER TABLE ONLY public.history_terms
    ADD CONSTRAINT history_terms_pkey PRIMARY KEY (term, history_id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.milestones
    ADD CONSTRAINT milestones_pkey PRIMARY KEY (repository, number, kind, key);
ALTER TABLE ONLY public.queue_tallies
    ADD CONSTRAINT queue_tallies_pkey PRIMARY KEY (audience, status, component, signature);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (task);
ALTER TABLE ONLY public.sweep_checks
    ADD CONSTRAINT sweep_checks_pkey PRIMARY KEY (compiler, repository, number);
ALTER TABLE ONLY public.sweeps
    ADD CONSTRAINT sweeps_pkey PRIMARY KEY (compiler);
ALTER TABLE ONLY public.verdict_details
    ADD CONSTRAINT verdict_details_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (repository, number);
ALTER TABLE ONLY public.withheld_writes
    ADD CONSTRAINT withheld_writes_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX fingerprint_tallies_by_size ON public.fingerprint_tallies USING btree (audience, issues, fingerprint);
CREATE INDEX history_by_fingerprint_version ON public.history USING btree (fingerprint_version);
CREATE INDEX history_terms_by_issue ON public.history_terms USING btree (history_id);
CREATE INDEX ix_downloads_stored_at ON public.downloads USING btree (stored_at);
CREATE INDEX ix_milestones_reached_at ON public.milestones USING btree (reached_at);
CREATE INDEX ix_results_stored_at ON public.results USING btree (stored_at);
CREATE INDEX ix_verdict_details_stored_at ON public.verdict_details USING btree (stored_at);
CREATE INDEX ix_withheld_writes_stored_at ON public.withheld_writes USING btree (stored_at);
CREATE INDEX spending_by_login ON public.spending USING btree (login, spent_at);
CREATE INDEX spending_by_repository ON public.spending USING btree (repository, spent_at);
CREATE INDEX sweep_changes ON public.sweep_checks USING btree (compiler, repository, number) WHERE (before <> after);
CREATE INDEX verdict_search ON public.verdicts USING gin (document) WITH (fastupdate=off);
CREATE INDEX verdicts_by_nightly ON public.verdicts USING btree (changed_by);
CREATE INDEX verdicts_by_number ON public.verdicts USING btree (number);
CREATE INDEX verdicts_by_repository ON public.verdicts USING btree (repository, state, status, private);
CREATE INDEX verdicts_by_state ON public.verdicts USING btree (private, state, triaged_at);
CREATE INDEX verdicts_by_state_component ON public.verdicts USING btree (private, state, component, triaged_at);
CREATE INDEX verdicts_by_state_component_signature ON public.verdicts USING btree (private, state, component, signature, triaged_at);
CREATE INDEX verdicts_by_state_fingerprint ON public.verdicts USING btree (private, state, fingerprint, triaged_at);
CREATE INDEX verdicts_by_state_signature ON public.verdicts USING btree (private, state, signature, triaged_at);
CREATE INDEX verdicts_by_state_status ON public.verdicts USING btree (private, state, status, triaged_at);
CREATE INDEX verdicts_by_state_status_component ON public.verdicts USING btree (private, state, status, component, triaged_at);
CREATE INDEX verdicts_by_state_status_component_signature ON public.verdicts USING btree (private, state, status, component, signature, triaged_at);
CREATE INDEX verdicts_by_state_status_signature ON public.verdicts USING btree (private, state, status, signature, triaged_at);
CREATE INDEX verdicts_by_status ON public.verdicts USING btree (status, triaged_at);
CREATE INDEX verdicts_by_time ON public.verdicts USING btree (triaged_at);
CREATE INDEX verdicts_by_visibility ON public.verdicts USING btree (private, triaged_at);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
CREATE TRIGGER tally_delete AFTER DELETE ON public.verdicts REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION public.tally_delete();
CREATE TRIGGER tally_insert AFTER INSERT ON public.verdicts REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.tally_insert();
CREATE TRIGGER tally_turn BEFORE INSERT OR DELETE OR UPDATE ON public.verdicts FOR EACH STATEMENT EXECUTE FUNCTION public.tally_turn();
CREATE TRIGGER tally_update AFTER UPDATE ON public.verdicts REFERENCING OLD TABLE AS removed NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.tally_update();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
