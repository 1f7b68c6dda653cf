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
    after text NOT NULL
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
    memory json NOT NULL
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
INSERT INTO dbos.workflow_input VALUES ('bisect/acme/widget#6/801275e80ef901bb/0/turn', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"bisect","repository":"acme/widget","number":6,"cause":"668bceb61137ca1f 3.14.0","priority":3,"sender":"","comment_id":0,"line":"","compiler":"","delivery":"11943048-9271-4eeb-bf64-e16a00fb0ce6","delay":0,"created_at":1798228990.2066252},"serial":0,"strikes":0}]}', 1798228990217);
INSERT INTO dbos.workflow_input VALUES ('triage/acme/widget#7/91f37db0a0c8f3ce/0', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"triage","repository":"acme/widget","number":7,"cause":"4841c25a-8020-4b9f-8888-38dd369f168a opened","priority":1,"sender":"reporter","comment_id":0,"line":"","compiler":"","delivery":"4841c25a-8020-4b9f-8888-38dd369f168a","delay":0,"created_at":1798228990.2073889},"serial":0,"strikes":0}]}', 1798228990219);
INSERT INTO dbos.workflow_input VALUES ('command/acme/widget#1/db20a5159f7c267a/0', '{"namedArgs":{},"positionalArgs":[{"task":{"kind":"command","repository":"acme/widget","number":1,"cause":"bdd3e0c1-b4bd-4ce2-98c9-691d05dd2d8f","priority":1,"sender":"reporter","comment_id":15,"line":"/retest","compiler":"","delivery":"bdd3e0c1-b4bd-4ce2-98c9-691d05dd2d8f","delay":0,"created_at":1798228990.2074077},"serial":0,"strikes":0}]}', 1798228990220);
INSERT INTO dbos.workflow_status VALUES ('bisect/acme/widget#6/801275e80ef901bb/0/turn', 'ENQUEUED', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798228990216, 1798228990216, '1', NULL, NULL, NULL, 0, 'background', NULL, NULL, NULL, NULL, NULL, 3, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', '4df08e8f-e256-49d8-a648-0e65c4d7b068', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('triage/acme/widget#7/91f37db0a0c8f3ce/0', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798228990218, 1798228990218, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, 'acme/widget#7', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', '3055d02e-ccd5-46de-8574-fc597af9000c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('command/acme/widget#1/db20a5159f7c267a/0', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798228990220, 1798228990220, '1', NULL, NULL, NULL, 0, 'issues', NULL, NULL, NULL, NULL, NULL, 1, 'acme/widget#1', NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'iree-triage', '30da08c5-d31d-436e-8464-8a6757099fc9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0003');
INSERT INTO public.fingerprint_tallies VALUES ('public', 'v1 error: failed to legalize ''stablehlo.triangular_solve''', 2);
INSERT INTO public.fingerprint_tallies VALUES ('all', 'v1 error: failed to legalize ''stablehlo.triangular_solve''', 2);
INSERT INTO public.fingerprint_tallies VALUES ('public', 'v1 error: failed to legalize ''arith.sitofp''', 4);
INSERT INTO public.fingerprint_tallies VALUES ('all', 'v1 error: failed to legalize ''arith.sitofp''', 4);
INSERT INTO public.history VALUES (1, 'acme/widget', 1, 'A triangular solve does not compile', 'open', '\x789cdd524d6b1b410cbde75788149318bc71b073288b6b304d427d494c9c731675ad7544b5a345a38ddd96fef78eb7b00da621f7ea22e6497a4f1f53eb86e4a216b67c9a7fcc81ccd472a8908536e00a425b14fe41a00d193a6b80b3e8f855e859f4c28d316c5b412ba2ca0b9d813fa3c30e23d0be112ed9e53bd468df121b4b4796c3600a9fe0f46d96d3f301daf6720483c910663f852a2f226f2855b9b53402d11d59ff72c3101b8d5460c23ef4bcb33e0077f7c5e3c3e26ebdba5fdfcc47d006f662c3b8d580926a2a9448bfe690c3b953886ab3abfdd5be9a4e526e0f4c3a6008d9fc183b01185cbe3f529ac7775cd210de1de99f0d8e924e674f27f5d1d9823ae51089a06ccd28f8df73fd87eb1e8f213b58f2cb07b86eeb061695a7163f6b7821f375d7d217d1475d1ad13234ad5f330a951ee1b6fbda39708a647df3996bd6217c4886f1b81348fe6db145ebda51ff518d69d72b6e4838d00ae39110b60781437656f6e9af647e0351e2303b', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''stablehlo.triangular_solve''
fingerprint:v1 error: failed to legalize ''stablehlo.triangular_solve''
operation:stablehlo.triangular_solve
pass:ConvertStableHloToIreeInputDialects
source:stablehlo.triangular_solve
type:f32
word:solve
word:triangular');
INSERT INTO public.history VALUES (2, 'acme/widget', 2, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v1 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (3, 'acme/widget', 3, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v1 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (4, 'acme/widget', 4, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v1 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history VALUES (5, 'acme/widget', 5, 'A triangular solve does not compile', 'open', '\x789c1dcc410e82400c05d0abfc1d3b366ccc5cc614a8d0f087924e55f0f41adf015ef559d9575a94a1dc0a34c2a3e021469d910eea22b48fc20f0d49f31d5d4b19a92bbdcf30d9972725eecdf9d20eb94ae22d0d7a1eb4c99217aac4f6db8cffec0b7e9e2ac3', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''stablehlo.triangular_solve''
fingerprint:v1 error: failed to legalize ''stablehlo.triangular_solve''
operation:stablehlo.triangular_solve
word:solve
word:triangular');
INSERT INTO public.history VALUES (6, 'acme/widget', 6, 'A computed size does not compile', 'open', '\x789c8d514d4bc34010bde7573c0aa12998c4b6d2c3a255d10a3d08d28347654926edd2dd6cd86c6ad53fef24d17edc9c8559967d33efbd196373d289d1ca8999188f05c839eb040aa934e5f0169ad652ab2f82adc849af6c89a174ca6f925a795b5443f88df4f89035685f699529af3f61a4db72bdd25d7900848ea4c60d4e4b1166b6293d04d4ecaae52aa61386fec55b608eeac67c505a4f0299d4adb6c25913144d99256dc25d25f35c95eb28f4764b652de0395b777dbbe7b6f30b56d0aa172dc908f1fcfc1bdfc1195d3f8c9eaf2642d638472cf53004817032653f83534383289c707381880d7524bda37f9b3f5170c9e76f1b992d77e4ea76f60cdc9984718da6df2d05698ab80dbe972b3c36a6c27de1c9a16b2494237acfaca918cccfe56ab110e2f559888743db1759d778ea771eb5f87867e223eb0869da31f0fd03ee09b533', 'llvm-cpu', 1, 'backend:llvm-cpu
error:failed to legalize ''arith.sitofp''
fingerprint:v1 error: failed to legalize ''arith.sitofp''
operation:arith.sitofp
pass:Conversion
source:arith.sitofp
type:f32
type:i64
word:computed
word:size');
INSERT INTO public.history_repositories VALUES ('acme/widget', false);
INSERT INTO public.history_terms VALUES (1335998252529563329, 1);
INSERT INTO public.history_terms VALUES (-5322745460913356664, 1);
INSERT INTO public.history_terms VALUES (-5684784698626038744, 1);
INSERT INTO public.history_terms VALUES (7969151596391229478, 1);
INSERT INTO public.history_terms VALUES (-2441442543105873110, 1);
INSERT INTO public.history_terms VALUES (64782940706105716, 1);
INSERT INTO public.history_terms VALUES (8842050837950071921, 1);
INSERT INTO public.history_terms VALUES (3507928211007094649, 1);
INSERT INTO public.history_terms VALUES (8848850172812947417, 1);
INSERT INTO public.history_terms VALUES (-7178392572803593147, 2);
INSERT INTO public.history_terms VALUES (7969151596391229478, 2);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 2);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 2);
INSERT INTO public.history_terms VALUES (7542760974158009741, 2);
INSERT INTO public.history_terms VALUES (3291569255154861854, 2);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 2);
INSERT INTO public.history_terms VALUES (7765305297184629399, 2);
INSERT INTO public.history_terms VALUES (8848850172812947417, 2);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 2);
INSERT INTO public.history_terms VALUES (-7178392572803593147, 3);
INSERT INTO public.history_terms VALUES (7969151596391229478, 3);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 3);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 3);
INSERT INTO public.history_terms VALUES (7542760974158009741, 3);
INSERT INTO public.history_terms VALUES (3291569255154861854, 3);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 3);
INSERT INTO public.history_terms VALUES (7765305297184629399, 3);
INSERT INTO public.history_terms VALUES (8848850172812947417, 3);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 3);
INSERT INTO public.history_terms VALUES (-7178392572803593147, 4);
INSERT INTO public.history_terms VALUES (7969151596391229478, 4);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 4);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 4);
INSERT INTO public.history_terms VALUES (7542760974158009741, 4);
INSERT INTO public.history_terms VALUES (3291569255154861854, 4);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 4);
INSERT INTO public.history_terms VALUES (7765305297184629399, 4);
INSERT INTO public.history_terms VALUES (8848850172812947417, 4);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 4);
INSERT INTO public.history_terms VALUES (1335998252529563329, 5);
INSERT INTO public.history_terms VALUES (-5322745460913356664, 5);
INSERT INTO public.history_terms VALUES (64782940706105716, 5);
INSERT INTO public.history_terms VALUES (8842050837950071921, 5);
INSERT INTO public.history_terms VALUES (3507928211007094649, 5);
INSERT INTO public.history_terms VALUES (8848850172812947417, 5);
INSERT INTO public.history_terms VALUES (-7178392572803593147, 6);
INSERT INTO public.history_terms VALUES (7969151596391229478, 6);
INSERT INTO public.history_terms VALUES (-7303870961047293364, 6);
INSERT INTO public.history_terms VALUES (-1668507849173483985, 6);
INSERT INTO public.history_terms VALUES (7542760974158009741, 6);
INSERT INTO public.history_terms VALUES (3291569255154861854, 6);
INSERT INTO public.history_terms VALUES (-7837838617317407173, 6);
INSERT INTO public.history_terms VALUES (7765305297184629399, 6);
INSERT INTO public.history_terms VALUES (8848850172812947417, 6);
INSERT INTO public.history_terms VALUES (-2333843387927571264, 6);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', '', 'stablehlo', '', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', '', 'stablehlo', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', '', 'stablehlo', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', '', 'stablehlo', '', 2);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', 'stablehlo', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', '', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('all', '', '', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'needs-reproducer', '', 'unsupported-stablehlo', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'needs-reproducer', '', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', '', '', 'unsupported-stablehlo', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'vm', '', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', '', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'vm', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', 'vm', '', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', '', '', 2);
INSERT INTO public.queue_tallies VALUES ('all', 'reproduced', 'vm', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('public', 'reproduced', '', 'sitofp', 1);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', 'vm', 'sitofp', 4);
INSERT INTO public.queue_tallies VALUES ('public', '', '', '', 6);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', 'vm', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', 'vm', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', '', 'vm', '', 4);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', '', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', 'vm', '', 3);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', '', '', 3);
INSERT INTO public.queue_tallies VALUES ('public', '', 'vm', 'sitofp', 4);
INSERT INTO public.queue_tallies VALUES ('all', 'fixed', 'vm', '', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', '', '', 6);
INSERT INTO public.queue_tallies VALUES ('public', 'fixed', '', 'sitofp', 3);
INSERT INTO public.queue_tallies VALUES ('all', '', '', 'sitofp', 4);
INSERT INTO public.queue_tallies VALUES ('public', '', '', 'sitofp', 4);
INSERT INTO public.queue_tallies VALUES ('all', '', 'vm', '', 4);
INSERT INTO public.results VALUES ('0b9a6c5b314bd299d6903f738ec676545beb0f0c5083d42bc074e8aa6013c1c6', 1, 0.052060788000289904, 432, '2026-12-25 20:03:07.905904+00', '\x789cdd524d6b1b410cbde75788149318bc71b073288b6b304d427d494c9c731675ad7544b5a345a38ddd96fef78eb7b00da621f7ea22e6497a4f1f53eb86e4a216b67c9a7fcc81ccd472a8908536e00a425b14fe41a00d193a6b80b3e8f855e859f4c28d316c5b412ba2ca0b9d813fa3c30e23d0be112ed9e53bd468df121b4b4796c3600a9fe0f46d96d3f301daf6720483c910663f852a2f226f2855b9b53402d11d59ff72c3101b8d5460c23ef4bcb33e0077f7c5e3c3e26ebdba5fdfcc47d006f662c3b8d580926a2a9448bfe690c3b953886ab3abfdd5be9a4e526e0f4c3a6008d9fc183b01185cbe3f529ac7775cd210de1de99f0d8e924e674f27f5d1d9823ae51089a06ccd28f8df73fd87eb1e8f213b58f2cb07b86eeb061695a7163f6b7821f375d7d217d1475d1ad13234ad5f330a951ee1b6fbda39708a647df3996bd6217c4886f1b81348fe6db145ebda51ff518d69d72b6e4838d00ae39110b60781437656f6e9af657e0382273045');
INSERT INTO public.results VALUES ('f43f30cf8071061b99b448264a4d2f0bbd9c9ec69f6477ca1173e3a4d536dfd4', 1, 0.2053140779999012, 2659, '2026-12-25 20:03:08.174594+00', '\x789ced5c6b6feb3612fd9e5fc13a089a2c62c7966c275748b32dba2db6c02eb0e805f6cbdd54a525ca2122892a25397183fcf71d927a3f6cd94e6cdfecde876cf33d67ce0c8763261eb3893bf05cca8da9311a198870ceb8811c4c5d62a3882197ccb14bff24880584e388321f7d8b398d1e06218d98137c8ba2071ca1271c22f21cb8d4a291bb441ee68fd09fbab2fb0942679c60177d878a5dd199c5623f4206a2d3b198cbd135689afef9edc4cb573782bfc867113190855db1368733efc4897d6b201ee8fb00db36f5e7e767117b247e68a0089e8cdffef51986bdbb841588d51b62920bd4bf2b57a39793d2740a0c355f4808b262ce092c3503c140679a0ef2f48a02f5cecf3418dc40e720909c4449b4abf043f89b6ac662fe82f050e8013a2dbc01b48b5d9268acd66ba50827bd594cdd88fac920bdf30b74fe02ab682b879a38a2ee60eeb2197645f1ed4bb8f44c1f7b4480619a3659508b98c3de2512150b1ad2197569b414d501a70b1c11a88b9681e8f0cd037607aacbeb9dc04d82767e51988afa34a292815ccd27b42d966f2663a47d6080648d00b8a6e5ba01c4c208fb91eabec06e2cba8d6e04f4ba569897661a28e9b6b9bf83ddb0b8683acafa8ed7f51d8aa97d9b3c17fb8bcfd91093b5cb5f3bc4540c2121f46357ea2a6d57403d6b7d2d5ae7e5e140b2b3d8ab387acf7206332ee83ebe44c9637af1e5b7d96c742fe92fda5ea2e4a5305f51bfa2358c7063a4edceb44ff97b1dc85bec682074758534147062837143e7e1a5788e5311f45126b0e50503f2072c4f1faa9589351506ab2f29d79e5e648e175021e48d18e55ac02f66a71670181a69ca7695028a1257472c7009fbb618511f0909135701efe9a8dc47e00b7ab74d09b2ae4b683529efe41e96216dd8b73f93b90726fd198c2394ee85e3e52db0d8403026883ebc4b1637aae0ae2934853412ca7cade32a0fe62492105c6452b671489f185ab9f7e08f98f0a59000bce18b806dcef8b2d286dae00f6ce2e0d88dcc92755da247225bbb0c7cfe5f7aaf15352aa112fc9a919b9c0aa43505a0ae08b30180a30cc04c4739887a05c4cc79e8d3cd8020cfc48a233c73c9c061dcc3d15a40883723b64dec3e719dfef3cdd49c8e3ba3a380999e8e2426e3fb46828ca1c9b5217ad6ed4ef150cfa4bda91bcc27e915aa0633ec6a309f0a1b2b71892518a85f8b3127c9c0a94e6a83145de07858303cdbce56a67f122b63b08d3a2e7bfad9c573a1fc53d5302dbef5994feedad65a9a6654b76fb158fda6d5becfc65a838863e915c6b9cb125d57baad062b1ceb75a1a5ff9abca5d01991c6605400b478685b6c00931647543163c5d5a924def55b38c06965de493aafdc3f60bf8d62d8021f88f568b2c724acbb7df14818e2b98c74fefec33f909208fd9e473dbf8b780b39b075da887114fb78016199b06c039d16dc418439f8d5dbff689a746df07a89be9c567c41a191bbf0fa5610cb76f068307f59f5026d6071f05e7e844fa64340142ed1498b6d1c61d3c54b1647aa94f43d83f403ed7a680074ba26de8ef2b79a311dc3bf3e4d5e46b065c3ffbe733394af3e7c9c8ae650f9190ae4243e84980b622e80d98c9ba1384040d032551e00e23f299b19711ab844ad42c9d18ffd479f3df9d92bc1332ae48416af77f777bd44a149107f5ef56c9228d7f7d5585214d63dd944126a5ad2bd0a6d81028c13194108c5ab4258e7f7b9aed5425aa89d8ec609a0ef17c3a8a4c16bada407b13cf502c693480f1032711471a1ba2f2f509906d96ab6de2be8bb500a3b4c4c4cec3822605e566bb1057b79582d9dc58e036175a594394e089b7ea5d425fe3c7aa8963ac28ff45eef2f512d2cff069a71e2dc1610825398d43e680f9c02d4ab05a4a54995f26cc5de0e1c6deed481229d58d98aac198893a0e9110fb6d495c78efc84b003fa70f8049305766ca600b53c094e8b1acc58f8969ae2d474025861441da0ce1658425b3d925369a9bd9abd01de6ca0f41d3920ba11af41fa3e80872ce675eb5a6d139be924d14451314db6b095a61290df5d4fcd9e23d91f5b385c57aa079af362cf6cf62ddd35b816ff0cb922d0ddac2681a70eba1a6680c390ec0371c54bb319f8a472479666286d41c1048d309e8501f6bbc3f1e2b390da84406f2b0a5f772664572155442be46c9124416def82ec5fcf09c725e1dbc060d87e7f8acbb36ecdf1ab48b1198fa472733c32afbb06941586af22c40379da9544482a9bbd2a1c36c591492251abf32d2672e88d95e1030e84bc50b48053238663fd162ea56338028892a75637236b0716271bc5246feb6ae41a3a6e8087c03c45b0145ad4a06fe7b7c2785fbb5b09d38d24dc788f528225667558f26c2ee80a27ade42a51ede3495732960f271ec7fee351f93399bfdb50d44244d11e5e29796deaed5fdc47523b2b26d9c4b0a3a76d3c40d4b4bdceb5461c5b7b881fb6c91625599d0a17ec6ac99cb338a8164a0e57cad477893b67899ab6b2bafbb71eb0ef13b7c1ff2735070b1c92f9ebe8b8f5a371034bbbe6da72000afbfd76488501007340a03acb9a7cd9958ada2e91a0a709b66e2a4eee5db4667314b7366a066731cf932b555f17d27a8bd5563c03ef2df64a0b07d892f51b186031526ca34fb2be2cde4ad339e9fd94efd044ddb1685047a9efc616b935b14ad376e15759c656c75e91071422afacec5fa2ca1118cfba99515595b9abed2af28ccca96fda6416cf4db5317c186d12787b50c11a8ff76104274dd3c3616dbb4db222ed0d3aef24555ad437942ef0c9af34c52433ccc18d6d70ea7a1f00774f29ad18cf0c5d56eb17c02a09f75b8acdce99bb463bed986ce9ae3087ba6e8ace71707d8b24d83e94bc8b5f4d14d441815dd516073668e51815d76813ebade690cadfc537aed06987ef5b3a68da62c1f248f4dc72a661b573618039f66a4a24d9c08d0ce0c45aac6408695d58a16b63af96d4b9a86a760072c0e65eb26a75babdeb1178b5876f39daade4dd5a0f537c7467a02b2eadd1c5c143dcfcc2543db31ef1a51930ead714f6c4f8a38ce5cce7f6aada812aaffab353c624bdb95dcd2b351ed3ba269f3a322587a5852c797810c5814b6e3bb92f78748e9a6d1a427c636df015ea3112245ce57e6aad563468f61c5f0b6f3ac599ef4ca48110988babb27b4b9a764d98d49323c5fb2455f9924ba0f9b59823c942a5f7d21b7391dd7347cd29db62860ef6995654e44df901343916545627d99e308d4c87f8f57e219dfbd86dae0b18ab854cfbbb21584eb3976f5a8ad5567d425a58df4136f8f235576f9c52ff38bffcd84ea39d7350db82df7a89a9c98396c0b6c9c783fbad4ff71d13346f71f9793795d783f675d7394a5c10a99d8fc483e3c90fed830c9b658eba7242e58dfecf8aaf95155ba59a36e087c8367d4076881f1df9dfe146f223343be79c4bcce0641fd782bf22bfd1c4a96367c60aaf5124cd66cc78e2f4636d29e59cc4c6499737d154d7afaf4b9a50099d2ebaf832180cee4faeae505ffc81d75f7e457f8bbd00fde040108ce4ef14312827c4848504400df8f8cbaf3ffd6418fffea761fc98fd5e927fe130443fab5f20732edaf7c54faf66d517e8ea4ace00af27ff05f0cb55fd');
INSERT INTO public.results VALUES ('822e8cfbf0f04491910d7662220afd1dc857b03d49776e22e5fb0384728be5a6', 0, 0.2328355070003454, 72, '2026-12-25 20:03:08.182232+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('f8cc0a9e2ae54d59c381f85ab045ca105eb4471d8ec635ffe2933d5dc5904562', 1, 0.04730064899968056, 421, '2026-12-25 20:03:08.662408+00', '\x789cdd534d4b03410cbdfb2b825254e8dada7a90a5168a1fd88b96d6b34bdccdd6c17466c964daaaf8df9daeb08a52f0aab9847949de4b66324245c8a9385ab091b49f9ea640224e5228d13015a00e98e6c8e685c05524a8c659d8f78a0f4c8fec8e540cda796094cc3b5ed23ee8232aacd003ad2b36b9517e8605ca5364335c93a5d0eac319ec6e67d93d68a1ccbb6d68f50e61f0ca546ae64d41b14a25501bd8ad489a930a5a5f394f19466cafe11d3401b8b9cdeea6a39bd9e47676396c43b046b3c2e0dc59e45853227b7a1b420a074ad63b199cac4fd665bf17731ba0570387900cbf633b00ade3df8ed4fd2b23d576bf233f76c43aa5143c11e44184ac7eeec63f7cdb4e07928d453f9ec2455854302a35b678eeec924467754bd7eceedc5888c6b60a7a619029570f57f53f4ac1c448d2349fa84b6ac46c92a1d3a905a2df2e360aea6aea0f551fef7a622a62636982fe9b10868dc0263bc99bf4af32ef536c54a7');
INSERT INTO public.results VALUES ('4e46382a64305e9c570e7ff1f5d9b9c32de24b37804f39679ddec39d8e06c9d1', 1, 0.04780801600008999, 415, '2026-12-25 20:03:08.92369+00', '\x789cdd53db4a03410c7def5704a5a8d06db5fa204b2d142fd8975a5a9f5de26eb61d4c67964c46abe2bf3bbbc22a8a3fd0bc843939392773132a424e457fc346d2617a9e02893849a144c354803a605a219b37025791a01a67e1c02b3e32add9f5550cda556094cc3b7ea603d0352abca007da566c72a3fc0a1b94a7a866b8114ba17b0c17b0f7bfcade61176575dc833a9d1cc1e89da9d4cc9b8262a34aa01eb07b2169572a687de53c6518b1fd567ad416607697dd2f26b3e5fc6e793dee41b046b3c2e0ca59e4d853227bfa18430a874ad63b199d6dcfb6e5e930725b60d80047908c7f631dd8d15d35f1d0913f2fc53aa5143c11e44184ac7ebf90ddbce1c100923a629e2ee02a6c2a98941a47bc74f6994497cd48b7eceedd5488a6b60a7a659029570f37cd874ac1c44ad20e9fa84b1ac4d464180c1a8398ff379b04758df497ab8fc73d3715b1b13447ffcb08436d50b393bca5ffb4f904fde7584b');
INSERT INTO public.results VALUES ('2195bc5bf18f442a5289f9b790981d50b260d823c84192db386564098781b284', 0, 0.10311090999994121, 72, '2026-12-25 20:03:09.197244+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('40489dbc4176d35d7a4ef7910c6936d9fa7821f8c2355ffcaebe5c0558e6c00e', 1, 0.053627215000233264, 415, '2026-12-25 20:03:09.43767+00', '\x789cdd53db4a03410c7def5704a5a8d06db5fa204b2d142fd8975a5a9f5de26eb61d4c67964c46abe2bf3bbbc22a8a3fd0bc843939392773132a424e457fc346d2617a9e02893849a144c354803a605a219b37025791a01a67e1c02b3e32add9f5550cda556094cc3b7ea603d0352abca007da566c72a3fc0a1b94a7a866b8114ba17b0c17b0f7bfcade61176575dc833a9d1cc1e89da9d4cc9b8262a34aa01eb07b2169572a687de53c6518b1fd567ad416607697dd2f26b3e5fc6e793dee41b046b3c2e0ca59e4d853227bfa18430a874ad63b199d6dcfb6e5e930725b60d80047908c7f631dd8d15d35f1d0913f2fc53aa5143c11e44184ac7ebf90ddbce1c100923a629e2ee02a6c2a98941a47bc74f6994497cd48b7eceedd5488a6b60a7a659029570f37cd874ac1c44ad20e9fa84b1ac4d464180c1a8398ff379b04758df497ab8fc73d3715b1b13447ffcb08436d50b393bca5ffb4f904fde7584b');
INSERT INTO public.results VALUES ('b7e05f2a6c93c87b2098170c1e2c7f70bbfa03046376250e928708d35bbb18f3', 0, 0.17436714700033917, 72, '2026-12-25 20:03:09.645306+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('e3080201435cac65d847e365e636f04e6459df49c9fd9f414a2a2c3ec8760a87', 0, 0.15453974399997605, 72, '2026-12-25 20:03:09.806177+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('c02d087aee78b32e92fea4c6c48a1fd98951626347348964b81453c03e0f2766', 0, 0.16098496799986606, 72, '2026-12-25 20:03:09.974805+00', '\x789c030000000001');
INSERT INTO public.results VALUES ('fba04d3501487b8cf75be54382362c2862d767ec548aefdea7f5c5f0a1dec4c8', 0, 0.16521211000008407, 72, '2026-12-25 20:03:10.145171+00', '\x789c030000000001');
INSERT INTO public.spending VALUES ('triage/acme/widget#1/6891a70978856a08', 'reporter', 'acme/widget', '2026-12-25 20:03:07.844814+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#2/b0439997d7c588ba', 'reporter', 'acme/widget', '2026-12-25 20:03:07.941744+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#3/0a655892d1d561c2', 'reporter', 'acme/widget', '2026-12-25 20:03:08.223335+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#4/97f18eab360ef32a', 'reporter', 'acme/widget', '2026-12-25 20:03:08.262998+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#5/cf1dabeac4f03cd7', 'reporter', 'acme/widget', '2026-12-25 20:03:08.313615+00');
INSERT INTO public.spending VALUES ('command/acme/widget#1/ae5f2edfbe71512d', 'maintainer', 'acme/widget', '2026-12-25 20:03:08.436861+00');
INSERT INTO public.spending VALUES ('command/acme/widget#2/b77b471a0d630d60', 'maintainer', 'acme/widget', '2026-12-25 20:03:08.446848+00');
INSERT INTO public.spending VALUES ('command/acme/widget#4/063afccc33bd0fac', 'maintainer', 'acme/widget', '2026-12-25 20:03:08.453752+00');
INSERT INTO public.spending VALUES ('command/acme/widget#5/f2a067a4c6dc5332', 'maintainer', 'acme/widget', '2026-12-25 20:03:08.483588+00');
INSERT INTO public.spending VALUES ('triage/acme/widget#6/d640b54af97900a7', 'reporter', 'acme/widget', '2026-12-25 20:03:10.172731+00');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 1, 'reproduced', 'reproduced');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 2, 'fixed', 'fixed');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 3, 'fixed', 'fixed');
INSERT INTO public.sweep_checks VALUES ('3.14.0', 'acme/widget', 4, 'fixed', 'fixed');
INSERT INTO public.sweeps VALUES ('3.14.0', 'done', '2026-12-25 20:03:08.335912+00');
INSERT INTO public.verdict_details VALUES ('acme/widget#5', 790, '2026-12-25 20:03:08.334934+00', '\x789cad554d6fd34010fd2b837b00aad86e282d9555217143020909b8d555bcb627f692f5aeb51f2910e5bf33b3769354e2e3c2cd9d99ccbcf7e6cd7697587441f9a4805de2bcf0c1d167a2115b975a1cad694383365940d29861948abe297f992d5f67171ca51a633db6ab2d5a278d7e9a456b0dff4007a5e8cfb5d41ddad14acd0393ed126241016b419d5bf006147642c99f08cf094dadb05726f3560add0525ecca19b5c5e7dcdac94e135c8bdc296817c609487af8dd2368a3719af7246351092aa7f8dd2ed161a823b3e56366a6f258353375d21bfb8313a219307f906d873ea221e9221233a29eaa859b5a3831e0c4138c06df23c4482d9a0da06e93fd3d952b51a362e9ef1266db2169f69b1d9070d8d988cee5473af713d361e679fb2c4d415ac474ea0569fab6d4676767f00e8efd40ba3803db527f2554d326a117aed4555595facfbb21921388bf6e89b80a0f0fc2017e1f956ca4573f60107643dda48acde649e7e71fe506297b5857717e0ed5efd9560ba096be27f81ba95b30eb59dde08250531374b0b66660b52d72ff0fda3c68387886db9f7806bec4e6ef3f7e3a52cbe09346a0953b4929684470c892455246d31c4773606dece018032ff6a84b2fb60802947940727b973186cf939778f6ddf2fe45effde88a3cb7d8d2ae1a9f75d2f7a1ce087e7ee2ae5c3a17d0e5cb97f082cdb5807f18ea65a979a1426f1ca38b05d36e33f86ae833b54183f40b1815999460b66d51ea14d804528fc117500da645950d4a5a927b148e45929a183594805a199a45bd85f7a2e929471b11f0538e190fbf75a17e5b11318fce83965d4f9bafa00c1717f51ba8f2d9953daab1bacdb9b89c6e8656c227c0763e5ce4157b9b601e326b699d5f75c6b4a70f0bc76a7112aaa52351a7339e43526f0990ecc44978cfc767ba6377723b196445313ea5a30ec5657153fce5bdfa6f37c14af02ef96d20044a6d87b4194332bd9f2db9293ed1bb3221e5be11c73229cae4fafacd7a79737575b31497afaeae9765b2288f1a5049d4a0a477898eff69e8892c73783f3f9e838828a234d11b2b4d5e3b4a7afa4f213ef8dfbd158c6fb7dfff02fddf2fb8', NULL);
INSERT INTO public.verdict_details VALUES ('acme/widget#3', 3788, '2026-12-25 20:03:08.401583+00', '\x789ced5c7b53e34612ff2a13535b010abf8d61752c97542ea94b5daeee6a7375ff6022cbd2c8cc218d148d647028befb75cf8c2cc9926c195870487613e39d474f3f7eddd3d312f3d08aa848bcb86590879688ad3811f0b5e5b27beab44e48cb0efc907934c2c661a73feaf4b035a26110c5d4311734122ce0aab7a73a691405389e279e7782a4f89c4661c4382ed25af4891c6010d702c20e8903e2d1b9e5b1df28f9da8a587cd3112c0edcf06b2426d89c035311c5b9aa3d652be05493f4154f9e052c41c3d5438b27fe4c323d4a7b34974e127acc8681a91848335a629765fbb47bc79c398de5ca318e82f620a45c8db68422222c9f2a2908e324bea144b684961027c48d029fe4e5683d9e901c47837de0e81a667bd68c7a68edab561c316b4ec124eb66ef3accf2a81d8bd6b56af5b5ce2fbe6ab7098b286dabb9a4ddbe9cf0838303f203d250d61524e044e2e284688aba098134e1ffd2bd84c5e4ce12133e9d4e27bc1e1e207724f5b6061410d8921408bd4765b2d85b12df8a6e613ef3e4744dfbf8f827764ba1770520e3f8984c4be24e4f0850433d221b8060a94ac204994aa1177edb0eb846bfa4fb0f1edc71b2822b9205c453803e8ae07a0170984de9e094cf0ab138f46a747d7813c7a130badd883ab0861d77e6206232eb0073dd1c12ba4c88848aeee8881c22104e88a744b2c80a4a06d90e88695e85d3a3bf90abc1ce3c0c5e9687099ff00b87c6089dcb0b91f860c3e5e5e784234096411209eab917ddb403878355c5cd84872c8435c0413c4fa1726609da4ecdfae9538a38d9a79b891f38d4ebf81e8b00bdb2e7c6f2dab115818440c0bea5dc119f3c0f8d1d26a41de8190bdf9d693cfd27208252640f7162ecc04fef8bb0033a663c4c62442a2afcc7cfa9eaa5c53a0447a01b5bdcc131d20a59b7344037b540ad390439540a35566e7da23c39f57b709e748f382a1aac4d8e8fd564807d3adbd06ef534554c53aa3d49b4c4c1b3a96f57ca77dab224486254ffa164e6a884d509cf1637c646bf6f6cd80d9f15ee08f900db83473e15223ff96007098f8941d8782403d3708063d33fbf1418ecc35fc203f4651b900ce4112f13ee26dceee007f926b41c07c2e3e1873800b5812163f80ca28bbfde03e5cb1360022530709d23d2be2c76938709ffa542256a49742c3b892208d2992a0cf2613004a126adbc5893d6e187012c609043904b2ea4057bbe127af037355216c071dac2efc0b8c4a3da78dac225b48864763985901a531113cee63760af299924bddeec8c4cbb332620d2e61af48e7a43bd708a089a0119b9dd83e7a9f4a63a2b03002fe4769e473b7664d2e0bf1a605e0e0bb2a91862640600f006ba2a09b9953909059d38c856af33180e65aa53e4aef716cca91c749dbfdea94c7c56a9d810731a08cc5aab3272e2ec224beb59b1a4e1b248c4e63c089c7ca68b6d332bd7a46cab323dddc400422266732bd7fc88e9583057c95851297f4689771725d6a76d140422486b96302f665cd3013120ed7a405e367461671233af33f78219981a7b2e1ec4d237392661a81bd374e882d9d4ec4d0073d8b56082cd20df8d9772001cda1690c9616fbc0c71d257e0981d35ebf1121529b5787854589171163309ce482f8b2840714c4d269d0634526ec1088341ce64a044703c1e6b0a0bcb4b7066ff1c0d321ce45667995d8a56af21e15a9ec873cffad9f4d1f6e93d64803bf43e4f02ff9d51396d20c7762a6349456a14638424900ecdd9219b702627643da223115c98585863d2b2ddce2c927e010765fd313ebafa6536eb5f4b3fc1e12744ffc8ad5ab03b0e0712e7463af0c3e063f67d0810cfcf3408e976c9808470c880500093e178089fa39524c37e26baed871dfa2bb238ec29ee90af1cbd325b39830e0b90823d47ca7a8e84ced01cc8833cadc0b08172756590bce025a2799041222d890efb28aa8e2ef09df5d7a64965e366642a8d0f8752cf0329fbe9353023bd9e3b3fd3399eb27f06ff11322645d6f202406e10200b3ae85d6a16fbeb461828d5a25052af399647256cc0deaa9471b492b7165ac35363b046a0f36b42a3a5140442e903ea701e44cbf551ccc1e8e150d74abcd82cb8e009b9a56abc17c0c6713c693dae9956c9a7b559abc7d30354fd40a973a8a0b4833afb2b75ae8c9653e9704da559a8198e77d609bda776125b338f76dc20f2adb8816e28e42a8e439d361c7ddbf7e763733cda45515a47e383be54cfe8ba1a3923187366e0ecb2772a840e33c1cfab7ceaa38c1feb3ed56bec531ff3db35c5228c64fc0cc99e6adaa9954a740a8173d4cbbba7e364fc0d3f227f016cceae17dcfde0597344c4811a99365ff080d3cb3a8e8b2bf5ab0201b23c3caf0f041f46834a594732828cb22087b33706ba2a571d0daba49711eff445a5cfc16b045e076ac78fc153368fd3bab855f27585e2b144e4d98bc4ccf1dadaa7d9da72ff51d97fc7bea1f6ad19dca639e4c5834f85c0631a6afbefdffe449468649a655553ccec880b7bb043828824dc5a400688ee6f90835cd450079d8bc96430909110bf9c90ab83b590911fa68f426a247e568509d9f980b5a24f728c6a807f9b2e95454a51e870acd8323d6b09c728dd4edbbe41dbe1e0ac67802a8703fcdacfbe0e8cf108fe6b33fda30f1900fcdf76cf7bf227877f8e713874fe0c0d6a190e89ed829a0b407d1099028f30900e8d55a08044534a69c21938f4a8e643c9d34ef82d1659573fa93563282f0e79bcbcbe84b8a88cac4f118715a150e2e7ecba94ba626b39f49d4aa08dd720a1326a404610519598201e542b70fc4d8600c54f1df25704230ad6e0853c2d1df3586e9ab4e048c17cac6de9a41254665a711ca13daf1ea07795e2ebe0201f41e4db61a34aa869b92ee6eacb72bf65438a20caedb3c47531ab5f6f0f5c57603eb1deee513e8f6fcaed2e469f893c4a97ce065fc1c088ba1739b5c1115182032c0b8104fa151f69abee5231313fdb8503d7a53adaac96565e25bb3a7850357dea07b86b6f3e02e58e2acfb4099c91c1cb013cbb9b45b12a35556b1c33c1b0546152b52c6a1a9dae89f2579c16f4af3ef401ba305e3150a5f015a5f41bdd0b7dc7518592bfa41144904455feb8d57f76b395b650de60555ef3340ba66a7f2dfbd5c51cbd01d722bdcae03ed8d44f7cb32e2eed64dbad36596933affc661ea6b555610845a76309415fd30a0ab9669d3174f7f371bcd2d95340aa75239299082dbe9b721e782098432950b063f1f832906d2aae4aaf51e23a99520dbe95486f647fed09d22d6a551358ceeb39823ca7576c252a6fadd38fee7e927e56f17b8b9236850b9dacbe75ccde0213dd5d179de1a88ca73ca9988a5e6e07f894a1a65bdc58a1d400342ee0d06b39cc7e42386a9804818ee95d7d8892dd1d3ba23b67422f1fa6242f3b6caf6f668554a78554a6648c0d5ea0b4feda3b6751cb3bc9bafbdea7444cdd6f3f80b5bbc89bc2bd92b008c2772c67d19ddeafa091c56ff745beb598a5ca9e3b8a9dcb5d36a4754a7687f96f27fa2dad38e3eab2aa681aa92b0f3725146c0dcd7164d9af98a53cb53a9656afd671e294dbe6519084e56685f6f556fdb8f6d955b1aa0db2bc95d83716e7d4abda4b74d79b27289a8f2a4d7955c7fb4a2c37ae35660ac965154fd49c08414ffba0b8c652eb6788a9d01b6443f09a101d4c8dd7b712b2ce7df1fd9a0af7d4afbd9afab12cab1ab3cdf367b017e06e6c5ba165ab113b386b3e57ad8396667295e7a515abf48da24fe454bd015365a0c2e42779efb3405758be11f68ad2d66f126b928179e4fb456f28dbfa011e7f99e20922e7837563f16774ceb8e9d0593237f506f3fe6c4ce1eb7e88585da410319c8e4ddf12151bb9aef66c1ad27c575a074c79736aa44ef920195799591104bf1d4f875f52a12f543adb44d5145e5031370486293e79ade9309bd72d2bfdba6119690733baccf3569ada17033eaf36fc8ae67f4e74d6666b60d6c6c64c42072cb5dfe6acf19c26deb517b0784e7cdd60eb06cfac9a20c00ec2e5ded9bff6d415549c64432bb2fc0ae3d2d50235e888a8bdd8821fba81c9dcf49a99b50f19b0b32e6c48b2753365e7b687138d0ff19b778c9ac3e846646e8d4df98f1d30eae12b8a6cb147e976f65a5cd51388385a9a61c0788509ef82e856e693e6fda6ce8aa35fd6f95be38a50faf27fa98e567dac6c5c6e6b88a14c4b3530ca129138093d7ad128f4c147f32cde610272297bc707d7fb0d1db1396c95c66d1c52176b7e57886a94eb7e69887550e448be4cfdea05e4a645a072c127ff06504952fd8270ee85a67dabb5a5bfe350578b6d5e1dab2e60e7ab92b067d5eb48feea4587e16f47ec9b8eb61515ef2c169b2ee55573e585125e5d6f18041569da2bbf255a7c18517cff16d95e8f216963792fdae5717766f6247590fd7f70f4744b37afb73dd51cb5afa555c6e082fa1dfafe0df065aa14cd0b502ff302fdf3e0503e466c7df1a680132c5ebd678cec45c1e32d80b25b85ac315e547dec4fc4bc43c43ca9acb60b76b0b2f607400efe1ad31f1237fa57bb9e5f932fa026a2aff92af9ef34de5463ee77819a0dd1260fa81d517317b1f7bd4d152b2ebb17955ec4768d5f2428d84655ac9a5ae7aad3e95c4f78b74bdaf8077efef899fc2df143f2ad0bf9389197f61878459599de7265183f7efefe7bc3f8ef3f0de3bbd5cd3fffc6eb227f50b7351d96af8c3c22ddae5c017e4eb8bcbd0a6f074a226a7ac1bc7807d59f3740edd50d504fbcf4e95521855788e97bd3104bf99bd35c5d18c6f607f0fb64f63f59323526adf1f87c66d3d9b8df1f9ed956df059f99643798c1107983193e067392b5a6c2a566baf9515f248b4efb856f7e9337b7c92050bebeadf2363a7a1f4716eae0e1f1f1ffbe5ad14b', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#4', 3799, '2026-12-25 20:03:08.47476+00', '\x789ced5c0b53e34612fe2b13535480c26f63581dcb2595475dea92baabcd55eaaa3091c7d2c8cca15734928150fcf7eb9e1959922519d9b0e090ec26c63b8f9e7e7cddd3d312f3d08a9848dcb86590879688699c08f80a8d6114d889c5ecd63169598117729745d833ecf43a3d6c8421411433db5cb048f0c02f74b2280ae47087c2449bc40171d99cbafc7746829045348619e44b1af1f8ba23781c38e19724bea631b9a582b0bbd0e5168fdd7be2d1e806e673574e47d20ef7e72c0a23ee23d3ad459fc8c50c52b15471019c2df8dc0721238673557b2a61e0334dd253f2b914c48386cb87969f783329ff30edd112db09b20a03539520cde81ebba8e5b1ee2db7e72c962bc7380ada417e5f8da6421111d4634a0ac27d500323b225a4421c13270a3c9297a3f5784c721c0d7681a32b98edd21973113d97ad38e274ce0c520da3aecda9cbac58b4ae54aba7157ffe45bb4d78c4585b1120edf6c5c4dfdbdb239f968408e046c26ce24fa7d3895f6ffc67e04cd33e3afa91df30e85dc2c3383a22d3921cd36302d4504bc806e0532a8a7041a6529a85d7b6025ffb89a4fb4f3fb8f5c9128c4816f0cc00d82882e306c06136a543fee583f20321f8cc65c4a28960489dc23a3c228143e2fb90092518b211d3086c0c037d3f4809c564c6e25bc6fc632212eb1a39e6c3815cae3f46adfef2d32fffed20739f14f291a9cbe1d5c1751c87c2e8762366833456dc998332935907d4d0cd21aacb854898e80e0fc90102ea98b84a79942c216990a78135cd1b6b7af8377239d89887c1cbf230f127feb9cd6230aeb83817890768b9bff894f884c7e43e4822c15ce7bc9b76e070c08fb89ef8210f610d7034d755c09e51c1da29803e7ed448965dba957881cddc8ee78265db6dd9734dddb63229ccb76e986f8b8fae8ba80a13d20ef48c85e7cc3470ff0332713f4c6244090af8c3a75454a9a10ec111e879d4b7718c943aeb96027753896bc517e4400aa0dc4f20a4d25de1b0a88e36393a92430153a5b1867693ed14306dc2ec375ae3244862548be2fbb064b3899f2d6e8c8d7edf58b3bb3c2bc010b20fe1d6251f0b9194ec5b41e2c7c4207c3c92be391ce0d8f4cfaf0506fbf097808703a62d401890473b4e7c27f1ad0e7e90af426adb10900ef6e300d4260c12c367109dfffd0e285f1c0313288181eb1c92f645b19b3c4cfc5f2b54a296140c2094441184c54c1506d91f0c41a8492b2fd6a475b03f80050c720072c985b460cf57420ffea646ca42264e5b781d1897b84c1b4f5bb8841691cc2ea6105a622662e2f3f935d86b4a2649af373b25d3ee8c0b8838b9060842b013e51af46e75cddc708a909a015db99f828ba8fca1328302402fe47699473f7664d2e1bf1af8801c1664533114c8cd15e00e74e526af5232dcf619a8c946c67a9d41ef44eeddcb6c62843b32c428cdb70c2238bbc85265a22809393c12b1390f024c9cfcc475976d339a6b523a55198b6ee2603a11f339cd353f625a11cc5552f19767be63cf5c9db65610f0dad62ce16ecc7d4d07c4802dff017959d3859d49ccddcedc0d66606aec397f10f79ee9630280ba314d9b2db8c5ccde04808e5d0b0e59176475f1bd1c00078f056411d88b4917b47d019ed951b31e2f5091528b07878515b9cf632ec119e9651105288ea9c9a4d38046ca2d186130c8990c94089ee7c79ac282ba09ceec9fa1418683dcea3cb34bd1ea35241cea8a3cf7bc9f4d1f3d3dbd870cf836bbcb93c07f67544e1ac8f13495b1a422358af141124887e6ec904d389513b21ed191082e4c2cac3169594e671649bf8060a83fc68797bfce66fd2be92738fc98e81fb9550b76c7e140e2cc4807ee0f3e64df8700f1fc4c83906e970c48087b0b840298dc3bc6cfd15292613f13ddf2c20efb0d591cf61477c8578e5e99ad9c41870548c1a623653d4342a7680ee44166ca306ca05c5d19242f7889681e6490544aa2c33e8aaaa30b7ce7fd956952d9b81b994ae3c3a1d4f340ca7e7205cc48aff7ed9fd91c0f893f83ff081993227a7f0e20370890051df42e348bfd55230c946a5128a9d71ccba31236607355ca385cca5b0bade189315821d0f92d61d1bd140442e903ea700e47efd551dcc6e8613387266e6c165cf098dc3035de0d60e3389ab41e574cabe4d3daacd5e3c91eaa7ea0d4395450da409dfda53a9746cba974b8a2d22cd40cc71beb84dd312b89299c6b3b4e1079346ea01b06c98a6d33bb0dc7aef6ddd9d81c8f365194d6d178af2fd533baaa46ce08c69c1a38bbec9d0aa1c34cf0b32a9ffa20e3c7aa4ff51afbd487fc76cdb0d420193f45b2279a766aa5129d42e01cf5f2ee69db197fc30fc85f009bb3e306b7dfbb748e88d85323d3e6733ff0d9451dc7c595fa558100591e9ed50782fdd1a052d6918c20a32cc8e1ecb581aeca5547c32ae965c43b7951e973f01a81d781daf163b0cde6715217b74abeae503c96883c7d9198395e59fb245b5bee3f2afdef58d7ccba31839b34873c7ff098107812426dffe3eb1f89128d4cb3ac6a8a991d71600fb6491091c4a70bc800d1fd0db2978b1aeaa4733e990c063212e2976372b9b71232f2c3f459488dc4cfaa30213b1fb06ef2518e510df06fd361b214270a1d368da9e9d27b3847e976d6f60cd60e07a73d0354391ce0d77ef675608c47f05f9beb1f7dc800e0ffb673d6933f7df8e7188743e7cfd0a096f121b15d307301a80f2253e01106d2a1b10a14c7ba9c67c231337499e643c9d34efc1b2c252e7f323ae3282f0e79bcb8ba80b8a88cac4f110715a150e2e7f4aa94ba626b39f49d48a08d5720a1326a404610319598201e542b70fc558600c54f1df29704e1389e447e214f4bc73c969b262d3852700feb493aa9049599348e23b4e7e503f42e537c1d1c64193ddf0e1b55c24cea3898abdf97fba905298228b7cf12c7c1ac7eb53d701c81f9c46abbcbfc797c5d6e7730fa4ce431ba7436f8020646cc39cfa90d8e88121c60590824d0aff8485b75978a89f9d90e1cb82ed4d166b9b4f22ad9d5c183aae9312fc05d7bfd1128775479a64de08c0c5e0ee0d9dc2c8a55a9a95ae3980986a50a93aa6551d3e8744d94bfe4b4a07ff5a10fd085f18a812a852f29a5dfd84ee83b8e2a94fc398d208224aaf2c727fd67335b690be50d56e535db593055fb6bd9af2ee6e80db816e95506f7c0a65ee29975716923db3e6993a536f3ca6fe6615a5b158650743a5408f69a5650c835eb8ca1bb9f8fe3a5ceb601a9d68d486622a4fe66ca79f003c16dc68082158bc797816c5371557a8d12d7c9946af0ad447a23fb6b4f906e51ab9a80daafe708f29c5eb195a8bcb54e3fba7b2bfd2ce3f7134a5a172e74b2fad631fb0998e8eebae80c47653ce549c554f4fa56804f196abac5350da506a07101875e6a736b8b70d43009021db3dbfa1025bb3b56c436ce845e3e4c495e36d85edfcc0aa94e0ba94cc9186bbc4069fdb577cea296379275f3bd4f8998badf6e006b7391d7857b25611184ef58cea23bbd5f4123eadfec8a7c2b314b953d37143b97bbac49eb94ec36f7de4ef41b5671c6d56555d13452571e6e4a28783234c711b55e314bd9b63a9656af56716297dbe6519084e56685f6d556fdb8f6d955b1aa0db2bc9558d7d4f7995bb597e8ae374f50341f559a72ab8ef795586e5c6bcc1492cb2ab6d49c08414fbba0b8c652eb6788a9d06b6443f09a101d4c8dd7b712b2ce7df1fd9a0af7d4af809afab12caf1af394e7cf602fc0ddd8a221b5d4880d9c359fabd6414b33b9ccf3d28a55fa46d14772a2de80a9325061f256defb2cd015966f84bda2b4f59bc48a64601ef97ed11bcab67a80c75f08d842e47cb06e2cfe8ccdb96fda6c96cc4dbdc1bc3f1b33f8ba1b22561729440ca763d3a3a26223d7d59e75439aef4aab80296f4e8dd4291f24e32a331a41f0dbf074f83915fa42a5b375544de1061573436098e193d79a0eb379ddb2d2af1b96913630a3c35d77a9a95d31e0f36ac3af68fee744676db606666d6ccc24b4c152bb6dce1acf69e25d3b018be7c4d735b66ef0ccaa0902ac20bcdf39fbd79eba828a936c4823ea5518972d17a84147c4acc513f8616b98cc4daf9959fb90013bebc286245b3753763ef570a2f1217efd8e5173185d8bcc276353fe63038cbaf88a225fec50ba9dbd1657f504228eeecd30e07e85096f83e846e693e6ddbace8aa35fd6f97be38a50faf27fa98e567dac6c5c6e6b88a14c4b3530ca129138095d76de28f4c147f32cdee60272296bc307d7bb0d1db13e6c95c6ad1d52176bfe50886a94eb7e6e887550e448be4cfdea05e4a645a072c127ff06504952fd8270ee85a65dabb5a5bfe350578b6d5e1dab2e60e7ab92b067d5eb48feea4587e36f47ec9a8e9e2a2ade521e9b0ef3abe6ca6b13dcbade30082ad2b4577e4bb4f830a2f8fe2db2bd1a43d2c6f25eb4c9e3eeccec49ea20bbffe0687b4b37afb76d6b8edad7d22a637041fd367bff06f83c558ae605a8977981fe7970281f239e7cf1a680132c5ebd678cec44c1e32d80b25985ac315e547dec2fc4bc43c46c5556db043b5859fb1320077f8de94f891bfdab5dcfafc9175013b1d77c95fc0f1a6faa31f78740cd9a689307d486a8b98df8fbdea68a1597cd8b4a2f62bbc62f12146ca32a564dad73d9e974ae267eb74bdaf8077efef0897c9b7821f9da817c9cc84b7b0cbca3ca4cafb9328c1f3e7df79d61fcf293617cb3bcf9e7df7829e2f7eab6a683f2c58887a4db952bc0cf892fafafc2db819288996e302f5e42f5d70d503b7503d496973ebd2aa4f0de327d711a62297f759aa30bc3d8fe007e9fccfe274ba606c415a73fa47430fbc0e8698f313cce4fb2dbcb6088bcbd0c1f83d9c94a53e14233ddfca8ef4145a7fdcc57bfc9abdb641028dfdf56791d1dbb8b238a3a78787cfc3f44d38b51', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#2', 4189, '2026-12-25 20:03:10.159027+00', '\x789ced5c7b73e3b611ff2a883c37b13d1625522f9bf1b949d3dc34d374dab974fa8fe5d01409caa82992e143b6e2f177ef2e008aa4484a94e4b315277789ac03b0c03e7ebbd805693cb5421a256edcd2c9532b8acd3889e06bcb618fd46e9d9196e5cf02e6d2101b7b8ada57bad81ad2c00f636a1b731a46ccf7446f5774d230f471bc97b8ee194ee54d691884ccc3455a7395f0013a714c98d826b14f5c3a355df61b255f9b218bef9488c5be137c8d93456cea015321455ad19eb2e57b544e39133cb926b0040dd74f2d2f994d38d3bdb44772692781cb2c18988a8173860bec32ad19ed3c307b4a63be728ca3a0dd0fa827469b91982432675448419847e23b4a784b6046d11971427f46f272b49ecf488ea3fe21707403d4ae39a12e5afbba1587cc9c5230c9aad93b36335d6ac551eb46b4cea4ce2fbf6ab7090b296d0b5ad26e5f8dbda3a323f209e710d68d88ef118e8b332267944d08a4b1f72fd94b584c1ecc68ecdddede8ebd7a7880dc21d7db0a50406093cf40e8232a93c5ee82ccccf01ee899cbc9e5dca7a73fb17b0abd4b00e9a7a7e4b624eeed1981d9508fc8062098ab92b088dc72a1e7b3b6e57b12fd7cde7f78fe83479670c56901f114a08f2238ae0f1c66240a927c1688c5a1d7bd9be3bb380e22bdd309a90d6b58b1320511938902cc757248e8b0284a68d4e99d906304c21971854826594249279b01719b57e1edc937e4babf350ffd97e50195f25716c1ba422b9f5818c564eafb8027c08cd2fd46e2258ac1ac1262c7d7d69d092126cab8cf31cdade58753fea583763643dad12eacfe409d74bbd4b22e9c0b3ae80f87f4c256bba30bdab587176a7f649ba36e5751145bd3fa9ad61d8d867dadd735eddec5f9e07c600e4623d5b9b0077d8b5ea893be757e7202361d7b02dac0a0e9d9118aed80f428ba471f28083349980bd2786c7a17bb0cdc01d821d1038bad3b00abef387c964b9bc628dcd56594cc00c88b2ba11684fef130f5a5303ab9eca40390ac4d4e4fb98240775c396993ca9b52174c5bb5cad67e65eb48512b5ad5d5c1c07a27e5bd5a90cf8987eebef09330a2ae5314007c34ba1b7b010b4075a043303237e0c48c683b95fae3c7347ef03ed94c66be4d5d65e6b2106211efb933dd766c86805798c0baa760918fae8bae1b24a4ed4b8af9cc99c8e8f01f9f4494227ba83d7d0b7eba5f841d800df38224c6b88318faf173ea48dcff148223302803d8700cf7a9acbba139c0858442f5a521cf849fa5511c4261bae357226e0506ba0c92bba9e2b602c7790ef69e7db352be9796257e12a3fa8f39332725ac8ebd6c717da8abaabe26b7d96bf322e4036cf62ef958d8c7c907cb4fbc98e8840dfb7c9be9693836fdf34b814115fe12cfc7c86c0192617ac4cbd87312cf52f0837c1b98b60d9bddf187d807b5812163f8f4c3cbbf3cc2cc5767c0044aa0e33a27a47d55ec264f63ef970a958825d1b1ac240c61cbcd54a1930f5a0f841ab7f2628d5bc71f34584027c720175f480ab6bf12baf0373552b61d23d97ca6c0b8c4a5d278d2c225b444c9e4ea1636c818c3b988e38b5b324ebaddc988dc76263c50e71a647e7447dde0161134816978f2069e2792d5ea1c1b003ce7c9591eedd8914983ff6a80793ecccf4831c4f07c0ee00df38a94f29e6798147462235b5d45ebf578e25ae4aefb16cc898a6295bfee80a7b1cbc45ac30c1502b3d42a8f9c485d6469b5c6e173389868189868481b082945f3c4b4b36a6692eec3b260a2815caeaa125a96562d1ec5b04940099b445950205357c9d288ba9152db99b2bf3325a4043b52aa8d17ddce385ccb46c43c8be62c462105a305bb44f72c0844a928cb1acc0a8d24e4abbe6516c9b94ba280975cc81e280f903c8758c3a669c9888261bbeb4f45f95674bc3f77a277b713ad92ad150476a916961931f3e43c2006146a4fc8cb9a2eec4ca0b052a6ae3f015363cfe553b498191e966da81bc3b0e99c59d4e88e0173d83567119b40851c2ff880206473a8fdb0375e0448f415047f45503d5fa122b9168f4f0a2b328fc58c833394cb220a501c434e9392c11c29b760044dcb990c948865572c67989b6e8294ea391aa4a7e55667995d8a56af99c231dd28cf3d5333f2fe66f22e32e0d9f4313f05fe3b9b65d0408ecdb30cf92c5ca31823f804e9d09c1d32821127c87a228523b840585863dcb21c651272bfe89f11f9313cb9fe6532516fb89fe0f033227fe4562dd81d87c314e77a3af08376917def01c4f3943a219d0ed14810521b42011077cff0b3bf94a4a766a25bb340a1bf228bbdaee00ef9cacd57662b67d05e0152b02b7159cf71a2119a0379e0e71b304c13ae2e0c9217bc34691e6450acf1497b2a8a2aa30b7c67ea0a195736263c86d078afc7f5ac71d90737c00cf77acffe994ef15cee67f09f88c7a4d05c5c02c87502d3820eba57924575d5089a502d0ac5f59a63b95fc206e46f4219274b796ba1d51be8daca04caaf090d175c1008a54fa8c3a91f2e5647311ba3874d1d137203a3e08267e49e8af1ae0f1bc7e9b8f5bc625a219fd466ad1e0747a87a4da8b327a0b4853ad5a53a9746cba9b4b7a2d22cd4f4865beb843e522b89cd894b15c8626666dc403714f261dba6769bba4efbf17c680cfbdb284aea6878a472f5f46faa91d38731231da9cbde2910dacb043faff2a90b1e3f567daadbd8a72ef2db35c5635bcef808a71dc8b9532b95e62904ce7e37ef9eb69df1d7bb40fe7cd89c1dd77ff8e49a5344c4911899365f7abe47afea382eaea456050264b9775e1f083ef4b54a59fb3c82f4b32087d46b035d95abf67b55d2f388377851e973f0ea83d781daf143db65f318d4c5ad92af0b140f3922472f1233872b6b0fb2b5f9fe232a4cc5baa3d6bde1dfa739e4e5d38c46111e05a0b6fffedd4f4488466eb3acea16333be2c01e6c133f248967ce210344f7d7c9512e6a8862fa723cd6341e09f1cb19b93e5a0919f961b2dc1623f1b32a4cf0ce273c8ffcc8c78806f8b7e150fe58232a74d8666c1aaeb980525db6d3f64ca7ed401b757550654fc3af6af655d3877df8afcde40f153200f8bfed9c77f94f0ffe39c4e1d0f9333488653c486ce7d49803eafd10cabbdf783a34148102124d2ea511872c70a9e443c8d34ebc7b7c2cb3fc49cd09437971c8f3d5cd15c445616459451c5784428e9fd14d2975c5d672e81b70a00d572021326a400654a22231413c8856e0f8db0c01829f3ae42f270c2958c32be469e998e772d3b80525059be1f9a94c2a41658619c721daf3fa097a9729be0c0ebc6acfb7c3469550c3741cccd517e57ed38214212ab74f12c7c1ac7eb5dd779c08f389d576977ad3f8aedcee60f419f31381526df0150c0ca97399531b94881c1c60590824d02ff8485b65978889796a070aae2b51da2c97165ec5bb142c548d199df9b86baf2f8172a5ca9e36811a19bc1cc0b3bd5904ab5c53b5c631120c4b152615cba2a6d1e99a287fc96941ffe24316d085f182812a852f674abfd183d0771c5628f94b1a21f293b0ca1f37facf76b69216ca1bacca6b76b360aaf6d7b25f5dcc911b702dd2ab0c3e039bce9299511797b6b2ed469b2cb599577e330f93daaa3084984731a388bea61504728d3a63c8eefd71bcd4d92e2095ba8992491498de76ca79f2fc88d994c20c561c3dbf0c649b8a2bd26b94b84ea654836f25d21bd95f7a02778b5ad5f8a6fd7a8ec0ebf48aad44e4ad75fa91dd3be96719bf3728695db890c9ea5bc7ec0d3091dd75d1194a65acf2b8622a7a3dcbc7a70c35ddd19d19700d40e31c8a5ed366d60ee1a86112043aa60ff5218a772b5648b7ce845e3e4c715eb6d85edfcc0aa94e0ba94cc9186bbc4068fdb577cea296b79275fbbd4f8898badf61006b7b91d7857b21611184ef58cea23bbd5f4143d3bb3f14f956629638f6dc52ec5ceeb226ad13b2db6cf676a2dfd38a1a571eab464d237565715342c1c6d01c87a6f58a59caaea763e9e9d52a4eec72db34f493a0dc2cd0beda2a1fd7ee7d2a56b54196b7127cd1daa36ed55e22bbde3c41917c5469caad2aef2bb1dcf8ac3153482eabd8517351007a3a04c535965a3e434c855e231b82d780e86048bcbe959075ee8befd754b8a77cb5da908f6559d5984d9e3f81bd007763cb0c4c4b8cd8c259f3b96a1db42493cb3c2f3db14adf28fa4806e20d982a03158877f2debd405758be11f68ad2d66f122b928179f8fb456f28db6a018fbf7eb583c8f960dd58fc099d32cfb0e924991a7283797f36a6f0f53044ac3ea48862a88e8d9919556ce4f2b467dd90e6bbd22a60ca9b532375f207c9b8cac40c21f86d591d7e4985bed0d1d9ba598dc8f52b68036098e293d79a0ea3f9b965a55f373c46dac28c0e73dda5a60ec580fb9d0dbfa2f9f789ced26c0dccdad898496083a50edb9c359ed3c4bb0e0216fbc4d735b66ef0ccaa09022c3f581c9cfd6bab2ebfa2920dccd09c5518972e17a8414748adf906fcd0354ce6c86b286b1f3260675dd8e0d3d651f2ce4d0f271a17f1eb778c9a62742d3237c6a6fcc7161875f11545363fa0743b7b2daeea09441c2e8cc0675e85091ffcf09ee793c6e3bace8ad22febfcadf18950faf27fe91cadbaac6c7cdcd6104399966a609425227112b8f4b251e8838fe659bccd22c8a5ac2d1f5c1f3674a2f561ab346eed90ba58f3bb4254a35cf74b434c419143fe32f5ab1f20373d042a1ff8e4df002a492a5f10cebdd07468676de9ef38d49dc5363f1dab3ec0ce9f4ac29e55af23feab170ac3df8e38341d6d3a547c30596c38d4aba2e557d0b875bd81ef57a469affc9668f16144f1fd5b647b3586a48de5bd689bc7dd99d993d4410effc1d1ee966e7edeb6ab396a5f4bab8cc105f5dbf4fd1be0cb9c52343f807a9917e8f78343b98cd8f8e24d01277878f59e317210071e6f0194ed4ec81ae3459c8ffd89987788989d8ed5b6c10e9eacfd019083bfc6f487c48dfcd5aefdcfe40ba809e96bbe4afe3b8d37d598fb5da0664db4c9036a4bd43c84ec7d6f53c51397ed0f955ec4768d5f2428d8469c5835b5ceb5a2283763afd3216dfc033f7ffc4cfe96cc02f29d03f938e197f6e8786f9491dea4a6eb3f7efee1075dffef3f75fdfbe5cd3fffc60b663f89db9a8ecb97cc9e904e87af003fc71ebf210d6f074a426ab8feb478cfd99f37401dd40d503b5efaf4aa90c22bc4e4dd7c88a5fced7c8e3c18c6f627f0fb64f23f7e64aa8f5bc3e1f9c4a293a1aaf64696a93ae033e3ec8a3c1882e3f18e3cf87a0ddfe5c29c565c9a8a04e21a38de286eadc546710b1c6fc4e8522256cbc4cb6b689bd06b7bd2f7f7a41f29ea5ef4ea760cdc404b7691de8a0e9757e9413bbf356f9cbf4a2f6b1457e9ad584f5ea68716c6457297e9f1816f799b9ee04f5ea7c7197ce60ab393149f52b0c20d7bb2f959de838e3bc817beea925f55c977a4f27d9595d76fd2c73834d1219f9e9fff0f98f1e19a', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#6', 3841, '2026-12-25 20:03:10.205596+00', '\x789ced5c7b53e34612ff2ab3a6a80085e52786d5b15c52b9a42e75b9baabddabfb0713599646660ebda2910c0ec577bfee99912559922d1b161c92ddc478e7d1d38f5ff7f4b4c43cb622ca13376ee9e4b1c563334e387c6d39ec81daad53d2b2022f642e8db071a0f5865a175b231a06514c6d634e23ce025ff67665278da200c7fb89eb9e22297f46a330623e2ed29af78818a013c704c2368903e2d299e9b2df28f9c68c587cab7116074ef80d12e36ce6035311c5b9b23d652bf0a922e9499e5c13588286ebc7969f7853c1f430ed515cda49e8320b06a66220cd68815da6e5d1ce3db36734162bc7380ada8390fa72b4c925116e7a544a41984fe25b4a444b68727e4a9c28f0485e8ed6d329c97134d83b8efafbc0d10dcc76cd2975117fd7ad3862e68c02485681d8b199e9522be6ad1bd9ea29145c7e68b7098b286dcbb9a4ddbe1afb070707e447a421f1c649e01381d453a228aa2684f6d8ff97ea252c26f7261ffb93c964ecd70316e48e84de56a00b029b8202a10fa84c16bb0be299d11dcc67ae98ae689f9cfcccee28f42e21ad9f9c904949dcc929016aa84764037c4aa892304e2642e8b9d7b6025ff9a3a0fb0f3fb8f7c9d281902cf820056744111c37000eb3291a4ef92c7d08875e0f6f8e6ee338e47aa713511bd6b0626d062226530d98ebe490d0619c27947786c7e40881704a5c2992499650d2c966404cf22a9c1cff855c0fb6e661f0e23cf4b7e6a1ffb23c8cfdb12ff149c0df7c9be33c07a6e35c9fde531e9369c25c80b8cf66b7b1cb00d3660474ef596cdd02e202c7d190caa54d637482ab4b9e7880c6c5d5e7c447a82f8224e2d4752e3b69070e077cf2dbb11fb2105684a55d57fad7d4e4b49d02f4d3a7d477449f6a265e605357f35c16811f8a9e5bd36dc766047a0202d61d05413eb92ec2364c483b5033e69e33559ef19f80704a913d44bcbe053fddafc20e689bf96112a3cfa1ea7ffa9c1a50d85d2338020312d808c7085b66ddc2009dd402b5e6e0e4482a545f06a8531993d208066120dd7f8f8b066b93931339191c389dadab00b19b2a2629d5ae205ae2e0d9d4372be57b6559122431aaff4830735cc2ead8cf16d7477aafa7afc9349e15b80939848dce259f0a7b1839b482c48f894ed8682842eca08f63d33fbf1418ecc15fe20718112c40329047bc8c7d27f12d0d3fc8b7a169db10e88f0ee300d406868ce133882efffa0094af4e81099440c7758e49fbaad84d1ec7fe2f152a914ba263594914c17693a9422787fd0108356ee5c51ab78e0efbb0804e8e402eb19012ecf94ae8c2dfd448d95684d3e69e06e312972ae3290b97d0c293e9d50402738c515086bfc5848c936e777a4e269d29e310af730d2a37b8a56e3841044d818c485cc0f364ea589df10280e72231c9a31d3b3269f05f0d302f8605d9540c3122970178035d994edd89ec8a824e6c64ababf5070391b415b9ebbe057332bf5fe5af7b2652b8655239c2ec0c02b3d2aa889c38bbc8d2ea8943d07058c46363160476fe14816d5333d7246d2b7356d5c400423c663333d7fc8489653093696551297f468977172556a7ad150422480b33a798f98a0e8801c9db23f2b2a60b3b9398b9dacc0da6606aecb97ce40bcff0319543dd18864de7cca246770c98c3ae39e36c0a997bbc1003e0403c877c107be34588933e80636a72d6d3152a5268f1e8b8b022f359cc043823b52ca200c5311499741ad048b90523f4fb3993811231938c1585b9e92638b377810619f473abb3cc2e45abd790704c97e7b967bd6cfa70f3f42e32e0dbf4214f02ff9d51396b20c7662a2341456814638420900ecdd9219b702e26643d5c13082e4c2cac316e598e368d845f0c4f89fa181d5fff329df66e849fe0f053a27ee4562dd81d8703890b3d1d78d8ff987d1f00c4f33375423a1dd227211c552014c06438e8c2e77029c9a097896e79a1467f4516075dc91df295a357662b67d0410152b0e708592f90d0399a037910671e18d697ae2e0d9217bc44340f3248a405d1410f4555d105beb3deca34a16cdc8c0ca9f1c140e8b92f643fbb016684d7fbf6173ac37ac117f01f2e6252642e2e01e43a01b2a083ee9562b1b76a84be542d0a25f49a637958c206ecad5219c74b796ba13538d3fb2b04b45f131a2d8420104a1f5187b3205aac8e6236460f9b3a66e2c646c1054fc91d95e3dd00368e9371eb69c5b4523ea5cd5a3d9e1da0eafb529d0309a52dd4d95baa7369b49c4a072b2acd42cd60b4b54ee803b592d89cba5483b3b167c60d74432157b16d6ab7e1e8db7eb81819a3e1368a523a1a1df4847a8637d5c819c298731d6797bd53227490097e51e5531f45fc58f5a96e639ffa98dfae29969304e3e748f64cd14ead54a253089cc36ede3d6d3be36ff011f90b607376dce0fe47d79c21220ee4c8b4f9d20f7c7a55c77171a55e552040960717f581e070d8af94752822c8300b72387b6da0ab72d5e1a04a7a11f1ce5e54fa1cbc86e075a076fce8efb2799cd5c5ad92af4b148f0422cf5f24668e56d63ecbd616fb8fccfe35eb965a77467097e690978f1ee51c8f69a8edbf7ff73391a2914996554d30b3230eecc136092292f8e61c3240747f9d1ce4a2863ce85c8ec7fdbe8884f8e5945c1fac848cfc3075149223f1b32a4c88ce47ac157d12636403fcdb70a828b7f242876dc6a6e19a0b3846a976daf674da0efbe75d1d5439e8e3d75ef6b5af8f86f05f9ba91f3dc800e0ffb673d1153f7df8e7088743e7176890cbf890d8cea93107d40791c1f10803e9d048060a48348594069c8143972a3ea43cedc4bfc372f1f22735a70ce5c5214f5737571017a591d529e2a822140afc9cdf9452576c2d87be3301b4d10a2464460dc808222a1313c4836c058ebfcd1020f9a943fe926044c11a7e214f4bc73c959bc62d3852300f6b5b2aa9049519661c4768cfeb47e85da6f82a38888729f976d8a8126a988e83b9faa2dc6f5a9022f072fb34711cccea57db03c7e1984facb6bbd49fc5b7e57607a3cf581ca54b67830f3030a2ce654e6d704414e000cb4220817ec947daaaba644ccccf76e0c075258f36cba5a557892e0d0faa8647bd0077edf547a0dc51e59936813332783980677bb3485685a66a8d632418962a4c2a97454da3d33551fe92d382fee5873a4017c64b06aa14bea4947ea37ba1ef38aa50f2d734020f92a8ca1f37facf76b65216ca1bacca6b76b360aaf6d7b25f5dcc511b702dd2ab0cee814dbdc433eae2d256b6dd6893a536f3ca6fe6614a5b15869074349373fa9a5690c835ea8ca1ba9f8fe3a5ce7601a9d20d4fa63c34fded94f3e8079cd99402052be64f2f03d9a6e2caf41a25ae9329d5e05b89f446f6579e20dca256358169bf9e2388737ac55622f3d63afda8ee9df4b38cdf1b94b42e5ca864f5ad63f60698a8eebae80c47653ce509c554f4fa56804f196abaf9ad190a0d40e31c0ebda6cdac1dc251c32408744cefeb4394e8d6ac886e9d09bd7c9812bc6cb1bdbe9915529d1652999231d67881d4fa6bef9c452d6f25ebf67b9f143175bffd00d6f622af0bf752c22208dfb19c45777abf8246a67fb72ff2adc42c59f6dc52ec5ceeb226ad93b2dbcc7b3bd1ef68c51957955579d3485d79b829a16063688e23d37ac52c65d7ea585abd5ac5895d6e9b454112969b25da575bd5e3da6757c5aa36c8f25662dd9abe4fddaabd4475bd7982a2f8a8d2945b75bcafc472e35a63a6905c56b1a3e678087ada07c535965a3d434c855e231b82d780e86028bcbe959075ee8befd754b8a77aedd5508f6559d5984d9e3f85bd007763cb0c4d4b8ed8c259f3b96a1db41493cb3c2fad58a56f147d2267f20d982a031526efe4bdcf025d61f946d82b4a5bbf49ac4806e611ef17bda16cab0778fcb5901d44ce07ebc6e24fe98cf9864da7c9cc501bccfbb33185affb2162759182c7703a363c93576ce4aadab36e48f35d691530e5cda9913ac583645c656a4610fcb63c1d7e4d85be50e96c1d5583bb41c5dc1018a6f8e4b5a6c3685eb7acf4eb8665a42dcce830d75d6a6a5f0cf8bcdaf02b9aff39d15999ad81591b1b33096db0d47e9bb3c6739a78d75ec0e239f1758dad1b3cb36a82002b08177b67ffda53575071920dcdc8f42a8c4b970bd4a023a2d67c037ee81a2673d36b66d63e64c0cebab021c8d6cd149d9b1e4e343ec4afdf316a0ea36b91b93136e53fb6c0a88baf28b2f91ea5dbd96b71554f20e268618401f32b4c781f4477229f341ed675561cfdb2cedf1a5784d297ff4b75b4ea6365e3725b430c655aaa81519688c449e8d2cb46a10f3e9a67f136e3904b595b3eb8de6fe8f0f561ab346eed90ba58f3bb4254a35cf76b434c439123f132f5ab17909b1681ca059ffc1b402549d50bc2b9179af6add696fe8e435d2db67975acba809daf4ac29e55af23f1ab171ac3df8ed8371d6d2a2ade9b2c361cea57cd155763b875bd611054a469affc9668f16144f1fd5b647b3586a48de5bd689bc7dd99d993d441f6ffc1d1ee966e5e6fdbd51cb5afa555c6e082fa6dfafe0df075aa14cd0b502ff302fdf3e0503e466c7cf1a680132c5ebd678cec45c1e32d80b25d85ac315e647dec4fc4bc43c4ec5456db063b5859fb0320077f8de90f891bf5ab5dcfafc9175013d1d77c95fc771a6faa31f7bb40cd9a689307d496a8b98fd8fbdea68a1597ed8b4a2f62bbc62f12146c232b564dad73ad69dacdd8ef74481bffc0cf9f3e93bf255e48be73201f27e2d21e1dafa832d25bae74fda7cf3ffca0ebfffda7ae7fbfbcf9e7df78f1e58ff2b6a6a3f2e597c7a4d3112bc0cfb12f6eafc2db8192881a6e302bde41f5e70d507b7503d48e973ebd2aa4f00a31756f1a62297f739aa30ac3d8fe087e9f4cff274aa6fab8351a5d4c2d3a1df57a8373cbec39e033e3ec063318226e30c3c76076b2d254b8d44c353fa92b71d169bff2cd6fe2e6361104cad7b755de46471fe2c8441d3c3e3dfd1f8c2248fd', '\x78016d91cd6ac3301084ef798abd081c684d48420ea649fb26455852ba54918cb48634a5efded58fdd34c945b0f6e89bd1ac195ddf1a3ee06d904aa13b3682fca776b103e2d38797d7b3d9ac0f4f208224f41df0b484e7c3ffdff0bd0010fd0af62003d247db7b17493a821574804ee973125c74f00f246d12313749149e5851bcdb34d43c1c80f137a9b2a91fd966f2cd56efbd8c5450d51cc803eeb6491fb4b4b33c227933303a4358bcdb2669cd127b69b59ac5a7d19a727f6ae32f766080bad29a817c441015919f9743945746bce8997b9d79e27094cd3a5f98bad3a781bef84ead268f8d48a0e5a35ad22a2c3a698fad416b7907b129fdd715fa91f84ba1ded47abf5f2e2e681a830371bf849fc52fd0fdb657');
INSERT INTO public.verdict_details VALUES ('acme/widget#1', 1735, '2026-12-25 20:03:09.445545+00', '\x789ced586d6fdb3610fe2b37054193c092ed38c10a213156b41b56ac688ab4dfa2cea62ccae64a91024939c902fff7dd91f25b93a6d9d60ec8107fb0e5e3ddf15e9e3b1e7513196e1be9a2146e22eb986b2c3e22b136ba6826bc883a104d74550bc90dad0c92fe51d2232af268e378319a73638556dbabdc18ed054a86a205380d924f99147f72d03537cca1083cc32d73c9675227ce08a6a68d646664b59cf367e066ccc125b3c0af6a2926c2c96ba898f984da84f4ca52d81dc02964d197d564d1de2e33d35e07760ff7e1e446f2d28dac2838ca39d3f00e487dc9cdea9f334cd95a5b3e6248db59293e592dc0dbb3d187f3176fdfbf3b7bfff3b0038d126e540836d58a49942999b47c318414f61c57569b93a3aba3ab727088bc2bc2a127ec433cfc9c46c12b859a72531ba12831d1bc0f3e9c29dc11ccfb4248baac982a4cabe1a4a951b6a943dae295dc32c55af1b0dfd68ae192213bd22f6e22d554b9c7c1f172a54dfc92abc585154e9b6b5a60938a772f4531e5ce5b8310f396200654e06636a8b0ace2c14f4064b819074fc9d9e4137055448b8fc82e59ce2541f422226fa73c856dac62c8f834a0cb76d78e7c0c3e56ad87273fc43108c3791cb4401c0f33b5b3b303e72b6d6445c073a6c6e371a6be9c836f06e876a7838337e213c7d5555ad2830318dfeddbb803a892e245962172a066d682b028401eae1863a7634f11aa6e9cdfe637a52f15ac2042bb6c4004de7bd15fdf9cad3d4ce04c71c00c5b814b30610d5684b0c137add066ab316ba53695055d7abbd6e199b13907164a0e2d4dc886f3001ddafbe2f8e3deccb9daa6ddaee1051a3b71c954b8599327188aee0698bac2da86dbeef13eec11963af015fcec672a53219f802151058648919d9e55f14b6e1de48d90450a4a4c674e0a6e8119547329dc64468028cb84b49c14dc61a82d39a68627b6a9308bd7c3731e70531a5dc160edb525acf43b806a666bbbbca5c94977294d8ac726a8482a29cc38f568a0c74c958d9a24f4053f793085a696c2ad0e43f47efa904603379902d8ed3dbc8192ea47d143c931c311d18afcbb158d4c2dda42c32f3bcb542d6a0403da2965e80a39b33c5e1e7ba7a7cb36e0d75a326ce60afb875f9b31193b0c137731e10e61674fa59c57f1a46e20d62b997955e6ad0908a76e8ba7e126b83670d528100eae75632c97e56790f9171e54bae0f26fd91f2436acff8070f6ed24f4000eafcfa9ace8c9176802c4419d172b8e787c71ac971fe8bf85bde04168bf963ade72fed8df0e480c070781171bca2de6b46d8aff2c040f4ad7cb36e8a01b4781692ddfbf95b74cad774f07e9f3f49e53fe6964ba3a4c92e4e11d0b8d779762c2f7e1abf6df694d87b6f29fdf6fe74969878387e588ecc6183c9ed7f979c4f1bda79ddedda96c930fc778503b3a3ac399793d86ace9f5f21f61dccd85c5f37b8310badf06a11dbe665cd6632a8f1cf5faa1102b3e0c9c775f3d307a733f036ed6322dac1345ff1e50d19e4daf45a9b5f961118b17f5fa51355c656878e5138dc248eb25bde3433f90ae26e23e4d98d8745bc37d5324e96d93eebc627945a530d68da65ad3a8ad1a2957b49c6d904250c3d4dd92849a6302c4946d9017342beb6998949fdacc379b2a9e9acf7f1ff56e17cf66fce02f4e17af9aaa8617a5431b5f6a44be71ed2d45ea0ffa35d6fb6baabc578249ac130bbf7890a770df5508ba5dbf01fedeb3db8bc669af3b6c4baf3cde899ae38d8bbfa30bd7d64eaca11d881bdbd3927d6b1fdf65a804f1de35c252ddee154f85fa54a88f2eeaffc742a543bb9d1aa84237e78652a842287fc6463798ca26ff033dc9a2348b06cffb83a37e5eb2c171febcc87b59d4c9d64737b2f8a33b8bfc44d49250c572da093ac2958d2415abb8a76dde39fd8ae35761c7eff382605d49d9bd58cd1ee55b82afbd26a0f70438e8529c69e2c4385f645b23a75fba9593078c9d814f6fc9fb5b359e0a59b47e7334ca79a90de57eb04d67847424f73b6bd48c686c46da11d2841d1159e26c8e140af882a89b93628bc245fbfa972ee8df79a6f665362230df1e8cef1ef411dd865181dd2c167f01fc2b6702', '\x78017550c14a033110bdf72b86ca420beba2b5a752173d786dc57a0fd3ee640d844492892d94febb93155261358781bc37f3de9bd1c91d1a2d059ea2b75f34ab70054c2efab05e9e9627fdb0686ba8f6bfc0c500cee1b6bd36fe60709e00547c34078247888c7b4b1fd637d87522916560a49327eea47b7a6de760d0f5c9625043a6a98492e141770e674b9a55345df6e090a806eb8f14ca2f39c3aa33d87b8756508d36522d3ef97140173f7d248542dd14d3752160b355ef6fcf9bddeb76f7d25e24f16c748f02fc7f8bbcd7bd581487c6518f4c79dbbf8e108853707966cc5e26df980986c8');
INSERT INTO public.verdicts VALUES ('acme/widget', 5, 'A triangular solve does not compile', 'open', NULL, false, true, 'needs-reproducer', 'stablehlo', 'unsupported-stablehlo', 'v1 error: failed to legalize ''stablehlo.triangular_solve''', '3.14.0', false, '2026-12-25 20:03:07+00', '2026-12-25 20:03:08.333062+00', '2026-12-25 20:03:08.333062+00', NULL, NULL, '{"subject": "667f185581a32561", "spec": "nightly", "flags": [], "baseline": "needs-reproducer", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: needs-reproducer", "integrations/stablehlo"], "digest": "f74ecbe3fae9688d"}');
INSERT INTO public.verdicts VALUES ('acme/widget', 3, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v1 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2026-12-25 20:03:07+00', '2026-12-25 20:03:08.25091+00', '2026-12-25 20:03:08.399271+00', NULL, NULL, '{"subject": "668bceb61137ca1f", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": ["bisect"], "labels": ["triage: fixed", "compiler/dialects"], "digest": "7402b2c477b4c292"}');
INSERT INTO public.verdicts VALUES ('acme/widget', 4, 'A computed size does not compile', 'open', NULL, false, true, 'reproduced', 'vm', 'sitofp', 'v1 error: failed to legalize ''arith.sitofp''', '3.0.0', true, '2026-12-25 20:03:07+00', '2026-12-25 20:03:08.472298+00', '2026-12-25 20:03:08.472298+00', 'fixed', NULL, '{"subject": "df13aa2b9ea70eea", "spec": "3.0.0", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: reproduced", "compiler/dialects"], "digest": "6f78ef00e8b48d1b"}');
INSERT INTO public.verdicts VALUES ('acme/widget', 1, 'A triangular solve does not compile', 'open', NULL, false, true, 'reproduced', 'stablehlo', 'unsupported-stablehlo', 'v1 error: failed to legalize ''stablehlo.triangular_solve''', '3.14.0', true, '2026-12-25 20:03:07+00', '2026-12-25 20:03:09.442989+00', '2026-12-25 20:03:09.442989+00', NULL, NULL, '{"subject": "381341bfa35b8db0", "spec": "nightly", "flags": [], "baseline": "reproduced", "baseline_compiler": "3.14.0", "wanted": ["investigate"], "labels": ["triage: reproduced", "integrations/stablehlo"], "digest": "229cb94d6c0f3102"}');
INSERT INTO public.verdicts VALUES ('acme/widget', 2, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v1 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2026-12-25 20:03:07+00', '2026-12-25 20:03:10.156249+00', '2026-12-25 20:03:10.156249+00', NULL, NULL, '{"subject": "668bceb61137ca1f", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": [], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b"}');
INSERT INTO public.verdicts VALUES ('acme/widget', 6, 'A computed size does not compile', 'open', NULL, false, true, 'fixed', 'vm', 'sitofp', 'v1 error: failed to legalize ''arith.sitofp''', '3.14.0', true, '2026-12-25 20:03:10+00', '2026-12-25 20:03:10.202958+00', '2026-12-25 20:03:10.202958+00', NULL, NULL, '{"subject": "668bceb61137ca1f", "spec": "nightly", "flags": [], "baseline": "fixed", "baseline_compiler": "3.14.0", "wanted": ["bisect"], "labels": ["triage: fixed", "compiler/dialects"], "digest": "6f78ef00e8b48d1b"}');
SELECT pg_catalog.setval('public.history_id_seq', 6, true);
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
CREATE INDEX ix_results_stored_at ON public.results USING btree (stored_at);
CREATE INDEX ix_verdict_details_stored_at ON public.verdict_details USING btree (stored_at);
CREATE INDEX ix_withheld_writes_stored_at ON public.withheld_writes USING btree (stored_at);
CREATE INDEX spending_by_login ON public.spending USING btree (login, spent_at);
CREATE INDEX spending_by_repository ON public.spending USING btree (repository, spent_at);
CREATE INDEX sweep_changes ON public.sweep_checks USING btree (compiler, repository, number) WHERE (before <> after);
CREATE INDEX verdicts_by_nightly ON public.verdicts USING btree (changed_by);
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
