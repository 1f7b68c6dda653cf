-- Generated from the migrations by scripts/new_sqlite.py.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0008');
CREATE TABLE downloads (
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	stored_at DATETIME NOT NULL, 
	content BLOB NOT NULL, issue TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE excerpts (
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	marks JSON, 
	erased_at DOUBLE, 
	PRIMARY KEY (repository, number)
);
CREATE TABLE fingerprint_tallies (
	audience TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	issues INTEGER NOT NULL, 
	PRIMARY KEY (audience, fingerprint)
);
CREATE TABLE history (
	id INTEGER NOT NULL, 
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	title TEXT NOT NULL, 
	state TEXT NOT NULL, 
	log BLOB NOT NULL, 
	backend TEXT, 
	fingerprint_version INTEGER NOT NULL, 
	terms TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT history_issue UNIQUE (repository, number)
);
CREATE TABLE history_repositories (
	repository TEXT NOT NULL, 
	private BOOLEAN NOT NULL, 
	PRIMARY KEY (repository)
);
CREATE TABLE history_terms (
	term BIGINT NOT NULL, 
	history_id INTEGER NOT NULL, 
	PRIMARY KEY (term, history_id)
)
 WITHOUT ROWID

;
CREATE TABLE marks (
	name TEXT NOT NULL, 
	number DOUBLE, 
	text TEXT, 
	PRIMARY KEY (name)
);
CREATE TABLE mentions (
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	listed_repository TEXT NOT NULL, 
	listed_number INTEGER NOT NULL, 
	PRIMARY KEY (repository, number, listed_repository, listed_number)
);
CREATE TABLE milestones (
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	reached_at DATETIME NOT NULL, 
	PRIMARY KEY (repository, number, kind, "key")
);
CREATE TABLE queue_tallies (
	audience TEXT NOT NULL, 
	status TEXT NOT NULL, 
	component TEXT NOT NULL, 
	signature TEXT NOT NULL, 
	issues INTEGER NOT NULL, 
	PRIMARY KEY (audience, status, component, signature)
);
CREATE TABLE repository_names (
	name TEXT NOT NULL, 
	id BIGINT NOT NULL, 
	is_current BOOLEAN NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE results (
	"key" TEXT NOT NULL, 
	exit_code INTEGER NOT NULL, 
	seconds FLOAT NOT NULL, 
	size INTEGER NOT NULL, 
	stored_at DATETIME NOT NULL, 
	log BLOB NOT NULL, issue TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE spending (
	task TEXT NOT NULL, 
	login TEXT NOT NULL, 
	repository TEXT NOT NULL, 
	spent_at DATETIME NOT NULL, 
	PRIMARY KEY (task)
);
CREATE TABLE sweep_checks (
	compiler TEXT NOT NULL, 
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	"before" TEXT NOT NULL, 
	"after" TEXT NOT NULL, compared_with TEXT, 
	PRIMARY KEY (compiler, repository, number)
);
CREATE TABLE sweeps (
	compiler TEXT NOT NULL, 
	state TEXT NOT NULL, 
	started_at DATETIME NOT NULL, issues INTEGER, public_issues INTEGER, 
	PRIMARY KEY (compiler)
);
CREATE TABLE verdict_details (
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	stored_at DATETIME NOT NULL, 
	content BLOB NOT NULL, 
	input BLOB, 
	PRIMARY KEY ("key")
);
CREATE TABLE verdicts (
	repository TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	title TEXT NOT NULL, 
	state TEXT NOT NULL, 
	closed_as_fixed_at DATETIME, 
	private BOOLEAN NOT NULL, 
	posted BOOLEAN NOT NULL, 
	status TEXT NOT NULL, 
	component TEXT, 
	signature TEXT, 
	fingerprint TEXT, 
	compiler TEXT, 
	has_reproducer BOOLEAN NOT NULL, 
	opened_at DATETIME, 
	triaged_at DATETIME NOT NULL, 
	checked_at DATETIME NOT NULL, 
	previous_status TEXT, 
	changed_by TEXT, 
	memory JSON NOT NULL, words TEXT DEFAULT '' NOT NULL, record JSON, status_since DATETIME, chosen_queue TEXT, is_stopped BOOLEAN DEFAULT 0 NOT NULL, is_assigned BOOLEAN DEFAULT 0 NOT NULL, 
	PRIMARY KEY (repository, number)
);
CREATE TABLE withheld_writes (
	"key" TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	stored_at DATETIME NOT NULL, 
	text TEXT NOT NULL, issue TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	host TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX history_by_fingerprint_version ON history (fingerprint_version);
CREATE INDEX history_terms_by_issue ON history_terms (history_id);
CREATE INDEX ix_results_stored_at ON results (stored_at);
CREATE INDEX ix_downloads_stored_at ON downloads (stored_at);
CREATE INDEX verdicts_by_time ON verdicts (triaged_at);
CREATE INDEX verdicts_by_status ON verdicts (status, triaged_at);
CREATE INDEX verdicts_by_nightly ON verdicts (changed_by);
CREATE INDEX ix_verdict_details_stored_at ON verdict_details (stored_at);
CREATE INDEX spending_by_login ON spending (login, spent_at);
CREATE INDEX spending_by_repository ON spending (repository, spent_at);
CREATE INDEX ix_withheld_writes_stored_at ON withheld_writes (stored_at);
CREATE INDEX verdicts_by_state ON verdicts (private, state, triaged_at);
CREATE INDEX verdicts_by_state_status ON verdicts (private, state, status, triaged_at);
CREATE INDEX verdicts_by_state_component ON verdicts (private, state, component, triaged_at);
CREATE INDEX verdicts_by_state_signature ON verdicts (private, state, signature, triaged_at);
CREATE INDEX verdicts_by_state_fingerprint ON verdicts (private, state, fingerprint, triaged_at);
CREATE INDEX verdicts_by_state_status_component ON verdicts (private, state, status, component, triaged_at);
CREATE INDEX verdicts_by_state_status_signature ON verdicts (private, state, status, signature, triaged_at);
CREATE INDEX verdicts_by_state_component_signature ON verdicts (private, state, component, signature, triaged_at);
CREATE INDEX verdicts_by_state_status_component_signature ON verdicts (private, state, status, component, signature, triaged_at);
CREATE INDEX verdicts_by_visibility ON verdicts (private, triaged_at);
CREATE INDEX sweep_changes ON sweep_checks (compiler, repository, number) WHERE "before" != "after";
CREATE INDEX fingerprint_tallies_by_size ON fingerprint_tallies (audience, issues, fingerprint);
CREATE TRIGGER tally_insert AFTER insert ON verdicts FOR EACH ROW  BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN NEW.status ELSE '' END, CASE by_component.given WHEN 1 THEN NEW.component ELSE '' END, CASE by_signature.given WHEN 1 THEN NEW.signature ELSE '' END, 1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE NEW.state = 'open' AND (audience.name = 'all' OR NOT NEW.private) AND (by_status.given = 0 OR NEW.status != '') AND (by_component.given = 0 OR NEW.component != '') AND (by_signature.given = 0 OR NEW.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, NEW.fingerprint, 1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE NEW.state = 'open' AND (audience.name = 'all' OR NOT NEW.private) AND NEW.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 END;
CREATE TRIGGER tally_update AFTER update ON verdicts FOR EACH ROW WHEN (OLD.state IS NOT NEW.state OR OLD.private IS NOT NEW.private OR OLD.status IS NOT NEW.status OR OLD.component IS NOT NEW.component OR OLD.signature IS NOT NEW.signature OR OLD.fingerprint IS NOT NEW.fingerprint) BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN NEW.status ELSE '' END, CASE by_component.given WHEN 1 THEN NEW.component ELSE '' END, CASE by_signature.given WHEN 1 THEN NEW.signature ELSE '' END, 1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE NEW.state = 'open' AND (audience.name = 'all' OR NOT NEW.private) AND (by_status.given = 0 OR NEW.status != '') AND (by_component.given = 0 OR NEW.component != '') AND (by_signature.given = 0 OR NEW.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, NEW.fingerprint, 1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE NEW.state = 'open' AND (audience.name = 'all' OR NOT NEW.private) AND NEW.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN OLD.status ELSE '' END, CASE by_component.given WHEN 1 THEN OLD.component ELSE '' END, CASE by_signature.given WHEN 1 THEN OLD.signature ELSE '' END, -1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE OLD.state = 'open' AND (audience.name = 'all' OR NOT OLD.private) AND (by_status.given = 0 OR OLD.status != '') AND (by_component.given = 0 OR OLD.component != '') AND (by_signature.given = 0 OR OLD.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, OLD.fingerprint, -1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE OLD.state = 'open' AND (audience.name = 'all' OR NOT OLD.private) AND OLD.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 END;
CREATE TRIGGER tally_delete AFTER delete ON verdicts FOR EACH ROW  BEGIN INSERT INTO queue_tallies SELECT audience.name, CASE by_status.given WHEN 1 THEN OLD.status ELSE '' END, CASE by_component.given WHEN 1 THEN OLD.component ELSE '' END, CASE by_signature.given WHEN 1 THEN OLD.signature ELSE '' END, -1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience, (SELECT 0 AS given UNION ALL SELECT 1) AS by_status, (SELECT 0 AS given UNION ALL SELECT 1) AS by_component, (SELECT 0 AS given UNION ALL SELECT 1) AS by_signature WHERE OLD.state = 'open' AND (audience.name = 'all' OR NOT OLD.private) AND (by_status.given = 0 OR OLD.status != '') AND (by_component.given = 0 OR OLD.component != '') AND (by_signature.given = 0 OR OLD.signature != '') GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues;
INSERT INTO fingerprint_tallies SELECT audience.name, OLD.fingerprint, -1
            FROM  (SELECT 'all' AS name UNION ALL SELECT 'public') AS audience WHERE OLD.state = 'open' AND (audience.name = 'all' OR NOT OLD.private) AND OLD.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues;
DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0;
 END;
CREATE INDEX verdicts_by_number ON verdicts (number);
CREATE INDEX verdicts_by_repository ON verdicts (repository, state, status, private);
CREATE INDEX ix_milestones_reached_at ON milestones (reached_at);
CREATE INDEX ix_results_issue ON results (issue);
CREATE INDEX ix_downloads_issue ON downloads (issue);
CREATE INDEX ix_withheld_writes_issue ON withheld_writes (issue);
CREATE INDEX mentions_by_listed ON mentions (listed_repository, listed_number);
CREATE INDEX ix_repository_names_id ON repository_names (id);
CREATE INDEX verdicts_relabelled ON verdicts (chosen_queue) WHERE chosen_queue IS NOT NULL;
CREATE INDEX verdicts_unposted ON verdicts (posted) WHERE posted = 0;
COMMIT;
