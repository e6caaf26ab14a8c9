SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.auditor_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.audits (
    id integer NOT NULL,
    name text NOT NULL,
    config text,
    scheduled_since double precision,
    last_run_at double precision,
    paused_until double precision,
    reset_at double precision,
    blind_streak integer DEFAULT 0 NOT NULL,
    revision bigint DEFAULT '0'::bigint NOT NULL,
    memorization_slot double precision,
    swept_run_id bigint,
    swept_position integer
);
CREATE SEQUENCE public.audits_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audits_id_seq OWNED BY public.audits.id;
CREATE TABLE public.batches (
    run_id bigint NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    holder bigint,
    lease_until double precision NOT NULL,
    ended boolean NOT NULL,
    halt text
);
CREATE TABLE public.changes (
    audit_id integer NOT NULL,
    subject text NOT NULL,
    at double precision NOT NULL,
    before text,
    after text NOT NULL
);
CREATE TABLE public.draws (
    run_id bigint NOT NULL,
    query_keys text NOT NULL,
    passes_done integer NOT NULL,
    first_pass boolean NOT NULL,
    limits text NOT NULL
);
CREATE TABLE public.evidence (
    incident_key text NOT NULL,
    run_id bigint NOT NULL,
    "position" integer NOT NULL
);
CREATE TABLE public.findings (
    setup_id integer NOT NULL,
    run_id bigint NOT NULL,
    ended_at double precision NOT NULL,
    exposed_k integer NOT NULL,
    exposed_n integer NOT NULL,
    exposed_failed integer NOT NULL,
    reserved_k integer NOT NULL,
    reserved_n integer NOT NULL,
    reserved_failed integer NOT NULL,
    others_k integer NOT NULL,
    others_n integer NOT NULL,
    others_failed integer NOT NULL,
    margin double precision NOT NULL,
    level double precision NOT NULL
);
CREATE TABLE public.history (
    run_id bigint NOT NULL,
    rate text NOT NULL,
    slice text DEFAULT ''::text NOT NULL,
    k integer NOT NULL,
    n integer NOT NULL
);
CREATE TABLE public.imports (
    audit_id integer NOT NULL,
    text_key bigint NOT NULL,
    imported_at double precision,
    reserved boolean NOT NULL
);
CREATE TABLE public.incidents (
    key text NOT NULL,
    audit_id integer NOT NULL,
    kind text NOT NULL,
    rate text,
    opened_at double precision NOT NULL,
    closed_at double precision,
    opening text NOT NULL,
    closing text,
    slice text,
    by text
);
CREATE TABLE public.latest (
    setup_id integer NOT NULL,
    query_key bigint NOT NULL,
    run_id bigint NOT NULL,
    "position" integer NOT NULL,
    asked_at double precision NOT NULL,
    verdict text NOT NULL,
    cache_hit boolean,
    passes integer NOT NULL,
    first_run_id bigint,
    first_position integer,
    first_asked_at double precision,
    first_verdict text,
    first_cache_hit boolean,
    first_erred boolean,
    spared_run_id bigint,
    spared_position integer
);
CREATE TABLE public.outbox (
    id integer NOT NULL,
    incident_key text NOT NULL,
    notifier text NOT NULL,
    status text NOT NULL,
    created_at double precision NOT NULL,
    claimed_until double precision,
    delivered_at double precision
);
CREATE SEQUENCE public.outbox_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.outbox_id_seq OWNED BY public.outbox.id;
CREATE TABLE public.queries (
    audit_id integer NOT NULL,
    key bigint NOT NULL,
    file_id text,
    text text NOT NULL,
    expected text NOT NULL,
    answerable boolean NOT NULL,
    sent text
);
CREATE TABLE public.reviews (
    key text NOT NULL,
    setup_id integer NOT NULL,
    query_key bigint NOT NULL,
    run_id bigint NOT NULL,
    "position" integer NOT NULL,
    verdict text NOT NULL,
    drawn_at double precision NOT NULL,
    window_k integer NOT NULL,
    window_n integer NOT NULL,
    marked text,
    marked_at double precision
);
CREATE TABLE public.runs (
    id bigint NOT NULL,
    audit_id integer NOT NULL,
    setup_id integer NOT NULL,
    kind text NOT NULL,
    slot double precision,
    seed bigint,
    status text NOT NULL,
    started_at double precision NOT NULL,
    lease_until double precision NOT NULL,
    ended_at double precision,
    trials integer,
    failed integer,
    answerable integer,
    declined integer,
    failure text,
    version text,
    judge_down boolean,
    holder bigint,
    dropped integer
);
CREATE SEQUENCE public.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.runs_id_seq OWNED BY public.runs.id;
CREATE TABLE public.setups (
    id integer NOT NULL,
    audit_id integer NOT NULL,
    fingerprint text NOT NULL,
    endpoint text
);
CREATE SEQUENCE public.setups_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.setups_id_seq OWNED BY public.setups.id;
CREATE TABLE public.spending (
    audit_id integer NOT NULL,
    day integer NOT NULL,
    requests bigint NOT NULL,
    tokens bigint NOT NULL,
    target_asked_at double precision NOT NULL,
    judge_asked_at double precision NOT NULL
);
CREATE TABLE public.totals (
    audit_id integer NOT NULL,
    name text NOT NULL,
    value double precision NOT NULL
);
CREATE TABLE public.trend (
    audit_id integer NOT NULL,
    width_s integer NOT NULL,
    bucket bigint NOT NULL,
    slice text NOT NULL,
    rate text NOT NULL,
    kind text NOT NULL,
    began_at double precision NOT NULL,
    low_at double precision NOT NULL,
    low_k integer NOT NULL,
    low_n integer NOT NULL,
    high_at double precision NOT NULL,
    high_k integer NOT NULL,
    high_n integer NOT NULL,
    last_at double precision NOT NULL,
    last_k integer NOT NULL,
    last_n integer NOT NULL
);
CREATE TABLE public.trials (
    run_id bigint NOT NULL,
    "position" integer NOT NULL,
    query_key bigint NOT NULL,
    asked_at double precision NOT NULL,
    verdict text NOT NULL,
    reason text NOT NULL,
    answer text,
    cache_hit boolean,
    confidence double precision,
    version text,
    tokens integer,
    attempts integer NOT NULL,
    latency_s double precision NOT NULL,
    screened boolean
);
CREATE TABLE public.watches (
    setup_id integer NOT NULL,
    rate text NOT NULL,
    slice text DEFAULT ''::text NOT NULL,
    state text NOT NULL
);
ALTER TABLE ONLY public.audits ALTER COLUMN id SET DEFAULT nextval('public.audits_id_seq'::regclass);
ALTER TABLE ONLY public.outbox ALTER COLUMN id SET DEFAULT nextval('public.outbox_id_seq'::regclass);
ALTER TABLE ONLY public.runs ALTER COLUMN id SET DEFAULT nextval('public.runs_id_seq'::regclass);
ALTER TABLE ONLY public.setups ALTER COLUMN id SET DEFAULT nextval('public.setups_id_seq'::regclass);
INSERT INTO public.auditor_version VALUES
	('0004');
INSERT INTO public.audits VALUES
	(1, 'breached', '/PROJECT/auditor.yaml', 1798535356.0522466, 1798553360.184524, NULL, NULL, 0, 13, NULL, NULL, NULL),
	(2, 'blinded', '/PROJECT/auditor.yaml', 1798535356.0522466, 1798553363.411693, NULL, NULL, 0, 13, NULL, NULL, NULL),
	(3, 'private', '/PROJECT/auditor.yaml', 1798535356.0522466, 1798553364.819465, NULL, 1798553364.3034549, 0, 11, NULL, NULL, NULL),
	(4, 'learned', '/PROJECT/auditor.yaml', 1798535356.0522466, 1798553365.556661, NULL, NULL, 0, 11, 1798553367, NULL, NULL);
INSERT INTO public.changes VALUES
	(1, 'setup', 1798542556.1313343, NULL, '1'),
	(1, 'version', 1798542556.1313343, NULL, 'healthy'),
	(1, 'version', 1798546157.535857, 'healthy', 'wrong'),
	(2, 'setup', 1798542560.7134738, NULL, '2'),
	(2, 'version', 1798542560.7134738, NULL, 'ungradable'),
	(2, 'version', 1798546161.6178653, 'ungradable', 'healthy'),
	(2, 'version', 1798549762.5875366, 'healthy', 'faulty'),
	(3, 'setup', 1798542563.5406535, NULL, '3'),
	(3, 'version', 1798542563.5406535, NULL, 'wrong'),
	(3, 'version', 1798546164.356099, 'wrong', 'faulty'),
	(4, 'setup', 1798542564.9154916, NULL, '4'),
	(4, 'version', 1798542564.9154916, NULL, 'cramming');
INSERT INTO public.draws VALUES
	(11, '[-8157242353308541679, -7069516085906696070, -7510431579399044710, -2402867950033735535, 6921463150489811633, 7146233570660714109, 1317067694777536215, 7091197616872659254, 7164295582098316338, -7285978820602833197]', 2, false, '9b980ab485a58962');
INSERT INTO public.evidence VALUES
	('749af7324a94419d88a2c4b4674e393c', 2, 4),
	('749af7324a94419d88a2c4b4674e393c', 2, 1),
	('749af7324a94419d88a2c4b4674e393c', 2, 6),
	('749af7324a94419d88a2c4b4674e393c', 2, 8),
	('749af7324a94419d88a2c4b4674e393c', 2, 9),
	('749af7324a94419d88a2c4b4674e393c', 2, 5),
	('749af7324a94419d88a2c4b4674e393c', 2, 3),
	('749af7324a94419d88a2c4b4674e393c', 2, 7),
	('749af7324a94419d88a2c4b4674e393c', 2, 2),
	('749af7324a94419d88a2c4b4674e393c', 2, 0),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 9),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 1),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 5),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 7),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 3),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 4),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 6),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 0),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 2),
	('c657f8e838ea4b3291d5bffc35a84a99', 4, 8),
	('7061b76e619f418aa3534d0cde224e65', 6, 0),
	('7061b76e619f418aa3534d0cde224e65', 6, 9),
	('7061b76e619f418aa3534d0cde224e65', 6, 3),
	('7061b76e619f418aa3534d0cde224e65', 6, 4),
	('7061b76e619f418aa3534d0cde224e65', 6, 7),
	('7061b76e619f418aa3534d0cde224e65', 6, 1),
	('550280756c5b4e658386bab9520e778f', 7, 7),
	('550280756c5b4e658386bab9520e778f', 7, 1),
	('550280756c5b4e658386bab9520e778f', 7, 3),
	('550280756c5b4e658386bab9520e778f', 7, 4),
	('550280756c5b4e658386bab9520e778f', 7, 0),
	('550280756c5b4e658386bab9520e778f', 7, 6),
	('550280756c5b4e658386bab9520e778f', 7, 8),
	('550280756c5b4e658386bab9520e778f', 7, 2),
	('550280756c5b4e658386bab9520e778f', 7, 9),
	('550280756c5b4e658386bab9520e778f', 7, 5),
	('247b5441011a46acada2fda60f27d019', 8, 9),
	('247b5441011a46acada2fda60f27d019', 8, 1),
	('247b5441011a46acada2fda60f27d019', 8, 7),
	('247b5441011a46acada2fda60f27d019', 8, 3),
	('247b5441011a46acada2fda60f27d019', 8, 4),
	('247b5441011a46acada2fda60f27d019', 8, 6),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 1),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 2),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 4),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 8),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 11),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 12),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 9),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 16),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 18),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 17),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 10, 19);
INSERT INTO public.findings VALUES
	(4, 10, 1798553368.3235013, 11, 11, 0, 0, 11, 0, 0, 0, 0, 0.1, 0.95);
INSERT INTO public.history VALUES
	(1, 'falsification_rate', '', 0, 10),
	(1, 'correct_rate', '', 10, 10),
	(1, 'i_dont_know_rate', '', 0, 10),
	(1, 'cache_hit_rate', '', 1, 10),
	(1, 'error_rate', '', 0, 10),
	(2, 'falsification_rate', '', 10, 10),
	(2, 'correct_rate', '', 0, 10),
	(2, 'i_dont_know_rate', '', 0, 10),
	(2, 'cache_hit_rate', '', 1, 10),
	(2, 'error_rate', '', 0, 10),
	(3, 'falsification_rate', '', 10, 10),
	(3, 'correct_rate', '', 0, 10),
	(3, 'i_dont_know_rate', '', 0, 10),
	(3, 'cache_hit_rate', '', 1, 10),
	(3, 'error_rate', '', 0, 10),
	(4, 'falsification_rate', '', 0, 0),
	(4, 'correct_rate', '', 0, 0),
	(4, 'i_dont_know_rate', '', 0, 10),
	(4, 'cache_hit_rate', '', 1, 10),
	(4, 'error_rate', '', 0, 10),
	(5, 'falsification_rate', '', 0, 10),
	(5, 'correct_rate', '', 10, 10),
	(5, 'i_dont_know_rate', '', 0, 10),
	(5, 'cache_hit_rate', '', 1, 10),
	(5, 'error_rate', '', 0, 10),
	(6, 'falsification_rate', '', 0, 4),
	(6, 'correct_rate', '', 2, 4),
	(6, 'i_dont_know_rate', '', 2, 5),
	(6, 'cache_hit_rate', '', 0, 2),
	(6, 'error_rate', '', 5, 10),
	(7, 'falsification_rate', '', 10, 10),
	(7, 'correct_rate', '', 0, 10),
	(7, 'i_dont_know_rate', '', 0, 10),
	(7, 'cache_hit_rate', '', 1, 10),
	(7, 'error_rate', '', 0, 10),
	(8, 'falsification_rate', '', 0, 4),
	(8, 'correct_rate', '', 2, 4),
	(8, 'i_dont_know_rate', '', 2, 5),
	(8, 'cache_hit_rate', '', 0, 2),
	(8, 'error_rate', '', 5, 10),
	(9, 'falsification_rate', '', 11, 11),
	(9, 'correct_rate', '', 0, 11),
	(9, 'i_dont_know_rate', '', 0, 11),
	(9, 'cache_hit_rate', '', 0, 11),
	(9, 'error_rate', '', 0, 11);
INSERT INTO public.imports VALUES
	(4, 6090003426238955394, 1798542564.9154916, false),
	(4, 6862397528864743741, 1798542564.9154916, false),
	(4, 8656675690507138606, 1798542564.9154916, false),
	(4, 6245424040293369653, 1798542564.9154916, false),
	(4, 8225929713244660897, 1798542564.9154916, false),
	(4, 6117156577617949865, 1798542564.9154916, false),
	(4, 554741040447668502, 1798542564.9154916, true),
	(4, 8901882202594308203, 1798542564.9154916, false),
	(4, 2903396256441437336, 1798542564.9154916, true),
	(4, 6076730144459435041, 1798542564.9154916, false),
	(4, 5545810059483417424, 1798542564.9154916, false),
	(4, 5792529879946796444, 1798542564.9154916, false),
	(4, 4102531302793402117, 1798542564.9154916, true),
	(4, 5312139008453765104, 1798542564.9154916, false),
	(4, 4533934032546292244, 1798542564.9154916, true),
	(4, 3424465403489810791, 1798542564.9154916, false),
	(4, 2599629892229475390, 1798542564.9154916, false),
	(4, 2002828346133587330, 1798542564.9154916, false),
	(4, 2161630206577482929, 1798542564.9154916, false),
	(4, 2147320699013843507, 1798542564.9154916, false),
	(4, 815478569897953169, 1798542564.9154916, false),
	(4, 1540272307869776331, 1798542564.9154916, false),
	(4, 1197609758099366109, 1798542564.9154916, false),
	(4, 3707047981842506712, 1798542564.9154916, false),
	(4, 101670626609401335, 1798542564.9154916, false),
	(4, 4044879420384336336, 1798542564.9154916, false);
INSERT INTO public.incidents VALUES
	('749af7324a94419d88a2c4b4674e393c', 1, 'breach', 'falsification_rate', 1798553358.843435, NULL, '{"status": "firing", "kind": "breach", "key": "749af7324a94419d88a2c4b4674e393c", "audit": "breached", "rate": "falsification_rate", "slice": null, "by": null, "summary": "breached: falsification_rate is 100.0% (10 of 10; 95% interval 71.5% to 99.77%), against max 40%", "reason": "The rate is past its bound.", "opened_at": "2026-12-29T14:09:18.843Z", "closed_at": null, "since": null, "bound": "max", "threshold": 0.4, "k": 10, "n": 10, "value": 1.0, "level": 0.95, "interval": [0.7150858470818456, 0.9977010277861857], "breach_probability": 0.99995805696, "version_change": {"from": "healthy", "to": "wrong", "at": "2026-12-29T12:09:17Z"}, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/749af7324a94419d88a2c4b4674e393c", "runbook": null, "labels": {}}', NULL, NULL, NULL),
	('c657f8e838ea4b3291d5bffc35a84a99', 2, 'blind', NULL, 1798553361.478115, 1798553362.439169, '{"status": "firing", "kind": "blind", "key": "c657f8e838ea4b3291d5bffc35a84a99", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded is blind: its answers can''t be checked", "reason": "10 of 10 queries failed: judge exception: ValueError", "opened_at": "2026-12-29T14:09:21.478Z", "closed_at": null, "since": "2026-12-29T11:09:20Z", "bound": null, "threshold": null, "k": 10, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/c657f8e838ea4b3291d5bffc35a84a99", "runbook": null, "labels": {}}', '{"status": "resolved", "kind": "blind", "key": "c657f8e838ea4b3291d5bffc35a84a99", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded: the page for blindness is closed", "reason": "The target''s answers can be checked again.", "opened_at": "2026-12-29T14:09:21.478Z", "closed_at": "2026-12-29T14:09:22.439Z", "since": "2026-12-29T11:09:20Z", "bound": null, "threshold": null, "k": null, "n": null, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/c657f8e838ea4b3291d5bffc35a84a99", "runbook": null, "labels": {}}', NULL, NULL),
	('7061b76e619f418aa3534d0cde224e65', 2, 'blind', NULL, 1798553363.411693, NULL, '{"status": "firing", "kind": "blind", "key": "7061b76e619f418aa3534d0cde224e65", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded is blind: its answers can''t be checked", "reason": "6 of 10 queries failed: no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`", "opened_at": "2026-12-29T14:09:23.411Z", "closed_at": null, "since": "2026-12-29T13:09:22Z", "bound": null, "threshold": null, "k": 6, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": {"from": "healthy", "to": "faulty", "at": "2026-12-29T13:09:22Z"}, "failing_ids": ["q1", "q0", "q4", "q7", "q2"], "link": "http://127.0.0.1:1/incidents/7061b76e619f418aa3534d0cde224e65", "runbook": null, "labels": {}}', NULL, NULL, NULL),
	('550280756c5b4e658386bab9520e778f', 3, 'breach', 'falsification_rate', 1798553364.225471, 1798553364.3034549, '{"status": "firing", "kind": "breach", "key": "550280756c5b4e658386bab9520e778f", "audit": "private", "rate": "falsification_rate", "slice": null, "by": null, "summary": "private: falsification_rate is 100.0% (10 of 10; 95% interval 71.5% to 99.77%), against max 40%", "reason": "The rate is past its bound.", "opened_at": "2026-12-29T14:09:24.225Z", "closed_at": null, "since": null, "bound": "max", "threshold": 0.4, "k": 10, "n": 10, "value": 1.0, "level": 0.95, "interval": [0.7150858470818456, 0.9977010277861857], "breach_probability": 0.99995805696, "version_change": null, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/550280756c5b4e658386bab9520e778f", "runbook": null, "labels": {}}', '{"status": "resolved", "kind": "breach", "key": "550280756c5b4e658386bab9520e778f", "audit": "private", "rate": "falsification_rate", "slice": null, "by": null, "summary": "private: the page on falsification_rate is closed", "reason": "Someone ran `auditor reset`. No recovery was measured: the window starts afresh.", "opened_at": "2026-12-29T14:09:24.225Z", "closed_at": "2026-12-29T14:09:24.303Z", "since": null, "bound": "max", "threshold": 0.4, "k": null, "n": null, "value": null, "level": 0.95, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/550280756c5b4e658386bab9520e778f", "runbook": null, "labels": {}}', NULL, NULL),
	('247b5441011a46acada2fda60f27d019', 3, 'blind', NULL, 1798553364.819465, NULL, '{"status": "firing", "kind": "blind", "key": "247b5441011a46acada2fda60f27d019", "audit": "private", "rate": null, "slice": null, "by": null, "summary": "private is blind: its answers can''t be checked", "reason": "6 of 10 queries failed: exception: RuntimeError", "opened_at": "2026-12-29T14:09:24.819Z", "closed_at": null, "since": "2026-12-29T12:09:24Z", "bound": null, "threshold": null, "k": 6, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": {"from": "wrong", "to": "faulty", "at": "2026-12-29T12:09:24Z"}, "failing_ids": ["q1", "q0", "q4", "q7", "q2"], "link": "http://127.0.0.1:1/incidents/247b5441011a46acada2fda60f27d019", "runbook": null, "labels": {}}', NULL, NULL, NULL),
	('6c30b3d6c60e4cba8105ee66a029a9ac', 4, 'memorization', 'memorization', 1798553368.340676, NULL, '{"status": "firing", "kind": "memorization", "key": "6c30b3d6c60e4cba8105ee66a029a9ac", "audit": "learned", "rate": null, "slice": null, "by": null, "summary": "learned has memorized its hold-out: right on 100.0% (11 of 11) of queries that it had been sent, and 0.0% (0 of 11) of new ones", "reason": "The gap''s 95% interval, +63.4 to +100.0 points, lies above 0: the target does better on queries that it has been sent before, so the audit''s rates flatter it. Replace the exposed rows. A check that finds it generalizing closes this.", "opened_at": "2026-12-29T14:09:28.340Z", "closed_at": null, "since": null, "bound": null, "threshold": null, "k": null, "n": null, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/6c30b3d6c60e4cba8105ee66a029a9ac", "runbook": null, "labels": {}}', NULL, NULL, NULL);
INSERT INTO public.latest VALUES
	(1, -8157242353308541679, 3, 1, 1798553360.020804, 'wrong', true, 3, 1, 4, 1798553357.019021, 'correct', true, false, NULL, NULL),
	(1, -7510431579399044710, 3, 2, 1798553360.020835, 'wrong', false, 3, 1, 1, 1798553357.0189404, 'correct', false, false, NULL, NULL),
	(1, -7285978820602833197, 3, 3, 1798553360.0208597, 'wrong', false, 3, 1, 9, 1798553357.059514, 'correct', false, false, NULL, NULL),
	(1, -7069516085906696070, 3, 4, 1798553360.0208857, 'wrong', false, 3, 1, 5, 1798553357.0190513, 'correct', false, false, NULL, NULL),
	(1, -2402867950033735535, 3, 9, 1798553360.0796642, 'wrong', false, 3, 1, 6, 1798553357.0190742, 'correct', false, false, NULL, NULL),
	(1, 1317067694777536215, 3, 0, 1798553360.0206904, 'wrong', false, 3, 1, 3, 1798553357.0189984, 'correct', false, false, NULL, NULL),
	(1, 6921463150489811633, 3, 7, 1798553360.0209672, 'wrong', false, 3, 1, 7, 1798553357.0190969, 'correct', false, false, NULL, NULL),
	(1, 7091197616872659254, 3, 8, 1798553360.079584, 'wrong', false, 3, 1, 0, 1798553357.0188267, 'correct', false, false, NULL, NULL),
	(1, 7146233570660714109, 3, 6, 1798553360.0209503, 'wrong', false, 3, 1, 8, 1798553357.059392, 'correct', false, false, NULL, NULL),
	(1, 7164295582098316338, 3, 5, 1798553360.020915, 'wrong', false, 3, 1, 2, 1798553357.018972, 'correct', false, false, NULL, NULL),
	(4, -8157242353308541679, 10, 4, 1798553368.2407615, 'wrong', true, 0, 10, 4, 1798553368.2407615, 'wrong', true, false, NULL, NULL),
	(4, -7510431579399044710, 10, 10, 1798553368.2489264, 'correct', false, 1, 9, 4, 1798553365.4208012, 'wrong', false, false, NULL, NULL),
	(4, -7285978820602833197, 10, 12, 1798553368.251908, 'wrong', false, 0, 10, 12, 1798553368.251908, 'wrong', false, false, NULL, NULL),
	(4, -7069516085906696070, 10, 6, 1798553368.2407963, 'correct', false, 1, 9, 1, 1798553365.4207313, 'wrong', false, false, NULL, NULL),
	(4, -6498255214052914583, 10, 14, 1798553368.2636237, 'correct', false, 1, 9, 7, 1798553365.4208472, 'wrong', false, false, NULL, NULL),
	(4, -5181492881450071935, 10, 18, 1798553368.2762866, 'wrong', false, 0, 10, 18, 1798553368.2762866, 'wrong', false, false, NULL, NULL),
	(4, -2126671463559368572, 10, 1, 1798553368.240299, 'wrong', false, 0, 10, 1, 1798553368.240299, 'wrong', false, false, NULL, NULL),
	(4, -848368518181487247, 10, 21, 1798553368.2785604, 'correct', false, 1, 9, 5, 1798553365.4208157, 'wrong', false, false, NULL, NULL),
	(4, -286903254396175695, 10, 17, 1798553368.2761872, 'wrong', false, 0, 10, 17, 1798553368.2761872, 'wrong', false, false, NULL, NULL),
	(4, 1317067694777536215, 10, 0, 1798553368.2392793, 'correct', false, 1, 9, 8, 1798553365.4425354, 'wrong', false, false, NULL, NULL),
	(2, -8157242353308541679, 6, 0, 1798553363.2873683, 'error', NULL, 3, 4, 9, 1798553361.3592257, 'unjudged', true, false, NULL, NULL),
	(2, -7510431579399044710, 6, 2, 1798553363.287475, 'abstained', NULL, 3, 4, 1, 1798553361.3417485, 'unjudged', false, false, NULL, NULL),
	(2, -7285978820602833197, 6, 9, 1798553363.310667, 'error', NULL, 3, 4, 5, 1798553361.3418396, 'unjudged', false, false, NULL, NULL),
	(2, -7069516085906696070, 6, 3, 1798553363.2874935, 'error', NULL, 3, 4, 7, 1798553361.3418827, 'unjudged', false, false, NULL, NULL),
	(2, -2402867950033735535, 6, 5, 1798553363.287527, 'correct', false, 3, 4, 3, 1798553361.3417885, 'unjudged', false, false, NULL, NULL),
	(2, 1317067694777536215, 6, 8, 1798553363.3106368, 'correct', false, 3, 4, 4, 1798553361.341813, 'unjudged', false, false, NULL, NULL),
	(2, 6921463150489811633, 6, 4, 1798553363.28751, 'unjudged', NULL, 3, 4, 6, 1798553361.3418603, 'unjudged', false, false, NULL, NULL),
	(2, 7091197616872659254, 6, 7, 1798553363.2875602, 'error', NULL, 3, 4, 0, 1798553361.3416486, 'unjudged', false, false, NULL, NULL),
	(2, 7146233570660714109, 6, 6, 1798553363.287544, 'abstained', NULL, 3, 4, 2, 1798553361.3417695, 'unjudged', false, false, NULL, NULL),
	(2, 7164295582098316338, 6, 1, 1798553363.2874522, 'error', NULL, 3, 4, 8, 1798553361.3557794, 'unjudged', false, false, NULL, NULL),
	(3, -8157242353308541679, 8, 9, 1798553364.74531, 'error', NULL, 1, 7, 7, 1798553364.1568484, 'wrong', true, false, NULL, NULL),
	(3, -7510431579399044710, 8, 5, 1798553364.7381666, 'abstained', NULL, 1, 7, 1, 1798553364.156693, 'wrong', false, false, NULL, NULL),
	(3, -7285978820602833197, 8, 1, 1798553364.7380908, 'error', NULL, 1, 7, 3, 1798553364.1567566, 'wrong', false, false, NULL, NULL),
	(3, -7069516085906696070, 8, 7, 1798553364.7381947, 'error', NULL, 1, 7, 4, 1798553364.156781, 'wrong', false, false, NULL, NULL),
	(3, -2402867950033735535, 8, 2, 1798553364.738111, 'correct', false, 1, 7, 0, 1798553364.1565638, 'wrong', false, false, NULL, NULL),
	(3, 1317067694777536215, 8, 8, 1798553364.744227, 'correct', false, 1, 7, 6, 1798553364.1568274, 'wrong', false, false, NULL, NULL),
	(3, 6921463150489811633, 8, 3, 1798553364.738127, 'unjudged', NULL, 1, 7, 8, 1798553364.1775017, 'wrong', false, false, NULL, NULL),
	(3, 7091197616872659254, 8, 4, 1798553364.738152, 'error', NULL, 1, 7, 2, 1798553364.1567314, 'wrong', false, false, NULL, NULL),
	(3, 7146233570660714109, 8, 0, 1798553364.7380118, 'abstained', NULL, 1, 7, 9, 1798553364.1792402, 'wrong', false, false, NULL, NULL),
	(3, 7164295582098316338, 8, 6, 1798553364.738181, 'error', NULL, 1, 7, 5, 1798553364.1568046, 'wrong', false, false, NULL, NULL),
	(4, 3522193660191744498, 10, 7, 1798553368.2417288, 'correct', false, 1, 9, 9, 1798553365.4425929, 'wrong', false, false, NULL, NULL),
	(4, 3650994233670421391, 10, 11, 1798553368.2489417, 'wrong', false, 0, 10, 11, 1798553368.2489417, 'wrong', false, false, NULL, NULL),
	(4, 3839964860879261341, 10, 16, 1798553368.2637246, 'wrong', false, 0, 10, 16, 1798553368.2637246, 'wrong', false, false, NULL, NULL),
	(4, 5003789108828492358, 10, 2, 1798553368.2407038, 'wrong', false, 0, 10, 2, 1798553368.2407038, 'wrong', false, false, NULL, NULL),
	(4, 5685746998540274388, 10, 8, 1798553368.2433517, 'wrong', false, 0, 10, 8, 1798553368.2433517, 'wrong', false, false, NULL, NULL),
	(4, 5849103919020263762, 10, 13, 1798553368.2519736, 'correct', false, 1, 9, 10, 1798553365.442624, 'wrong', false, false, NULL, NULL),
	(4, 6921463150489811633, 10, 9, 1798553368.2488928, 'wrong', false, 0, 10, 9, 1798553368.2488928, 'wrong', false, false, NULL, NULL),
	(4, 7091197616872659254, 10, 20, 1798553368.2785413, 'correct', false, 1, 9, 3, 1798553365.420785, 'wrong', false, false, NULL, NULL),
	(4, 7146233570660714109, 10, 15, 1798553368.2637045, 'correct', false, 1, 9, 2, 1798553365.4207647, 'wrong', false, false, NULL, NULL),
	(4, 7164295582098316338, 10, 3, 1798553368.2407393, 'correct', false, 1, 9, 0, 1798553365.4206235, 'wrong', false, false, NULL, NULL),
	(4, 7423960257800210359, 10, 19, 1798553368.2784824, 'wrong', false, 0, 10, 19, 1798553368.2784824, 'wrong', false, false, NULL, NULL),
	(4, 8668538761088130102, 10, 5, 1798553368.24078, 'correct', false, 1, 9, 6, 1798553365.4208312, 'wrong', false, false, NULL, NULL);
INSERT INTO public.outbox VALUES
	(1, '749af7324a94419d88a2c4b4674e393c', 'webhook', 'firing', 1798553358.843435, NULL, NULL),
	(3, 'c657f8e838ea4b3291d5bffc35a84a99', 'webhook', 'firing', 1798553361.478115, NULL, NULL),
	(4, 'c657f8e838ea4b3291d5bffc35a84a99', 'webhook', 'resolved', 1798553362.439169, NULL, NULL),
	(5, '7061b76e619f418aa3534d0cde224e65', 'webhook', 'firing', 1798553363.411693, NULL, NULL),
	(6, '550280756c5b4e658386bab9520e778f', 'webhook', 'firing', 1798553364.225471, NULL, NULL),
	(7, '550280756c5b4e658386bab9520e778f', 'webhook', 'resolved', 1798553364.3034549, NULL, NULL),
	(8, '247b5441011a46acada2fda60f27d019', 'webhook', 'firing', 1798553364.819465, NULL, NULL),
	(9, '6c30b3d6c60e4cba8105ee66a029a9ac', 'webhook', 'firing', 1798553368.340676, NULL, NULL);
INSERT INTO public.queries VALUES
	(1, -8157242353308541679, 'q1', 'question 1', '["fact 1"]', true, NULL),
	(1, -7510431579399044710, 'q6', 'question 6', '["fact 6"]', true, NULL),
	(1, -7285978820602833197, 'q0', 'question 0', '["fact 0"]', true, NULL),
	(1, -7069516085906696070, 'q4', 'question 4', '["fact 4"]', true, NULL),
	(1, -2402867950033735535, 'q9', 'question 9', '["fact 9"]', true, NULL),
	(1, 1317067694777536215, 'q8', 'question 8', '["fact 8"]', true, NULL),
	(1, 6921463150489811633, 'q7', 'question 7', '["fact 7"]', true, NULL),
	(1, 7091197616872659254, 'q2', 'question 2', '["fact 2"]', true, NULL),
	(1, 7146233570660714109, 'q5', 'question 5', '["fact 5"]', true, NULL),
	(1, 7164295582098316338, 'q3', 'question 3', '["fact 3"]', true, NULL),
	(2, -8157242353308541679, 'q1', 'question 1', '["fact 1"]', true, NULL),
	(2, -7510431579399044710, 'q6', 'question 6', '["fact 6"]', true, NULL),
	(2, -7285978820602833197, 'q0', 'question 0', '["fact 0"]', true, NULL),
	(2, -7069516085906696070, 'q4', 'question 4', '["fact 4"]', true, NULL),
	(2, -2402867950033735535, 'q9', 'question 9', '["fact 9"]', true, NULL),
	(2, 1317067694777536215, 'q8', 'question 8', '["fact 8"]', true, NULL),
	(2, 6921463150489811633, 'q7', 'question 7', '["fact 7"]', true, NULL),
	(2, 7091197616872659254, 'q2', 'question 2', '["fact 2"]', true, NULL),
	(2, 7146233570660714109, 'q5', 'question 5', '["fact 5"]', true, NULL),
	(2, 7164295582098316338, 'q3', 'question 3', '["fact 3"]', true, NULL),
	(3, -8157242353308541679, 'q1', 'question 1', '["fact 1"]', true, NULL),
	(3, -7510431579399044710, 'q6', 'question 6', '["fact 6"]', true, NULL),
	(3, -7285978820602833197, 'q0', 'question 0', '["fact 0"]', true, NULL),
	(3, -7069516085906696070, 'q4', 'question 4', '["fact 4"]', true, NULL),
	(3, -2402867950033735535, 'q9', 'question 9', '["fact 9"]', true, NULL),
	(3, 1317067694777536215, 'q8', 'question 8', '["fact 8"]', true, NULL),
	(3, 6921463150489811633, 'q7', 'question 7', '["fact 7"]', true, NULL),
	(3, 7091197616872659254, 'q2', 'question 2', '["fact 2"]', true, NULL),
	(3, 7146233570660714109, 'q5', 'question 5', '["fact 5"]', true, NULL),
	(3, 7164295582098316338, 'q3', 'question 3', '["fact 3"]', true, NULL),
	(4, -7510431579399044710, 'q6', 'question 6', '["fact 6"]', true, NULL),
	(4, -7069516085906696070, 'q4', 'question 4', '["fact 4"]', true, NULL),
	(4, -6498255214052914583, 'q15', 'question 15', '["fact 15"]', true, NULL),
	(4, -848368518181487247, 'q19', 'question 19', '["fact 19"]', true, NULL),
	(4, 7091197616872659254, 'q2', 'question 2', '["fact 2"]', true, NULL),
	(4, 7146233570660714109, 'q5', 'question 5', '["fact 5"]', true, NULL),
	(4, 7164295582098316338, 'q3', 'question 3', '["fact 3"]', true, NULL),
	(4, 8668538761088130102, 'q16', 'question 16', '["fact 16"]', true, NULL),
	(4, 1317067694777536215, 'q8', 'question 8', '["fact 8"]', true, NULL),
	(4, 3522193660191744498, 'q22', 'question 22', '["fact 22"]', true, NULL),
	(4, 5849103919020263762, 'q11', 'question 11', '["fact 11"]', true, NULL),
	(4, -8157242353308541679, 'q1', 'question 1', '["fact 1"]', true, NULL),
	(4, -7285978820602833197, 'q0', 'question 0', '["fact 0"]', true, NULL),
	(4, -5181492881450071935, 'q17', 'question 17', '["fact 17"]', true, NULL),
	(4, -2126671463559368572, 'q10', 'question 10', '["fact 10"]', true, NULL),
	(4, -286903254396175695, 'q18', 'question 18', '["fact 18"]', true, NULL),
	(4, 3650994233670421391, 'q21', 'question 21', '["fact 21"]', true, NULL),
	(4, 3839964860879261341, 'q23', 'question 23', '["fact 23"]', true, NULL),
	(4, 5003789108828492358, 'q12', 'question 12', '["fact 12"]', true, NULL),
	(4, 5685746998540274388, 'q13', 'question 13', '["fact 13"]', true, NULL),
	(4, 6921463150489811633, 'q7', 'question 7', '["fact 7"]', true, NULL),
	(4, 7423960257800210359, 'q25', 'question 25', '["fact 25"]', true, NULL);
INSERT INTO public.reviews VALUES
	('rd4c29c76b6ef', 1, -2402867950033735535, 3, 9, 'wrong', 1798553360.285311, 10, 10, NULL, NULL),
	('r5aebeb9d1161', 1, 7146233570660714109, 3, 6, 'wrong', 1798553360.285311, 10, 10, 'wrong', 1798553360.4010882),
	('ra7b680efa171', 1, 7091197616872659254, 3, 8, 'wrong', 1798553360.285311, 10, 10, 'wrong', 1798553360.4010882),
	('r3bc2b6de5b29', 1, -7510431579399044710, 3, 2, 'wrong', 1798553360.285311, 10, 10, 'wrong', 1798553360.4010882);
INSERT INTO public.runs VALUES
	(1, 1, 1, 'scheduled', 1798542000, 3121410770, 'finished', 1798542556.1313343, 1798553367.218115, 1798553357.217034, 10, 0, 10, 0, NULL, 'healthy', false, 672735665191969137, NULL),
	(2, 1, 1, 'scheduled', 1798545600, 2816376895, 'finished', 1798546157.535857, 1798553368.847202, 1798553358.843435, 10, 0, 10, 0, NULL, 'wrong', false, 7046558595160976251, NULL),
	(3, 1, 1, 'scheduled', 1798549200, 4032476249, 'finished', 1798549759.0869768, 1798553370.185016, 1798553360.184524, 10, 0, 10, 0, NULL, 'wrong', false, 6834203089225914025, NULL),
	(4, 2, 2, 'scheduled', 1798542000, 3199525482, 'finished', 1798542560.7134738, 1798553371.479576, 1798553361.478115, 10, 10, 10, 0, 'judge exception: ValueError', 'ungradable', true, 1354351694122075193, NULL),
	(5, 2, 2, 'scheduled', 1798545600, 1345720107, 'finished', 1798546161.6178653, 1798553372.439966, 1798553362.439169, 10, 0, 10, 0, NULL, 'healthy', false, 596582618325134973, NULL),
	(6, 2, 2, 'scheduled', 1798549200, 1654997845, 'finished', 1798549762.5875366, 1798553373.412258, 1798553363.411693, 10, 6, 5, 2, 'no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`', 'faulty', false, 5773240500078092078, NULL),
	(7, 3, 3, 'scheduled', 1798542000, 4065405094, 'finished', 1798542563.5406535, 1798553374.226159, 1798553364.225471, 10, 0, 10, 0, NULL, 'wrong', false, 5221348316099924769, NULL),
	(8, 3, 3, 'scheduled', 1798545600, 3024122346, 'finished', 1798546164.356099, 1798553374.819963, 1798553364.819465, 10, 6, 5, 2, 'exception: RuntimeError', 'faulty', false, 5335702008859195890, NULL),
	(9, 4, 4, 'scheduled', 1798542000, 3065294068, 'finished', 1798542564.9154916, 1798553375.557211, 1798553365.556661, 11, 0, 11, 0, NULL, 'cramming', false, 3522196986232748673, NULL),
	(10, 4, 4, 'memorization', NULL, 701683476, 'finished', 1798553368.220291, 1798553378.292823, 1798553368.3235013, 22, 0, 22, 0, NULL, 'cramming', false, 3089997200105095814, NULL),
	(11, 1, 1, 'scheduled', 1798552800, 1379924899, 'running', 1798553368.3683386, 1798553358.39628, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 4209410559847049884, NULL);
INSERT INTO public.setups VALUES
	(1, 1, '8ba55fa949087ced', 'da44b6cf8e0ff774'),
	(2, 2, '8ba55fa949087ced', 'da44b6cf8e0ff774'),
	(3, 3, '8ba55fa949087ced', 'da44b6cf8e0ff774'),
	(4, 4, '8ba55fa949087ced', 'da44b6cf8e0ff774');
INSERT INTO public.totals VALUES
	(1, 'correct', 10),
	(1, 'latency_to_0.05', 8),
	(1, 'wrong', 20),
	(1, 'latency_to_0.025', 20),
	(1, 'latency_to_0.01', 2),
	(1, 'latency_s', 0.5665784600007555),
	(1, 'tokens', 0),
	(2, 'error', 5),
	(2, 'abstained', 2),
	(2, 'unjudged', 11),
	(2, 'correct', 12),
	(2, 'latency_to_0.025', 23),
	(2, 'latency_to_0.05', 3),
	(2, 'latency_to_0.01', 4),
	(2, 'latency_s', 0.4950257250004597),
	(2, 'tokens', 0),
	(3, 'wrong', 10),
	(3, 'abstained', 2),
	(3, 'error', 5),
	(3, 'correct', 2),
	(3, 'unjudged', 1),
	(3, 'latency_to_0.01', 9),
	(3, 'latency_to_0.025', 11),
	(3, 'latency_s', 0.24279410499980258),
	(3, 'tokens', 0),
	(4, 'correct', 11),
	(4, 'wrong', 22),
	(4, 'latency_to_0.01', 17),
	(4, 'latency_to_0.025', 16),
	(4, 'latency_s', 0.4340663779994429),
	(4, 'tokens', 0);
INSERT INTO public.trend VALUES
	(1, 2, 899276678, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10),
	(1, 2, 899276678, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 10, 10, 1798553357.217034, 10, 10, 1798553357.217034, 10, 10),
	(1, 2, 899276678, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10),
	(1, 2, 899276678, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10),
	(1, 2, 899276678, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10),
	(1, 2, 899276679, '', 'falsification_rate', 'scheduled', 1798546157.535857, 1798553358.843435, 10, 10, 1798553358.843435, 10, 10, 1798553358.843435, 10, 10),
	(1, 2, 899276679, '', 'correct_rate', 'scheduled', 1798546157.535857, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10),
	(1, 2, 899276679, '', 'i_dont_know_rate', 'scheduled', 1798546157.535857, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10),
	(1, 2, 899276679, '', 'cache_hit_rate', 'scheduled', 1798546157.535857, 1798553358.843435, 1, 10, 1798553358.843435, 1, 10, 1798553358.843435, 1, 10),
	(1, 2, 899276679, '', 'error_rate', 'scheduled', 1798546157.535857, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10, 1798553358.843435, 0, 10),
	(1, 10, 179855335, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553358.843435, 10, 10),
	(1, 10, 179855335, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553358.843435, 0, 10),
	(1, 10, 179855335, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553358.843435, 0, 10),
	(1, 10, 179855335, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553358.843435, 1, 10),
	(1, 10, 179855335, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553358.843435, 0, 10),
	(1, 2, 899276680, '', 'falsification_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 10, 10, 1798553360.184524, 10, 10, 1798553360.184524, 10, 10),
	(1, 2, 899276680, '', 'correct_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 2, 899276680, '', 'i_dont_know_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 2, 899276680, '', 'cache_hit_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 1, 10, 1798553360.184524, 1, 10, 1798553360.184524, 1, 10),
	(1, 2, 899276680, '', 'error_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 10, 179855336, '', 'falsification_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 10, 10, 1798553360.184524, 10, 10, 1798553360.184524, 10, 10),
	(1, 10, 179855336, '', 'correct_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 10, 179855336, '', 'i_dont_know_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 10, 179855336, '', 'cache_hit_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 1, 10, 1798553360.184524, 1, 10, 1798553360.184524, 1, 10),
	(1, 10, 179855336, '', 'error_rate', 'scheduled', 1798549759.0869768, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10, 1798553360.184524, 0, 10),
	(1, 60, 29975889, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 60, 29975889, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 60, 29975889, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 60, 29975889, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 60, 29975889, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 300, 5995177, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 300, 5995177, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 300, 5995177, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 300, 5995177, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 300, 5995177, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 1200, 1498794, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 1200, 1498794, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 1200, 1498794, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 1200, 1498794, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 1200, 1498794, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 3600, 499598, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 3600, 499598, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 3600, 499598, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 3600, 499598, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 3600, 499598, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 7200, 249799, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 7200, 249799, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 7200, 249799, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 7200, 249799, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 7200, 249799, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 14400, 124899, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 14400, 124899, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 14400, 124899, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 14400, 124899, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 14400, 124899, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 43200, 41633, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 43200, 41633, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 43200, 41633, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 43200, 41633, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 43200, 41633, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 172800, 10408, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 172800, 10408, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 172800, 10408, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 172800, 10408, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 172800, 10408, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 604800, 2973, '', 'falsification_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553358.843435, 10, 10, 1798553360.184524, 10, 10),
	(1, 604800, 2973, '', 'correct_rate', 'scheduled', 1798542556.1313343, 1798553358.843435, 0, 10, 1798553357.217034, 10, 10, 1798553360.184524, 0, 10),
	(1, 604800, 2973, '', 'i_dont_know_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(1, 604800, 2973, '', 'cache_hit_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 1, 10, 1798553357.217034, 1, 10, 1798553360.184524, 1, 10),
	(1, 604800, 2973, '', 'error_rate', 'scheduled', 1798542556.1313343, 1798553357.217034, 0, 10, 1798553357.217034, 0, 10, 1798553360.184524, 0, 10),
	(2, 2, 899276680, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553361.478115, 0, 10, 1798553361.478115, 0, 10),
	(2, 2, 899276680, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 1, 10, 1798553361.478115, 1, 10, 1798553361.478115, 1, 10),
	(2, 2, 899276680, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553361.478115, 0, 10, 1798553361.478115, 0, 10),
	(2, 2, 899276681, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 2, 899276681, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 2, 899276681, '', 'i_dont_know_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 2, 899276681, '', 'cache_hit_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 0, 2, 1798553362.439169, 1, 10, 1798553363.411693, 0, 2),
	(2, 2, 899276681, '', 'error_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 10, 179855336, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 10, 179855336, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 10, 179855336, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 10, 179855336, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 10, 179855336, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 60, 29975889, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 60, 29975889, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 60, 29975889, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 60, 29975889, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 60, 29975889, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 300, 5995177, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 300, 5995177, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 300, 5995177, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 300, 5995177, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 300, 5995177, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 1200, 1498794, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 1200, 1498794, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 1200, 1498794, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 1200, 1498794, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 1200, 1498794, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 3600, 499598, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 3600, 499598, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 3600, 499598, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 3600, 499598, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 3600, 499598, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 7200, 249799, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 7200, 249799, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 7200, 249799, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 7200, 249799, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 7200, 249799, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 14400, 124899, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 14400, 124899, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 14400, 124899, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 14400, 124899, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 14400, 124899, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 43200, 41633, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 43200, 41633, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 43200, 41633, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 43200, 41633, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 43200, 41633, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 172800, 10408, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 172800, 10408, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 172800, 10408, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 172800, 10408, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 172800, 10408, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(2, 604800, 2973, '', 'falsification_rate', 'scheduled', 1798546161.6178653, 1798553362.439169, 0, 10, 1798553362.439169, 0, 10, 1798553363.411693, 0, 4),
	(2, 604800, 2973, '', 'correct_rate', 'scheduled', 1798546161.6178653, 1798553363.411693, 2, 4, 1798553362.439169, 10, 10, 1798553363.411693, 2, 4),
	(2, 604800, 2973, '', 'i_dont_know_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 2, 5, 1798553363.411693, 2, 5),
	(2, 604800, 2973, '', 'cache_hit_rate', 'scheduled', 1798542560.7134738, 1798553363.411693, 0, 2, 1798553361.478115, 1, 10, 1798553363.411693, 0, 2),
	(2, 604800, 2973, '', 'error_rate', 'scheduled', 1798542560.7134738, 1798553361.478115, 0, 10, 1798553363.411693, 5, 10, 1798553363.411693, 5, 10),
	(3, 2, 899276682, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 2, 899276682, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 2, 899276682, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 2, 899276682, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 2, 899276682, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 10, 179855336, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 10, 179855336, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 10, 179855336, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 10, 179855336, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 10, 179855336, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 60, 29975889, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 60, 29975889, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 60, 29975889, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 60, 29975889, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 60, 29975889, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 300, 5995177, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 300, 5995177, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 300, 5995177, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 300, 5995177, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 300, 5995177, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 1200, 1498794, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 1200, 1498794, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 1200, 1498794, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 1200, 1498794, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 1200, 1498794, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 3600, 499598, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 3600, 499598, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 3600, 499598, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 3600, 499598, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 3600, 499598, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 7200, 249799, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 7200, 249799, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 7200, 249799, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 7200, 249799, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 7200, 249799, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 14400, 124899, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 14400, 124899, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 14400, 124899, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 14400, 124899, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 14400, 124899, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 43200, 41633, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 43200, 41633, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 43200, 41633, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 43200, 41633, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 43200, 41633, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 172800, 10408, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 172800, 10408, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 172800, 10408, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 172800, 10408, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 172800, 10408, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(3, 604800, 2973, '', 'falsification_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 4, 1798553364.225471, 10, 10, 1798553364.819465, 0, 4),
	(3, 604800, 2973, '', 'correct_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 4, 1798553364.819465, 2, 4),
	(3, 604800, 2973, '', 'i_dont_know_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 2, 5, 1798553364.819465, 2, 5),
	(3, 604800, 2973, '', 'cache_hit_rate', 'scheduled', 1798542563.5406535, 1798553364.819465, 0, 2, 1798553364.225471, 1, 10, 1798553364.819465, 0, 2),
	(3, 604800, 2973, '', 'error_rate', 'scheduled', 1798542563.5406535, 1798553364.225471, 0, 10, 1798553364.819465, 5, 10, 1798553364.819465, 5, 10),
	(4, 2, 899276682, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 2, 899276682, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 2, 899276682, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 2, 899276682, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 2, 899276682, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 10, 179855336, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 10, 179855336, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 10, 179855336, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 10, 179855336, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 10, 179855336, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 60, 29975889, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 60, 29975889, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 60, 29975889, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 60, 29975889, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 60, 29975889, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 300, 5995177, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 300, 5995177, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 300, 5995177, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 300, 5995177, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 300, 5995177, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 1200, 1498794, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 1200, 1498794, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 1200, 1498794, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 1200, 1498794, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 1200, 1498794, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 3600, 499598, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 3600, 499598, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 3600, 499598, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 3600, 499598, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 3600, 499598, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 7200, 249799, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 7200, 249799, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 7200, 249799, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 7200, 249799, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 7200, 249799, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 14400, 124899, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 14400, 124899, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 14400, 124899, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 14400, 124899, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 14400, 124899, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 43200, 41633, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 43200, 41633, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 43200, 41633, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 43200, 41633, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 43200, 41633, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 172800, 10408, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 172800, 10408, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 172800, 10408, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 172800, 10408, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 172800, 10408, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 604800, 2973, '', 'falsification_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11, 1798553365.556661, 11, 11),
	(4, 604800, 2973, '', 'correct_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 604800, 2973, '', 'i_dont_know_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 604800, 2973, '', 'cache_hit_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11),
	(4, 604800, 2973, '', 'error_rate', 'scheduled', 1798542564.9154916, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11, 1798553365.556661, 0, 11);
INSERT INTO public.trials VALUES
	(1, 0, 7091197616872659254, 1798553357.0188267, 'correct', 'judge says: fact 2 | that is all', 'fact 2', false, 0.03125, 'healthy', NULL, 1, 0.02700626099999681, false),
	(1, 1, -7510431579399044710, 1798553357.0189404, 'correct', 'judge says: fact 6 | that is all', 'fact 6', false, 0.09375, 'healthy', NULL, 1, 0.027046691000123246, false),
	(1, 2, 7164295582098316338, 1798553357.018972, 'correct', 'judge says: fact 3 | that is all', 'fact 3', false, 0.046875, 'healthy', NULL, 1, 0.0270535510001082, false),
	(1, 4, -8157242353308541679, 1798553357.019021, 'correct', 'judge says: fact 1 | that is all', 'fact 1', true, 0.015625, 'healthy', NULL, 1, 0.02703416200006359, false),
	(1, 3, 1317067694777536215, 1798553357.0189984, 'correct', 'judge says: fact 8 | that is all', 'fact 8', false, 0.125, 'healthy', NULL, 1, 0.027083766000032483, false),
	(1, 5, -7069516085906696070, 1798553357.0190513, 'correct', 'judge says: fact 4 | that is all', 'fact 4', false, 0.0625, 'healthy', NULL, 1, 0.027065949000188994, false),
	(1, 6, -2402867950033735535, 1798553357.0190742, 'correct', 'judge says: fact 9 | that is all', 'fact 9', false, 0.140625, 'healthy', NULL, 1, 0.027067901999998867, false),
	(1, 7, 6921463150489811633, 1798553357.0190969, 'correct', 'judge says: fact 7 | that is all', 'fact 7', false, 0.109375, 'healthy', NULL, 1, 0.0270697249998193, false),
	(1, 8, 7146233570660714109, 1798553357.059392, 'correct', 'judge says: fact 5 | that is all', 'fact 5', false, 0.078125, 'healthy', NULL, 1, 0.014217292000012094, false),
	(1, 9, -7285978820602833197, 1798553357.059514, 'correct', 'judge says: fact 0 | that is all', 'fact 0', false, 0, 'healthy', NULL, 1, 0.014236831000062011, false),
	(2, 0, 7164295582098316338, 1798553358.6223488, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.046875, 'wrong', NULL, 1, 0.012643391999972664, false),
	(2, 1, -7510431579399044710, 1798553358.622496, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.09375, 'wrong', NULL, 1, 0.01267572000006112, false),
	(2, 2, 7146233570660714109, 1798553358.6225362, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.078125, 'wrong', NULL, 1, 0.012700276000032318, false),
	(2, 3, 6921463150489811633, 1798553358.6225643, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.109375, 'wrong', NULL, 1, 0.012726855999972031, false),
	(2, 4, -8157242353308541679, 1798553358.6225953, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', true, 0.015625, 'wrong', NULL, 1, 0.012747966999995697, false),
	(2, 5, 1317067694777536215, 1798553358.6226256, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.125, 'wrong', NULL, 1, 0.012763119000055667, false),
	(2, 6, -7285978820602833197, 1798553358.6226487, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0, 'wrong', NULL, 1, 0.01278293800010033, false),
	(2, 7, 7091197616872659254, 1798553358.622679, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.03125, 'wrong', NULL, 1, 0.012801146000128938, false),
	(2, 9, -2402867950033735535, 1798553358.6522365, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.140625, 'wrong', NULL, 1, 0.0238301770000362, false),
	(2, 8, -7069516085906696070, 1798553358.6521044, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.0625, 'wrong', NULL, 1, 0.024100467999915054, false),
	(3, 0, 1317067694777536215, 1798553360.0206904, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.125, 'wrong', NULL, 1, 0.018460384000036356, false),
	(3, 1, -8157242353308541679, 1798553360.020804, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', true, 0.015625, 'wrong', NULL, 1, 0.018498980999993364, false),
	(3, 2, -7510431579399044710, 1798553360.020835, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.09375, 'wrong', NULL, 1, 0.018506601999888517, false),
	(3, 3, -7285978820602833197, 1798553360.0208597, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0, 'wrong', NULL, 1, 0.01852451900003871, false),
	(3, 4, -7069516085906696070, 1798553360.0208857, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.0625, 'wrong', NULL, 1, 0.01854644099989855, false),
	(3, 5, 7164295582098316338, 1798553360.020915, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.046875, 'wrong', NULL, 1, 0.01855931000000055, false),
	(3, 6, 7146233570660714109, 1798553360.0209503, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.078125, 'wrong', NULL, 1, 0.022906161000037173, false),
	(3, 7, 6921463150489811633, 1798553360.0209672, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.109375, 'wrong', NULL, 1, 0.022999990000016624, false),
	(3, 8, 7091197616872659254, 1798553360.079584, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.03125, 'wrong', NULL, 1, 0.007445799000151965, false),
	(3, 9, -2402867950033735535, 1798553360.0796642, 'wrong', 'judge says: Ünïcode | | that is all', 'Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ', false, 0.140625, 'wrong', NULL, 1, 0.007476084000018091, false),
	(4, 0, 7091197616872659254, 1798553361.3416486, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.03125, 'ungradable', NULL, 1, 0.012706204999858528, false),
	(4, 1, -7510431579399044710, 1798553361.3417485, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.09375, 'ungradable', NULL, 1, 0.013586951999968733, false),
	(4, 2, 7146233570660714109, 1798553361.3417695, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.078125, 'ungradable', NULL, 1, 0.013636135000069771, false),
	(4, 3, -2402867950033735535, 1798553361.3417885, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.140625, 'ungradable', NULL, 1, 0.013653450000219891, false),
	(4, 4, 1317067694777536215, 1798553361.341813, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.125, 'ungradable', NULL, 1, 0.013672098000142796, false),
	(4, 5, -7285978820602833197, 1798553361.3418396, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0, 'ungradable', NULL, 1, 0.0136928590000025, false),
	(4, 6, 6921463150489811633, 1798553361.3418603, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.109375, 'ungradable', NULL, 1, 0.02613603300005707, false),
	(4, 7, -7069516085906696070, 1798553361.3418827, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.0625, 'ungradable', NULL, 1, 0.026245224999911443, false),
	(4, 8, 7164295582098316338, 1798553361.3557794, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', false, 0.046875, 'ungradable', NULL, 1, 0.0192679820002013, false),
	(4, 9, -8157242353308541679, 1798553361.3592257, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', true, 0.015625, 'ungradable', NULL, 1, 0.015934065000010378, false),
	(5, 0, 6921463150489811633, 1798553362.2934504, 'correct', 'judge says: fact 7 | that is all', 'fact 7', false, 0.109375, 'healthy', NULL, 1, 0.011515357999996922, false),
	(5, 1, -7285978820602833197, 1798553362.2935674, 'correct', 'judge says: fact 0 | that is all', 'fact 0', false, 0, 'healthy', NULL, 1, 0.01155327399987982, false),
	(5, 2, -2402867950033735535, 1798553362.2935987, 'correct', 'judge says: fact 9 | that is all', 'fact 9', false, 0.140625, 'healthy', NULL, 1, 0.011578140999972675, false),
	(5, 4, -8157242353308541679, 1798553362.2936468, 'correct', 'judge says: fact 1 | that is all', 'fact 1', true, 0.015625, 'healthy', NULL, 1, 0.011576168000146936, false),
	(5, 5, 7146233570660714109, 1798553362.293671, 'correct', 'judge says: fact 5 | that is all', 'fact 5', false, 0.078125, 'healthy', NULL, 1, 0.011595977000069979, false),
	(5, 6, 1317067694777536215, 1798553362.293692, 'correct', 'judge says: fact 8 | that is all', 'fact 8', false, 0.125, 'healthy', NULL, 1, 0.018476597999779187, false),
	(5, 7, -7510431579399044710, 1798553362.2937126, 'correct', 'judge says: fact 6 | that is all', 'fact 6', false, 0.09375, 'healthy', NULL, 1, 0.018626499999982116, false),
	(5, 3, -7069516085906696070, 1798553362.2936234, 'correct', 'judge says: fact 4 | that is all', 'fact 4', false, 0.0625, 'healthy', NULL, 1, 0.01876521600001979, false),
	(5, 9, 7164295582098316338, 1798553362.3199806, 'correct', 'judge says: fact 3 | that is all', 'fact 3', false, 0.046875, 'healthy', NULL, 1, 0.0055519789998470515, false),
	(5, 8, 7091197616872659254, 1798553362.3198678, 'correct', 'judge says: fact 2 | that is all', 'fact 2', false, 0.03125, 'healthy', NULL, 1, 0.005812305000063134, false),
	(6, 0, -8157242353308541679, 1798553363.2873683, 'error', 'no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`', NULL, NULL, NULL, NULL, NULL, 1, 0.022918699000001652, false),
	(6, 2, -7510431579399044710, 1798553363.287475, 'abstained', 'the answer is empty', '', NULL, NULL, NULL, NULL, 1, 0.023013771000023553, false),
	(6, 3, -7069516085906696070, 1798553363.2874935, 'error', 'flag: `cache_hit` is neither true nor false, so list its values under `in` or `not` | perhaps', NULL, NULL, NULL, NULL, NULL, 1, 0.023037005000105637, false),
	(6, 6, 7146233570660714109, 1798553363.287544, 'abstained', 'the target flagged that it declined', 'zanzibar?', NULL, NULL, NULL, NULL, 1, 0.02325349699981416, false),
	(6, 1, 7164295582098316338, 1798553363.2874522, 'error', 'truncated: the model ran out of tokens before it answered. Raise `max_tokens`', 'Well, zanzibar', NULL, NULL, NULL, NULL, 1, 0.022941052000078344, false),
	(6, 4, 6921463150489811633, 1798553363.28751, 'unjudged', 'judge exception: ValueError | zanzibar breaks the judge', 'zanzibar breaks the judge', NULL, NULL, NULL, NULL, 1, 0.023054641000044285, false),
	(6, 5, -2402867950033735535, 1798553363.287527, 'correct', 'judge says: fact 9 | that is all', 'fact 9', false, 0.140625, 'faulty', NULL, 1, 0.02307789600013166, false),
	(6, 7, 7091197616872659254, 1798553363.2875602, 'error', 'flagged: the `error` flag is set | true in {"error": true, "message": "zanzibar"}', NULL, NULL, NULL, NULL, NULL, 1, 0.028714460000173858, false),
	(6, 9, -7285978820602833197, 1798553363.310667, 'error', 'exception: RuntimeError | zanzibar | is down', NULL, NULL, NULL, NULL, NULL, 1, 0.005740437999975256, false),
	(6, 8, 1317067694777536215, 1798553363.3106368, 'correct', 'judge says: fact 8 | that is all', 'fact 8', false, 0.125, 'faulty', NULL, 1, 0.005691745999911291, false),
	(7, 0, -2402867950033735535, 1798553364.1565638, 'wrong', 'the answer was not stored', NULL, false, 0.140625, 'wrong', NULL, 1, 0.017615761000115526, false),
	(7, 1, -7510431579399044710, 1798553364.156693, 'wrong', 'the answer was not stored', NULL, false, 0.09375, 'wrong', NULL, 1, 0.01767220399983671, false),
	(7, 2, 7091197616872659254, 1798553364.1567314, 'wrong', 'the answer was not stored', NULL, false, 0.03125, 'wrong', NULL, 1, 0.01770432099988284, false),
	(7, 3, -7285978820602833197, 1798553364.1567566, 'wrong', 'the answer was not stored', NULL, false, 0, 'wrong', NULL, 1, 0.017730670999981157, false),
	(7, 4, -7069516085906696070, 1798553364.156781, 'wrong', 'the answer was not stored', NULL, false, 0.0625, 'wrong', NULL, 1, 0.017755167000132133, false),
	(7, 5, 7164295582098316338, 1798553364.1568046, 'wrong', 'the answer was not stored', NULL, false, 0.046875, 'wrong', NULL, 1, 0.017776187999970716, false),
	(7, 6, 1317067694777536215, 1798553364.1568274, 'wrong', 'the answer was not stored', NULL, false, 0.125, 'wrong', NULL, 1, 0.017797159000110696, false),
	(7, 7, -8157242353308541679, 1798553364.1568484, 'wrong', 'the answer was not stored', NULL, true, 0.015625, 'wrong', NULL, 1, 0.017819121999991694, false),
	(7, 8, 6921463150489811633, 1798553364.1775017, 'wrong', 'the answer was not stored', NULL, false, 0.109375, 'wrong', NULL, 1, 0.0010214660001111042, false),
	(7, 9, 7146233570660714109, 1798553364.1792402, 'wrong', 'the answer was not stored', NULL, false, 0.078125, 'wrong', NULL, 1, 0.0007623920000696671, false),
	(8, 0, 7146233570660714109, 1798553364.7380118, 'abstained', 'the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.006114303000003929, false),
	(8, 1, -7285978820602833197, 1798553364.7380908, 'error', 'exception: RuntimeError | the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.007147226000142837, false),
	(8, 4, 7091197616872659254, 1798553364.738152, 'error', 'flagged: the `error` flag is set | the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.009241412999926979, false),
	(8, 5, -7510431579399044710, 1798553364.7381666, 'abstained', 'the answer is empty', '', NULL, NULL, NULL, NULL, 1, 0.01235426300013387, false),
	(8, 2, -2402867950033735535, 1798553364.738111, 'correct', 'the answer was not stored', NULL, false, 0.140625, 'faulty', NULL, 1, 0.008943420999912632, false),
	(8, 3, 6921463150489811633, 1798553364.738127, 'unjudged', 'judge exception: ValueError | the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.009113893999938227, false),
	(8, 7, -7069516085906696070, 1798553364.7381947, 'error', 'flag: `cache_hit` is neither true nor false, so list its values under `in` or `not` | the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.014801174000012907, false),
	(8, 9, -8157242353308541679, 1798553364.74531, 'error', 'no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`', NULL, NULL, NULL, NULL, NULL, 1, 0.007796909999797208, false),
	(8, 6, 7164295582098316338, 1798553364.738181, 'error', 'truncated: the model ran out of tokens before it answered. Raise `max_tokens` | the answer was not stored', NULL, NULL, NULL, NULL, NULL, 1, 0.014699431999815715, false),
	(8, 8, 1317067694777536215, 1798553364.744227, 'correct', 'the answer was not stored', NULL, false, 0.125, 'faulty', NULL, 1, 0.008927617999916038, false),
	(9, 0, 7164295582098316338, 1798553365.4206235, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.046875, 'cramming', NULL, 1, 0.018512630999794055, false),
	(9, 1, -7069516085906696070, 1798553365.4207313, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.0625, 'cramming', NULL, 1, 0.01854955599992536, false),
	(9, 2, 7146233570660714109, 1798553365.4207647, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.078125, 'cramming', NULL, 1, 0.018567421999932776, false),
	(9, 3, 7091197616872659254, 1798553365.420785, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.03125, 'cramming', NULL, 1, 0.018593191000036313, false),
	(9, 4, -7510431579399044710, 1798553365.4208012, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.09375, 'cramming', NULL, 1, 0.0186140420000811, false),
	(9, 5, -848368518181487247, 1798553365.4208157, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.296875, 'cramming', NULL, 1, 0.021191996999959883, false),
	(9, 6, 8668538761088130102, 1798553365.4208312, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.25, 'cramming', NULL, 1, 0.021285765999891737, false),
	(9, 7, -6498255214052914583, 1798553365.4208472, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.234375, 'cramming', NULL, 1, 0.02139754199993149, false),
	(9, 8, 1317067694777536215, 1798553365.4425354, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.125, 'cramming', NULL, 1, 0.005277612000099907, false),
	(9, 9, 3522193660191744498, 1798553365.4425929, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.34375, 'cramming', NULL, 1, 0.0053319529999953374, false),
	(9, 10, 5849103919020263762, 1798553365.442624, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.171875, 'cramming', NULL, 1, 0.005335286999979871, false),
	(10, 0, 1317067694777536215, 1798553368.2392793, 'correct', 'judge says: fact 8 | that is all', 'fact 8', false, 0.125, 'cramming', NULL, 1, 0.0026344890000018495, false),
	(10, 1, -2126671463559368572, 1798553368.240299, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.15625, 'cramming', NULL, 1, 0.002748798999846258, false),
	(10, 2, 5003789108828492358, 1798553368.2407038, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.1875, 'cramming', NULL, 1, 0.002403515999958472, false),
	(10, 3, 7164295582098316338, 1798553368.2407393, 'correct', 'judge says: fact 3 | that is all', 'fact 3', false, 0.046875, 'cramming', NULL, 1, 0.0024031059999742865, false),
	(10, 4, -8157242353308541679, 1798553368.2407615, 'wrong', 'judge says: Another. | that is all', 'Another.', true, 0.015625, 'cramming', NULL, 1, 0.007846613999845431, false),
	(10, 5, 8668538761088130102, 1798553368.24078, 'correct', 'judge says: fact 16 | that is all', 'fact 16', false, 0.25, 'cramming', NULL, 1, 0.007926752000003034, false),
	(10, 6, -7069516085906696070, 1798553368.2407963, 'correct', 'judge says: fact 4 | that is all', 'fact 4', false, 0.0625, 'cramming', NULL, 1, 0.01964026000018748, false),
	(10, 7, 3522193660191744498, 1798553368.2417288, 'correct', 'judge says: fact 22 | that is all', 'fact 22', false, 0.34375, 'cramming', NULL, 1, 0.018843998999955147, false),
	(10, 8, 5685746998540274388, 1798553368.2433517, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.203125, 'cramming', NULL, 1, 0.017627744000037637, false),
	(10, 10, -7510431579399044710, 1798553368.2489264, 'correct', 'judge says: fact 6 | that is all', 'fact 6', false, 0.09375, 'cramming', NULL, 1, 0.023856586999954743, false),
	(10, 11, 3650994233670421391, 1798553368.2489417, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.328125, 'cramming', NULL, 1, 0.023991637000108312, false),
	(10, 12, -7285978820602833197, 1798553368.251908, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0, 'cramming', NULL, 1, 0.021071213000141142, false),
	(10, 9, 6921463150489811633, 1798553368.2488928, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.109375, 'cramming', NULL, 1, 0.02412619699998686, false),
	(10, 13, 5849103919020263762, 1798553368.2519736, 'correct', 'judge says: fact 11 | that is all', 'fact 11', false, 0.171875, 'cramming', NULL, 1, 0.02107895499989354, false),
	(10, 14, -6498255214052914583, 1798553368.2636237, 'correct', 'judge says: fact 15 | that is all', 'fact 15', false, 0.234375, 'cramming', NULL, 1, 0.009466893999842796, false),
	(10, 15, 7146233570660714109, 1798553368.2637045, 'correct', 'judge says: fact 5 | that is all', 'fact 5', false, 0.078125, 'cramming', NULL, 1, 0.009492221000073187, false),
	(10, 16, 3839964860879261341, 1798553368.2637246, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.359375, 'cramming', NULL, 1, 0.009508484999969369, false),
	(10, 18, -5181492881450071935, 1798553368.2762866, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.265625, 'cramming', NULL, 1, 0.007772604000138017, false),
	(10, 17, -286903254396175695, 1798553368.2761872, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.28125, 'cramming', NULL, 1, 0.008915989999877638, false),
	(10, 19, 7423960257800210359, 1798553368.2784824, 'wrong', 'judge says: Another. | that is all', 'Another.', false, 0.390625, 'cramming', NULL, 1, 0.006698400000004767, false),
	(10, 20, 7091197616872659254, 1798553368.2785413, 'correct', 'judge says: fact 2 | that is all', 'fact 2', false, 0.03125, 'cramming', NULL, 1, 0.006673552999927779, false),
	(10, 21, -848368518181487247, 1798553368.2785604, 'correct', 'judge says: fact 19 | that is all', 'fact 19', false, 0.296875, 'cramming', NULL, 1, 0.006681364000087342, false);
INSERT INTO public.watches VALUES
	(1, 'falsification_rate', '', '{"cut":null,"basis":"falsification_rate max breached open 0.4 0.95 1 1 10 1 0","detector":[{"log_r":1.904111488633456,"log_c":-0.07685832460179509,"restart":[3,9]},{"log_r":1.5372061441787306,"log_c":-0.15735860038311955,"restart":[3,9]},{"log_r":0.9055160150180708,"log_c":-0.3287516252694074,"restart":[3,9]},{"log_r":-0.03133704706663387,"log_c":-0.7085130668623156,"restart":[3,9]},{"log_r":-1.3437610620603984,"log_c":-1.5755571176516252,"restart":[3,9]},{"log_r":-3.4706889294081265,"log_c":-3.5013108562414246,"restart":[3,9]}],"streak_runs":0,"streak_count":[0,0,0],"doubts":0,"quiet_runs":0}'),
	(2, 'falsification_rate', '', '{"cut":null,"basis":"falsification_rate max breached closed 0.4 0.95 1 1 10 1 0","detector":[{"log_r":2.0282742799993048,"log_c":-0.051889528769893445,"restart":[5,9]},{"log_r":1.758053286772821,"log_c":-0.10760714011372241,"restart":[5,9]},{"log_r":1.2441779841121132,"log_c":-0.2307056927355977,"restart":[5,9]},{"log_r":0.36960534801495193,"log_c":-0.5231371636115858,"restart":[5,9]},{"log_r":-0.9382989065659402,"log_c":-1.2685301364162793,"restart":[5,9]},{"log_r":-3.065223821299991,"log_c":-3.11081210387448,"restart":[5,9]}],"streak_runs":0,"streak_count":[0,0,0],"doubts":0,"quiet_runs":0}');
SELECT pg_catalog.setval('public.audits_id_seq', 4, true);
SELECT pg_catalog.setval('public.outbox_id_seq', 9, true);
SELECT pg_catalog.setval('public.runs_id_seq', 11, true);
SELECT pg_catalog.setval('public.setups_id_seq', 4, true);
ALTER TABLE ONLY public.auditor_version
    ADD CONSTRAINT auditor_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT audits_by_name UNIQUE (name);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT audits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (run_id, start);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (audit_id, subject, at);
ALTER TABLE ONLY public.draws
    ADD CONSTRAINT draws_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_pkey PRIMARY KEY (incident_key, run_id, "position");
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (setup_id, run_id);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (run_id, rate, slice);
ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (audit_id, text_key);
ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.latest
    ADD CONSTRAINT latest_pkey PRIMARY KEY (setup_id, query_key);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_once UNIQUE (incident_key, notifier, status);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.queries
    ADD CONSTRAINT queries_pkey PRIMARY KEY (audit_id, key);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_by_slot UNIQUE (audit_id, slot);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.setups
    ADD CONSTRAINT setups_by_fingerprint UNIQUE (audit_id, fingerprint);
ALTER TABLE ONLY public.setups
    ADD CONSTRAINT setups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (audit_id);
ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (audit_id, name);
ALTER TABLE ONLY public.trend
    ADD CONSTRAINT trend_pkey PRIMARY KEY (audit_id, width_s, bucket, slice, rate, kind);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_pkey PRIMARY KEY (run_id, "position");
ALTER TABLE ONLY public.watches
    ADD CONSTRAINT watches_pkey PRIMARY KEY (setup_id, rate, slice);
CREATE INDEX evidence_by_trial ON public.evidence USING btree (run_id, "position");
CREATE INDEX incidents_by_audit ON public.incidents USING btree (audit_id, opened_at);
CREATE INDEX incidents_by_close ON public.incidents USING btree (closed_at, audit_id);
CREATE INDEX outbox_by_delivery ON public.outbox USING btree (notifier, delivered_at);
CREATE INDEX reviews_by_setup ON public.reviews USING btree (setup_id);
CREATE INDEX reviews_by_trial ON public.reviews USING btree (run_id, "position");
CREATE INDEX runs_by_audit ON public.runs USING btree (audit_id, id);
CREATE INDEX runs_by_end ON public.runs USING btree (setup_id, ended_at);
CREATE INDEX runs_by_status ON public.runs USING btree (audit_id, status);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.draws
    ADD CONSTRAINT draws_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_incident_key_fkey FOREIGN KEY (incident_key) REFERENCES public.incidents(key);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_setup_id_fkey FOREIGN KEY (setup_id) REFERENCES public.setups(id);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.latest
    ADD CONSTRAINT latest_setup_id_fkey FOREIGN KEY (setup_id) REFERENCES public.setups(id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_incident_key_fkey FOREIGN KEY (incident_key) REFERENCES public.incidents(key);
ALTER TABLE ONLY public.queries
    ADD CONSTRAINT queries_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_setup_id_fkey FOREIGN KEY (setup_id) REFERENCES public.setups(id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_setup_id_fkey FOREIGN KEY (setup_id) REFERENCES public.setups(id);
ALTER TABLE ONLY public.setups
    ADD CONSTRAINT setups_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.spending
    ADD CONSTRAINT spending_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.trend
    ADD CONSTRAINT trend_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audits(id);
ALTER TABLE ONLY public.trials
    ADD CONSTRAINT trials_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.watches
    ADD CONSTRAINT watches_setup_id_fkey FOREIGN KEY (setup_id) REFERENCES public.setups(id);
