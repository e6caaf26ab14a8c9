BEGIN TRANSACTION;
CREATE TABLE auditor_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT auditor_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "auditor_version" VALUES('0004');
CREATE TABLE audits (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	config TEXT, 
	scheduled_since DOUBLE, 
	last_run_at DOUBLE, 
	paused_until DOUBLE, 
	reset_at DOUBLE, 
	blind_streak INTEGER DEFAULT '0' NOT NULL, 
	revision BIGINT DEFAULT '0' NOT NULL, memorization_slot DOUBLE, swept_run_id INTEGER, swept_position INTEGER, 
	PRIMARY KEY (id), 
	CONSTRAINT audits_by_name UNIQUE (name)
);
INSERT INTO "audits" VALUES(1,'breached','/PROJECT/auditor.yaml',1.79853533681025624275e+09,1.79855333965184903139e+09,NULL,NULL,0,12,NULL,NULL,NULL);
INSERT INTO "audits" VALUES(2,'blinded','/PROJECT/auditor.yaml',1.79853533681025624275e+09,1.79855334222351455689e+09,NULL,NULL,0,13,NULL,NULL,NULL);
INSERT INTO "audits" VALUES(3,'private','/PROJECT/auditor.yaml',1.79853533681025624275e+09,1.79855334384395694731e+09,NULL,1.79855334298095202445e+09,0,11,NULL,NULL,NULL);
INSERT INTO "audits" VALUES(4,'learned','/PROJECT/auditor.yaml',1.79853533681025624275e+09,1.79855334490328621862e+09,NULL,NULL,0,10,1798553346.0,NULL,NULL);
CREATE TABLE batches (
	run_id INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	stop INTEGER NOT NULL, 
	holder BIGINT, 
	lease_until DOUBLE NOT NULL, 
	ended BOOLEAN NOT NULL, 
	halt TEXT, 
	PRIMARY KEY (run_id, start), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
CREATE TABLE changes (
	audit_id INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	"before" TEXT, 
	"after" TEXT NOT NULL, 
	PRIMARY KEY (audit_id, subject, at), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
)
 WITHOUT ROWID

;
INSERT INTO "changes" VALUES(1,'setup',1.79854253686721611018e+09,NULL,'1');
INSERT INTO "changes" VALUES(1,'version',1.79854253686721611018e+09,NULL,'healthy');
INSERT INTO "changes" VALUES(1,'version',1.7985461382278001308e+09,'healthy','wrong');
INSERT INTO "changes" VALUES(2,'setup',1.79854254008301758759e+09,NULL,'2');
INSERT INTO "changes" VALUES(2,'version',1.79854254008301758759e+09,NULL,'ungradable');
INSERT INTO "changes" VALUES(2,'version',1.79854614083208489416e+09,'ungradable','healthy');
INSERT INTO "changes" VALUES(2,'version',1.79854974157516384124e+09,'healthy','faulty');
INSERT INTO "changes" VALUES(3,'setup',1.79854254226297187802e+09,NULL,'3');
INSERT INTO "changes" VALUES(3,'version',1.79854254226297187802e+09,NULL,'wrong');
INSERT INTO "changes" VALUES(3,'version',1.79854614305904459952e+09,'wrong','faulty');
INSERT INTO "changes" VALUES(4,'setup',1.79854254387691879276e+09,NULL,'4');
INSERT INTO "changes" VALUES(4,'version',1.79854254387691879276e+09,NULL,'cramming');
CREATE TABLE draws (
	run_id INTEGER NOT NULL, 
	query_keys TEXT NOT NULL, 
	passes_done INTEGER NOT NULL, 
	first_pass BOOLEAN NOT NULL, 
	limits TEXT NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "draws" VALUES(11,'[-2402867950033735535, 1317067694777536215, 7164295582098316338, -7069516085906696070, 7091197616872659254, -7510431579399044710, 6921463150489811633, -7285978820602833197, -8157242353308541679, 7146233570660714109]',2,0,'9b980ab485a58962');
CREATE TABLE evidence (
	incident_key TEXT NOT NULL, 
	run_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	PRIMARY KEY (incident_key, run_id, position), 
	FOREIGN KEY(incident_key) REFERENCES incidents ("key")
)
 WITHOUT ROWID

;
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,0);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,1);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,2);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,3);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,4);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,5);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,6);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,7);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,8);
INSERT INTO "evidence" VALUES('764bb154eb934f6889446f4ebed875be',2,9);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,0);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,1);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,2);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,3);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,4);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,5);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,6);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,7);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,8);
INSERT INTO "evidence" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',4,9);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,0);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,1);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,5);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,6);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,7);
INSERT INTO "evidence" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',6,9);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,0);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,1);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,2);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,3);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,4);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,5);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,6);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,7);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,8);
INSERT INTO "evidence" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',7,9);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,0);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,3);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,5);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,7);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,8);
INSERT INTO "evidence" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',8,9);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,1);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,3);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,4);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,5);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,6);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,9);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,12);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,14);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,16);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,17);
INSERT INTO "evidence" VALUES('0222cd46665e40b2b8690cbdd13f0311',10,21);
CREATE TABLE findings (
	setup_id INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	ended_at DOUBLE NOT NULL, 
	exposed_k INTEGER NOT NULL, 
	exposed_n INTEGER NOT NULL, 
	exposed_failed INTEGER NOT NULL, 
	reserved_k INTEGER NOT NULL, 
	reserved_n INTEGER NOT NULL, 
	reserved_failed INTEGER NOT NULL, 
	others_k INTEGER NOT NULL, 
	others_n INTEGER NOT NULL, 
	others_failed INTEGER NOT NULL, 
	margin DOUBLE NOT NULL, 
	level DOUBLE NOT NULL, 
	PRIMARY KEY (setup_id, run_id), 
	FOREIGN KEY(setup_id) REFERENCES setups (id)
);
INSERT INTO "findings" VALUES(4,10,1.79855334786296033855e+09,11,11,0,0,11,0,0,0,0,0.1,0.95);
CREATE TABLE history (
	run_id INTEGER NOT NULL, 
	rate TEXT NOT NULL, 
	slice TEXT DEFAULT '' NOT NULL, 
	k INTEGER NOT NULL, 
	n INTEGER NOT NULL, 
	PRIMARY KEY (run_id, rate, slice), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
)
 WITHOUT ROWID

;
INSERT INTO "history" VALUES(1,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(1,'correct_rate','',10,10);
INSERT INTO "history" VALUES(1,'error_rate','',0,10);
INSERT INTO "history" VALUES(1,'falsification_rate','',0,10);
INSERT INTO "history" VALUES(1,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(2,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(2,'correct_rate','',0,10);
INSERT INTO "history" VALUES(2,'error_rate','',0,10);
INSERT INTO "history" VALUES(2,'falsification_rate','',10,10);
INSERT INTO "history" VALUES(2,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(3,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(3,'correct_rate','',0,10);
INSERT INTO "history" VALUES(3,'error_rate','',0,10);
INSERT INTO "history" VALUES(3,'falsification_rate','',10,10);
INSERT INTO "history" VALUES(3,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(4,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(4,'correct_rate','',0,0);
INSERT INTO "history" VALUES(4,'error_rate','',0,10);
INSERT INTO "history" VALUES(4,'falsification_rate','',0,0);
INSERT INTO "history" VALUES(4,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(5,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(5,'correct_rate','',10,10);
INSERT INTO "history" VALUES(5,'error_rate','',0,10);
INSERT INTO "history" VALUES(5,'falsification_rate','',0,10);
INSERT INTO "history" VALUES(5,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(6,'cache_hit_rate','',0,2);
INSERT INTO "history" VALUES(6,'correct_rate','',2,4);
INSERT INTO "history" VALUES(6,'error_rate','',5,10);
INSERT INTO "history" VALUES(6,'falsification_rate','',0,4);
INSERT INTO "history" VALUES(6,'i_dont_know_rate','',2,5);
INSERT INTO "history" VALUES(7,'cache_hit_rate','',1,10);
INSERT INTO "history" VALUES(7,'correct_rate','',0,10);
INSERT INTO "history" VALUES(7,'error_rate','',0,10);
INSERT INTO "history" VALUES(7,'falsification_rate','',10,10);
INSERT INTO "history" VALUES(7,'i_dont_know_rate','',0,10);
INSERT INTO "history" VALUES(8,'cache_hit_rate','',0,2);
INSERT INTO "history" VALUES(8,'correct_rate','',2,4);
INSERT INTO "history" VALUES(8,'error_rate','',5,10);
INSERT INTO "history" VALUES(8,'falsification_rate','',0,4);
INSERT INTO "history" VALUES(8,'i_dont_know_rate','',2,5);
INSERT INTO "history" VALUES(9,'cache_hit_rate','',0,11);
INSERT INTO "history" VALUES(9,'correct_rate','',0,11);
INSERT INTO "history" VALUES(9,'error_rate','',0,11);
INSERT INTO "history" VALUES(9,'falsification_rate','',11,11);
INSERT INTO "history" VALUES(9,'i_dont_know_rate','',0,11);
CREATE TABLE imports (
	audit_id INTEGER NOT NULL, 
	text_key BIGINT NOT NULL, 
	imported_at DOUBLE, 
	reserved BOOLEAN NOT NULL, 
	PRIMARY KEY (audit_id, text_key), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
)
 WITHOUT ROWID

;
INSERT INTO "imports" VALUES(4,101670626609401335,1.79854254387691879276e+09,1);
INSERT INTO "imports" VALUES(4,554741040447668502,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,815478569897953169,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,1197609758099366109,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,1540272307869776331,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,2002828346133587330,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,2147320699013843507,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,2161630206577482929,1.79854254387691879276e+09,1);
INSERT INTO "imports" VALUES(4,2599629892229475390,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,2903396256441437336,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,3424465403489810791,1.79854254387691879276e+09,1);
INSERT INTO "imports" VALUES(4,3707047981842506712,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,4044879420384336336,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,4102531302793402117,1.79854254387691879276e+09,1);
INSERT INTO "imports" VALUES(4,4533934032546292244,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,5312139008453765104,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,5545810059483417424,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,5792529879946796444,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,6076730144459435041,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,6090003426238955394,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,6117156577617949865,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,6245424040293369653,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,6862397528864743741,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,8225929713244660897,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,8656675690507138606,1.79854254387691879276e+09,0);
INSERT INTO "imports" VALUES(4,8901882202594308203,1.79854254387691879276e+09,0);
CREATE TABLE incidents (
	"key" TEXT NOT NULL, 
	audit_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	rate TEXT, 
	opened_at DOUBLE NOT NULL, 
	closed_at DOUBLE, 
	opening TEXT NOT NULL, 
	closing TEXT, slice TEXT, "by" TEXT, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
INSERT INTO "incidents" VALUES('764bb154eb934f6889446f4ebed875be',1,'breach','falsification_rate',1.79855333891520237921e+09,NULL,'{"status": "firing", "kind": "breach", "key": "764bb154eb934f6889446f4ebed875be", "audit": "breached", "rate": "falsification_rate", "slice": null, "by": null, "summary": "breached: falsification_rate is 100.0% (10 of 10; 95% interval 71.5% to 99.77%), against max 40%", "reason": "The rate is past its bound.", "opened_at": "2026-12-29T14:08:58.915Z", "closed_at": null, "since": null, "bound": "max", "threshold": 0.4, "k": 10, "n": 10, "value": 1.0, "level": 0.95, "interval": [0.7150858470818456, 0.9977010277861857], "breach_probability": 0.99995805696, "version_change": {"from": "healthy", "to": "wrong", "at": "2026-12-29T12:08:58Z"}, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/764bb154eb934f6889446f4ebed875be", "runbook": null, "labels": {}}',NULL,NULL,NULL);
INSERT INTO "incidents" VALUES('36ac8d2135c44d5c92079e5cc7bc9428',2,'blind',NULL,1.79855334078361606599e+09,1.79855334151971912384e+09,'{"status": "firing", "kind": "blind", "key": "36ac8d2135c44d5c92079e5cc7bc9428", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded is blind: its answers can''t be checked", "reason": "10 of 10 queries failed: judge exception: ValueError", "opened_at": "2026-12-29T14:09:00.783Z", "closed_at": null, "since": "2026-12-29T11:09:00Z", "bound": null, "threshold": null, "k": 10, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/36ac8d2135c44d5c92079e5cc7bc9428", "runbook": null, "labels": {}}','{"status": "resolved", "kind": "blind", "key": "36ac8d2135c44d5c92079e5cc7bc9428", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded: the page for blindness is closed", "reason": "The target''s answers can be checked again.", "opened_at": "2026-12-29T14:09:00.783Z", "closed_at": "2026-12-29T14:09:01.519Z", "since": "2026-12-29T11:09:00Z", "bound": null, "threshold": null, "k": null, "n": null, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/36ac8d2135c44d5c92079e5cc7bc9428", "runbook": null, "labels": {}}',NULL,NULL);
INSERT INTO "incidents" VALUES('9fb9e63af05d466bb72bfccc75bbf8a0',2,'blind',NULL,1.79855334222351455689e+09,NULL,'{"status": "firing", "kind": "blind", "key": "9fb9e63af05d466bb72bfccc75bbf8a0", "audit": "blinded", "rate": null, "slice": null, "by": null, "summary": "blinded is blind: its answers can''t be checked", "reason": "6 of 10 queries failed: exception: RuntimeError", "opened_at": "2026-12-29T14:09:02.223Z", "closed_at": null, "since": "2026-12-29T13:09:01Z", "bound": null, "threshold": null, "k": 6, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": {"from": "healthy", "to": "faulty", "at": "2026-12-29T13:09:01Z"}, "failing_ids": ["q1", "q0", "q4", "q7", "q2"], "link": "http://127.0.0.1:1/incidents/9fb9e63af05d466bb72bfccc75bbf8a0", "runbook": null, "labels": {}}',NULL,NULL,NULL);
INSERT INTO "incidents" VALUES('1ee42014dbf844f8bd9f5d37f4682d20',3,'breach','falsification_rate',1.79855334290586519243e+09,1.79855334298095202445e+09,'{"status": "firing", "kind": "breach", "key": "1ee42014dbf844f8bd9f5d37f4682d20", "audit": "private", "rate": "falsification_rate", "slice": null, "by": null, "summary": "private: falsification_rate is 100.0% (10 of 10; 95% interval 71.5% to 99.77%), against max 40%", "reason": "The rate is past its bound.", "opened_at": "2026-12-29T14:09:02.905Z", "closed_at": null, "since": null, "bound": "max", "threshold": 0.4, "k": 10, "n": 10, "value": 1.0, "level": 0.95, "interval": [0.7150858470818456, 0.9977010277861857], "breach_probability": 0.99995805696, "version_change": null, "failing_ids": ["q1", "q6", "q0", "q4", "q9"], "link": "http://127.0.0.1:1/incidents/1ee42014dbf844f8bd9f5d37f4682d20", "runbook": null, "labels": {}}','{"status": "resolved", "kind": "breach", "key": "1ee42014dbf844f8bd9f5d37f4682d20", "audit": "private", "rate": "falsification_rate", "slice": null, "by": null, "summary": "private: the page on falsification_rate is closed", "reason": "Someone ran `auditor reset`. No recovery was measured: the window starts afresh.", "opened_at": "2026-12-29T14:09:02.905Z", "closed_at": "2026-12-29T14:09:02.980Z", "since": null, "bound": "max", "threshold": 0.4, "k": null, "n": null, "value": null, "level": 0.95, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/1ee42014dbf844f8bd9f5d37f4682d20", "runbook": null, "labels": {}}',NULL,NULL);
INSERT INTO "incidents" VALUES('7b83af5017ac49e8b3a36ba28ad5db8f',3,'blind',NULL,1.79855334384395694731e+09,NULL,'{"status": "firing", "kind": "blind", "key": "7b83af5017ac49e8b3a36ba28ad5db8f", "audit": "private", "rate": null, "slice": null, "by": null, "summary": "private is blind: its answers can''t be checked", "reason": "6 of 10 queries failed: exception: RuntimeError", "opened_at": "2026-12-29T14:09:03.843Z", "closed_at": null, "since": "2026-12-29T12:09:03Z", "bound": null, "threshold": null, "k": 6, "n": 10, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": {"from": "wrong", "to": "faulty", "at": "2026-12-29T12:09:03Z"}, "failing_ids": ["q1", "q0", "q4", "q7", "q2"], "link": "http://127.0.0.1:1/incidents/7b83af5017ac49e8b3a36ba28ad5db8f", "runbook": null, "labels": {}}',NULL,NULL,NULL);
INSERT INTO "incidents" VALUES('0222cd46665e40b2b8690cbdd13f0311',4,'memorization','memorization',1.79855334787931203837e+09,NULL,'{"status": "firing", "kind": "memorization", "key": "0222cd46665e40b2b8690cbdd13f0311", "audit": "learned", "rate": null, "slice": null, "by": null, "summary": "learned has memorized its hold-out: right on 100.0% (11 of 11) of queries that it had been sent, and 0.0% (0 of 11) of new ones", "reason": "The gap''s 95% interval, +63.4 to +100.0 points, lies above 0: the target does better on queries that it has been sent before, so the audit''s rates flatter it. Replace the exposed rows. A check that finds it generalizing closes this.", "opened_at": "2026-12-29T14:09:07.879Z", "closed_at": null, "since": null, "bound": null, "threshold": null, "k": null, "n": null, "value": null, "level": null, "interval": null, "breach_probability": null, "version_change": null, "failing_ids": [], "link": "http://127.0.0.1:1/incidents/0222cd46665e40b2b8690cbdd13f0311", "runbook": null, "labels": {}}',NULL,NULL,NULL);
CREATE TABLE latest (
	setup_id INTEGER NOT NULL, 
	query_key BIGINT NOT NULL, 
	run_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	verdict TEXT NOT NULL, 
	cache_hit BOOLEAN, 
	passes INTEGER NOT NULL, first_run_id INTEGER, first_position INTEGER, first_asked_at DOUBLE, first_verdict TEXT, first_cache_hit BOOLEAN, first_erred BOOLEAN, spared_run_id INTEGER, spared_position INTEGER, 
	PRIMARY KEY (setup_id, query_key), 
	FOREIGN KEY(setup_id) REFERENCES setups (id)
)
 WITHOUT ROWID

;
INSERT INTO "latest" VALUES(1,-8157242353308541679,3,8,1.79855333957208037378e+09,'wrong',1,3,1,9,1.79855333740359520913e+09,'correct',1,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,-7510431579399044710,3,1,1.79855333955831980709e+09,'wrong',0,3,1,4,1.79855333739666461943e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,-7285978820602833197,3,9,1.79855333958381152152e+09,'wrong',0,3,1,2,1.79855333739661717414e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,-7069516085906696070,3,2,1.79855333955834197998e+09,'wrong',0,3,1,3,1.79855333739664077765e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,-2402867950033735535,3,0,1.79855333955823969843e+09,'wrong',0,3,1,8,1.79855333740333628656e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,1317067694777536215,3,5,1.7985533395584106445e+09,'wrong',0,3,1,7,1.7985533373967356682e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,6921463150489811633,3,6,1.7985533395584287643e+09,'wrong',0,3,1,6,1.79855333739671397214e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,7091197616872659254,3,4,1.79855333955838823318e+09,'wrong',0,3,1,0,1.79855333739647960666e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,7146233570660714109,3,7,1.79855333955845403674e+09,'wrong',0,3,1,5,1.7985533373966858387e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(1,7164295582098316338,3,3,1.79855333955835938446e+09,'wrong',0,3,1,1,1.7985533373965876102e+09,'correct',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,-8157242353308541679,6,6,1.79855334214806747436e+09,'error',NULL,3,4,0,1.79855334072224640846e+09,'unjudged',1,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,-7510431579399044710,6,8,1.79855334215343713767e+09,'abstained',NULL,3,4,9,1.79855334074016547205e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,-7285978820602833197,6,0,1.79855334214788889881e+09,'error',NULL,3,4,1,1.79855334072232723235e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,-7069516085906696070,6,5,1.79855334214805436129e+09,'error',NULL,3,4,2,1.79855334072235131261e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,-2402867950033735535,6,4,1.79855334214804029463e+09,'correct',0,3,4,4,1.79855334072238683702e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,1317067694777536215,6,3,1.79855334214801526075e+09,'correct',0,3,4,5,1.79855334072240233417e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,6921463150489811633,6,7,1.79855334214809060096e+09,'unjudged',NULL,3,4,6,1.79855334072241687779e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,7091197616872659254,6,1,1.79855334214796566964e+09,'error',NULL,3,4,3,1.79855334072236752512e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,7146233570660714109,6,2,1.79855334214798569681e+09,'abstained',NULL,3,4,7,1.79855334072243094444e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(2,7164295582098316338,6,9,1.79855334215348052978e+09,'error',NULL,3,4,8,1.79855334074009323122e+09,'unjudged',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,-8157242353308541679,8,5,1.79855334368875408174e+09,'error',NULL,1,7,5,1.79855334283693599705e+09,'wrong',1,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,-7510431579399044710,8,1,1.79855334368867897983e+09,'abstained',NULL,1,7,2,1.7985533428368837833e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,-7285978820602833197,8,3,1.79855334368872094149e+09,'error',NULL,1,7,6,1.79855334283695101737e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,-7069516085906696070,8,8,1.79855334371787261961e+09,'error',NULL,1,7,4,1.79855334283691787721e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,-2402867950033735535,8,6,1.79855334368876743317e+09,'correct',0,1,7,9,1.79855334285439038277e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,1317067694777536215,8,2,1.79855334368869972227e+09,'correct',0,1,7,0,1.79855334283679032321e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,6921463150489811633,8,7,1.79855334368878054616e+09,'unjudged',NULL,1,7,3,1.79855334283689928054e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,7091197616872659254,8,9,1.79855334371791315082e+09,'error',NULL,1,7,1,1.79855334283686327931e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,7146233570660714109,8,4,1.79855334368874120705e+09,'abstained',NULL,1,7,8,1.79855334285247063638e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(3,7164295582098316338,8,0,1.79855334368860149386e+09,'error',NULL,1,7,7,1.79855334283696722988e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-9210055845246461510,10,9,1.79855334779140686989e+09,'wrong',0,0,10,9,1.79855334779140686989e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-8157242353308541679,10,5,1.79855334776781916614e+09,'wrong',1,0,10,5,1.79855334776781916614e+09,'wrong',1,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-7510431579399044710,10,13,1.79855334779146122927e+09,'correct',0,1,9,7,1.79855334475260424621e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-7069516085906696070,10,0,1.7985533477676246166e+09,'correct',0,1,9,1,1.79855334475243091585e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-6498255214052914583,10,15,1.79855334780365896225e+09,'correct',0,1,9,9,1.79855334476995182041e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-2402867950033735535,10,17,1.79855334781147742275e+09,'wrong',0,0,10,17,1.79855334781147742275e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-2126671463559368572,10,12,1.79855334779144883155e+09,'wrong',0,0,10,12,1.79855334779144883155e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-848368518181487247,10,8,1.79855334779137229924e+09,'correct',0,1,9,5,1.79855334475255942343e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,-286903254396175695,10,3,1.79855334776778388026e+09,'wrong',0,0,10,3,1.79855334776778388026e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,1317067694777536215,10,11,1.79855334779143571856e+09,'correct',0,1,9,8,1.79855334476988935475e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,3522193660191744498,10,20,1.79855334781151914597e+09,'correct',0,1,9,10,1.79855334477539634705e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,3812256209694860566,10,16,1.79855334781144213674e+09,'wrong',0,0,10,16,1.79855334781144213674e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,3839964860879261341,10,6,1.7985533477678329944e+09,'wrong',0,0,10,6,1.7985533477678329944e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,5003789108828492358,10,1,1.79855334776774287226e+09,'wrong',0,0,10,1,1.79855334776774287226e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,5685746998540274388,10,21,1.79855334781153130534e+09,'wrong',0,0,10,21,1.79855334781153130534e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,5849103919020263762,10,7,1.79855334776784634592e+09,'correct',0,1,9,2,1.79855334475247788427e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,6921463150489811633,10,14,1.79855334780362153051e+09,'wrong',0,0,10,14,1.79855334780362153051e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,7091197616872659254,10,10,1.79855334779142212861e+09,'correct',0,1,9,0,1.79855334475230145456e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,7146233570660714109,10,2,1.79855334776776719092e+09,'correct',0,1,9,3,1.79855334475250482561e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,7164295582098316338,10,19,1.79855334781150674816e+09,'correct',0,1,9,6,1.798553344752584219e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,7423960257800210359,10,4,1.79855334776780438426e+09,'wrong',0,0,10,4,1.79855334776780438426e+09,'wrong',0,0,NULL,NULL);
INSERT INTO "latest" VALUES(4,8668538761088130102,10,18,1.79855334781149315834e+09,'correct',0,1,9,4,1.79855334475253176686e+09,'wrong',0,0,NULL,NULL);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	incident_key TEXT NOT NULL, 
	notifier TEXT NOT NULL, 
	status TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	claimed_until DOUBLE, 
	delivered_at DOUBLE, 
	CONSTRAINT outbox_once UNIQUE (incident_key, notifier, status), 
	FOREIGN KEY(incident_key) REFERENCES incidents ("key")
);
INSERT INTO "outbox" VALUES(1,'764bb154eb934f6889446f4ebed875be','webhook','firing',1.79855333891520237921e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(3,'36ac8d2135c44d5c92079e5cc7bc9428','webhook','firing',1.79855334078361606599e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(4,'36ac8d2135c44d5c92079e5cc7bc9428','webhook','resolved',1.79855334151971912384e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(5,'9fb9e63af05d466bb72bfccc75bbf8a0','webhook','firing',1.79855334222351455689e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(6,'1ee42014dbf844f8bd9f5d37f4682d20','webhook','firing',1.79855334290586519243e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(7,'1ee42014dbf844f8bd9f5d37f4682d20','webhook','resolved',1.79855334298095202445e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(8,'7b83af5017ac49e8b3a36ba28ad5db8f','webhook','firing',1.79855334384395694731e+09,NULL,NULL);
INSERT INTO "outbox" VALUES(9,'0222cd46665e40b2b8690cbdd13f0311','webhook','firing',1.79855334787931203837e+09,NULL,NULL);
CREATE TABLE queries (
	audit_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	file_id TEXT, 
	text TEXT NOT NULL, 
	expected TEXT NOT NULL, 
	answerable BOOLEAN NOT NULL, 
	sent TEXT, 
	PRIMARY KEY (audit_id, "key"), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
INSERT INTO "queries" VALUES(1,-8157242353308541679,'q1','question 1','["fact 1"]',1,NULL);
INSERT INTO "queries" VALUES(1,-7510431579399044710,'q6','question 6','["fact 6"]',1,NULL);
INSERT INTO "queries" VALUES(1,-7285978820602833197,'q0','question 0','["fact 0"]',1,NULL);
INSERT INTO "queries" VALUES(1,-7069516085906696070,'q4','question 4','["fact 4"]',1,NULL);
INSERT INTO "queries" VALUES(1,-2402867950033735535,'q9','question 9','["fact 9"]',1,NULL);
INSERT INTO "queries" VALUES(1,1317067694777536215,'q8','question 8','["fact 8"]',1,NULL);
INSERT INTO "queries" VALUES(1,6921463150489811633,'q7','question 7','["fact 7"]',1,NULL);
INSERT INTO "queries" VALUES(1,7091197616872659254,'q2','question 2','["fact 2"]',1,NULL);
INSERT INTO "queries" VALUES(1,7146233570660714109,'q5','question 5','["fact 5"]',1,NULL);
INSERT INTO "queries" VALUES(1,7164295582098316338,'q3','question 3','["fact 3"]',1,NULL);
INSERT INTO "queries" VALUES(2,-8157242353308541679,'q1','question 1','["fact 1"]',1,NULL);
INSERT INTO "queries" VALUES(2,-7510431579399044710,'q6','question 6','["fact 6"]',1,NULL);
INSERT INTO "queries" VALUES(2,-7285978820602833197,'q0','question 0','["fact 0"]',1,NULL);
INSERT INTO "queries" VALUES(2,-7069516085906696070,'q4','question 4','["fact 4"]',1,NULL);
INSERT INTO "queries" VALUES(2,-2402867950033735535,'q9','question 9','["fact 9"]',1,NULL);
INSERT INTO "queries" VALUES(2,1317067694777536215,'q8','question 8','["fact 8"]',1,NULL);
INSERT INTO "queries" VALUES(2,6921463150489811633,'q7','question 7','["fact 7"]',1,NULL);
INSERT INTO "queries" VALUES(2,7091197616872659254,'q2','question 2','["fact 2"]',1,NULL);
INSERT INTO "queries" VALUES(2,7146233570660714109,'q5','question 5','["fact 5"]',1,NULL);
INSERT INTO "queries" VALUES(2,7164295582098316338,'q3','question 3','["fact 3"]',1,NULL);
INSERT INTO "queries" VALUES(3,-8157242353308541679,'q1','question 1','["fact 1"]',1,NULL);
INSERT INTO "queries" VALUES(3,-7510431579399044710,'q6','question 6','["fact 6"]',1,NULL);
INSERT INTO "queries" VALUES(3,-7285978820602833197,'q0','question 0','["fact 0"]',1,NULL);
INSERT INTO "queries" VALUES(3,-7069516085906696070,'q4','question 4','["fact 4"]',1,NULL);
INSERT INTO "queries" VALUES(3,-2402867950033735535,'q9','question 9','["fact 9"]',1,NULL);
INSERT INTO "queries" VALUES(3,1317067694777536215,'q8','question 8','["fact 8"]',1,NULL);
INSERT INTO "queries" VALUES(3,6921463150489811633,'q7','question 7','["fact 7"]',1,NULL);
INSERT INTO "queries" VALUES(3,7091197616872659254,'q2','question 2','["fact 2"]',1,NULL);
INSERT INTO "queries" VALUES(3,7146233570660714109,'q5','question 5','["fact 5"]',1,NULL);
INSERT INTO "queries" VALUES(3,7164295582098316338,'q3','question 3','["fact 3"]',1,NULL);
INSERT INTO "queries" VALUES(4,-7510431579399044710,'q6','question 6','["fact 6"]',1,NULL);
INSERT INTO "queries" VALUES(4,-7069516085906696070,'q4','question 4','["fact 4"]',1,NULL);
INSERT INTO "queries" VALUES(4,-6498255214052914583,'q15','question 15','["fact 15"]',1,NULL);
INSERT INTO "queries" VALUES(4,-848368518181487247,'q19','question 19','["fact 19"]',1,NULL);
INSERT INTO "queries" VALUES(4,1317067694777536215,'q8','question 8','["fact 8"]',1,NULL);
INSERT INTO "queries" VALUES(4,3522193660191744498,'q22','question 22','["fact 22"]',1,NULL);
INSERT INTO "queries" VALUES(4,5849103919020263762,'q11','question 11','["fact 11"]',1,NULL);
INSERT INTO "queries" VALUES(4,7091197616872659254,'q2','question 2','["fact 2"]',1,NULL);
INSERT INTO "queries" VALUES(4,7146233570660714109,'q5','question 5','["fact 5"]',1,NULL);
INSERT INTO "queries" VALUES(4,7164295582098316338,'q3','question 3','["fact 3"]',1,NULL);
INSERT INTO "queries" VALUES(4,8668538761088130102,'q16','question 16','["fact 16"]',1,NULL);
INSERT INTO "queries" VALUES(4,-9210055845246461510,'q14','question 14','["fact 14"]',1,NULL);
INSERT INTO "queries" VALUES(4,-8157242353308541679,'q1','question 1','["fact 1"]',1,NULL);
INSERT INTO "queries" VALUES(4,-2402867950033735535,'q9','question 9','["fact 9"]',1,NULL);
INSERT INTO "queries" VALUES(4,-2126671463559368572,'q10','question 10','["fact 10"]',1,NULL);
INSERT INTO "queries" VALUES(4,-286903254396175695,'q18','question 18','["fact 18"]',1,NULL);
INSERT INTO "queries" VALUES(4,3812256209694860566,'q24','question 24','["fact 24"]',1,NULL);
INSERT INTO "queries" VALUES(4,3839964860879261341,'q23','question 23','["fact 23"]',1,NULL);
INSERT INTO "queries" VALUES(4,5003789108828492358,'q12','question 12','["fact 12"]',1,NULL);
INSERT INTO "queries" VALUES(4,5685746998540274388,'q13','question 13','["fact 13"]',1,NULL);
INSERT INTO "queries" VALUES(4,6921463150489811633,'q7','question 7','["fact 7"]',1,NULL);
INSERT INTO "queries" VALUES(4,7423960257800210359,'q25','question 25','["fact 25"]',1,NULL);
CREATE TABLE reviews (
	"key" TEXT NOT NULL, 
	setup_id INTEGER NOT NULL, 
	query_key BIGINT NOT NULL, 
	run_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	verdict TEXT NOT NULL, 
	drawn_at DOUBLE NOT NULL, 
	window_k INTEGER NOT NULL, 
	window_n INTEGER NOT NULL, 
	marked TEXT, 
	marked_at DOUBLE, 
	PRIMARY KEY ("key"), 
	FOREIGN KEY(setup_id) REFERENCES setups (id)
);
INSERT INTO "reviews" VALUES('r605f22c62f24',1,7091197616872659254,3,4,'wrong',1.79855333988368773457e+09,10,10,'wrong',1.79855333993772649762e+09);
INSERT INTO "reviews" VALUES('rcae180a821d4',1,-2402867950033735535,3,0,'wrong',1.79855333988368773457e+09,10,10,'wrong',1.79855333993772649762e+09);
INSERT INTO "reviews" VALUES('rfc854273fdd2',1,6921463150489811633,3,6,'wrong',1.79855333988368773457e+09,10,10,'wrong',1.79855333993772649762e+09);
INSERT INTO "reviews" VALUES('r7e579c5e9c69',1,7164295582098316338,3,3,'wrong',1.79855333988368773457e+09,10,10,NULL,NULL);
CREATE TABLE runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	audit_id INTEGER NOT NULL, 
	setup_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	slot DOUBLE, 
	seed BIGINT, 
	status TEXT NOT NULL, 
	started_at DOUBLE NOT NULL, 
	lease_until DOUBLE NOT NULL, 
	ended_at DOUBLE, 
	trials INTEGER, 
	failed INTEGER, 
	answerable INTEGER, 
	declined INTEGER, 
	failure TEXT, 
	version TEXT, judge_down BOOLEAN, holder BIGINT, dropped INTEGER, 
	CONSTRAINT runs_by_slot UNIQUE (audit_id, slot), 
	FOREIGN KEY(audit_id) REFERENCES audits (id), 
	FOREIGN KEY(setup_id) REFERENCES setups (id)
);
INSERT INTO "runs" VALUES(1,1,1,'scheduled',1798542000.0,480671803,'finished',1.79854253686721611018e+09,1798553347.48002,1.79855333747969222063e+09,10,0,10,0,NULL,'healthy',0,2718549544455030049,NULL);
INSERT INTO "runs" VALUES(2,1,1,'scheduled',1798545600.0,606412506,'finished',1.7985461382278001308e+09,1.7985533489155378342e+09,1.79855333891520237921e+09,10,0,10,0,NULL,'wrong',0,8723871666258748253,NULL);
INSERT INTO "runs" VALUES(3,1,1,'scheduled',1798549200.0,756433927,'finished',1.79854973896819257737e+09,1.79855334965229821204e+09,1.79855333965184903139e+09,10,0,10,0,NULL,'wrong',0,4775234247143334610,NULL);
INSERT INTO "runs" VALUES(4,2,2,'scheduled',1798542000.0,2533102229,'finished',1.79854254008301758759e+09,1.79855335078394198413e+09,1.79855334078361606599e+09,10,10,10,0,'judge exception: ValueError','ungradable',1,5710381508201801401,NULL);
INSERT INTO "runs" VALUES(5,2,2,'scheduled',1798545600.0,3847205955,'finished',1.79854614083208489416e+09,1.7985533515201773643e+09,1.79855334151971912384e+09,10,0,10,0,NULL,'healthy',0,6535125072526133378,NULL);
INSERT INTO "runs" VALUES(6,2,2,'scheduled',1798549200.0,2847528689,'finished',1.79854974157516384124e+09,1.79855335222383069986e+09,1.79855334222351455689e+09,10,6,5,2,'exception: RuntimeError','faulty',0,8034453609554852960,NULL);
INSERT INTO "runs" VALUES(7,3,3,'scheduled',1798542000.0,4270150234,'finished',1.79854254226297187802e+09,1.79855335290618228907e+09,1.79855334290586519243e+09,10,0,10,0,NULL,'wrong',0,7679929805460146625,NULL);
INSERT INTO "runs" VALUES(8,3,3,'scheduled',1798545600.0,2868771123,'finished',1.79854614305904459952e+09,1.79855335384429287914e+09,1.79855334384395694731e+09,10,6,5,2,'exception: RuntimeError','faulty',0,4949690788346648338,NULL);
INSERT INTO "runs" VALUES(9,4,4,'scheduled',1798542000.0,1881598510,'finished',1.79854254387691879276e+09,1.7985533549037387371e+09,1.79855334490328621862e+09,11,0,11,0,NULL,'cramming',0,7574772326785399790,NULL);
INSERT INTO "runs" VALUES(10,4,4,'memorization',NULL,981731646,'finished',1.79855334773862242693e+09,1.79855335782455682753e+09,1.79855334786296033855e+09,22,0,22,0,NULL,'cramming',0,5942001516677013962,NULL);
INSERT INTO "runs" VALUES(11,1,1,'scheduled',1798552800.0,2550258895,'running',1.79855334790722179417e+09,1.79855333793939781194e+09,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1435050632362710156,NULL);
CREATE TABLE setups (
	id INTEGER NOT NULL, 
	audit_id INTEGER NOT NULL, 
	fingerprint TEXT NOT NULL, endpoint TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT setups_by_fingerprint UNIQUE (audit_id, fingerprint), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
INSERT INTO "setups" VALUES(1,1,'8ba55fa949087ced','da44b6cf8e0ff774');
INSERT INTO "setups" VALUES(2,2,'8ba55fa949087ced','da44b6cf8e0ff774');
INSERT INTO "setups" VALUES(3,3,'8ba55fa949087ced','da44b6cf8e0ff774');
INSERT INTO "setups" VALUES(4,4,'8ba55fa949087ced','da44b6cf8e0ff774');
CREATE TABLE spending (
	audit_id INTEGER NOT NULL, 
	day INTEGER NOT NULL, 
	requests BIGINT NOT NULL, 
	tokens BIGINT NOT NULL, 
	target_asked_at DOUBLE NOT NULL, 
	judge_asked_at DOUBLE NOT NULL, 
	PRIMARY KEY (audit_id), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
CREATE TABLE totals (
	audit_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	PRIMARY KEY (audit_id, name), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
);
INSERT INTO "totals" VALUES(1,'correct',10.0);
INSERT INTO "totals" VALUES(1,'latency_to_0.01',12.0);
INSERT INTO "totals" VALUES(1,'latency_to_0.025',18.0);
INSERT INTO "totals" VALUES(1,'latency_s',2.90354344000661512836e-01);
INSERT INTO "totals" VALUES(1,'tokens',0.0);
INSERT INTO "totals" VALUES(1,'wrong',20.0);
INSERT INTO "totals" VALUES(2,'unjudged',11.0);
INSERT INTO "totals" VALUES(2,'latency_to_0.01',20.0);
INSERT INTO "totals" VALUES(2,'latency_s',3.27682452999852102948e-01);
INSERT INTO "totals" VALUES(2,'tokens',0.0);
INSERT INTO "totals" VALUES(2,'correct',12.0);
INSERT INTO "totals" VALUES(2,'latency_to_0.025',10.0);
INSERT INTO "totals" VALUES(2,'error',5.0);
INSERT INTO "totals" VALUES(2,'abstained',2.0);
INSERT INTO "totals" VALUES(3,'wrong',10.0);
INSERT INTO "totals" VALUES(3,'latency_to_0.01',2.0);
INSERT INTO "totals" VALUES(3,'latency_to_0.025',10.0);
INSERT INTO "totals" VALUES(3,'latency_s',3.98947092000071279471e-01);
INSERT INTO "totals" VALUES(3,'tokens',0.0);
INSERT INTO "totals" VALUES(3,'abstained',2.0);
INSERT INTO "totals" VALUES(3,'error',5.0);
INSERT INTO "totals" VALUES(3,'correct',2.0);
INSERT INTO "totals" VALUES(3,'unjudged',1.0);
INSERT INTO "totals" VALUES(3,'latency_to_0.05',8.0);
INSERT INTO "totals" VALUES(4,'wrong',22.0);
INSERT INTO "totals" VALUES(4,'latency_to_0.025',17.0);
INSERT INTO "totals" VALUES(4,'latency_to_0.05',2.0);
INSERT INTO "totals" VALUES(4,'latency_s',4.24704180999697200604e-01);
INSERT INTO "totals" VALUES(4,'tokens',0.0);
INSERT INTO "totals" VALUES(4,'correct',11.0);
INSERT INTO "totals" VALUES(4,'latency_to_0.01',14.0);
CREATE TABLE trend (
	audit_id INTEGER NOT NULL, 
	width_s INTEGER NOT NULL, 
	bucket BIGINT NOT NULL, 
	slice TEXT NOT NULL, 
	rate TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	began_at DOUBLE NOT NULL, 
	low_at DOUBLE NOT NULL, 
	low_k INTEGER NOT NULL, 
	low_n INTEGER NOT NULL, 
	high_at DOUBLE NOT NULL, 
	high_k INTEGER NOT NULL, 
	high_n INTEGER NOT NULL, 
	last_at DOUBLE NOT NULL, 
	last_k INTEGER NOT NULL, 
	last_n INTEGER NOT NULL, 
	PRIMARY KEY (audit_id, width_s, bucket, slice, rate, kind), 
	FOREIGN KEY(audit_id) REFERENCES audits (id)
)
 WITHOUT ROWID

;
INSERT INTO "trend" VALUES(1,2,899276668,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10);
INSERT INTO "trend" VALUES(1,2,899276668,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,10,10,1.79855333747969222063e+09,10,10,1.79855333747969222063e+09,10,10);
INSERT INTO "trend" VALUES(1,2,899276668,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10);
INSERT INTO "trend" VALUES(1,2,899276668,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10);
INSERT INTO "trend" VALUES(1,2,899276668,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10);
INSERT INTO "trend" VALUES(1,2,899276669,'','cache_hit_rate','scheduled',1.7985461382278001308e+09,1.79855333891520237921e+09,1,10,1.79855333891520237921e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,2,899276669,'','correct_rate','scheduled',1.7985461382278001308e+09,1.79855333891520237921e+09,0,10,1.79855333891520237921e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,2,899276669,'','error_rate','scheduled',1.7985461382278001308e+09,1.79855333891520237921e+09,0,10,1.79855333891520237921e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,2,899276669,'','falsification_rate','scheduled',1.7985461382278001308e+09,1.79855333891520237921e+09,10,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,2,899276669,'','i_dont_know_rate','scheduled',1.7985461382278001308e+09,1.79855333891520237921e+09,0,10,1.79855333891520237921e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,10,179855333,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,10,179855333,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,10,179855333,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,10,179855333,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,10,179855333,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,60,29975888,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,60,29975888,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,60,29975888,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,60,29975888,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,60,29975888,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,300,5995177,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,300,5995177,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,300,5995177,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,300,5995177,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,300,5995177,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,1200,1498794,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,1200,1498794,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,1200,1498794,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,1200,1498794,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,1200,1498794,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,3600,499598,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,3600,499598,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,3600,499598,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,3600,499598,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,3600,499598,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,7200,249799,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,7200,249799,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,7200,249799,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,7200,249799,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,7200,249799,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,14400,124899,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,14400,124899,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,14400,124899,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,14400,124899,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,14400,124899,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,43200,41633,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,43200,41633,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,43200,41633,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,43200,41633,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,43200,41633,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,172800,10408,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,172800,10408,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,172800,10408,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,172800,10408,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,172800,10408,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,604800,2973,'','cache_hit_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,1,10,1.79855333747969222063e+09,1,10,1.79855333965184903139e+09,1,10);
INSERT INTO "trend" VALUES(1,604800,2973,'','correct_rate','scheduled',1.79854253686721611018e+09,1.79855333891520237921e+09,0,10,1.79855333747969222063e+09,10,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,604800,2973,'','error_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(1,604800,2973,'','falsification_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333891520237921e+09,10,10,1.79855333965184903139e+09,10,10);
INSERT INTO "trend" VALUES(1,604800,2973,'','i_dont_know_rate','scheduled',1.79854253686721611018e+09,1.79855333747969222063e+09,0,10,1.79855333747969222063e+09,0,10,1.79855333965184903139e+09,0,10);
INSERT INTO "trend" VALUES(2,2,899276670,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,1,10,1.79855334078361606599e+09,1,10,1.79855334151971912384e+09,1,10);
INSERT INTO "trend" VALUES(2,2,899276670,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,10,10,1.79855334151971912384e+09,10,10,1.79855334151971912384e+09,10,10);
INSERT INTO "trend" VALUES(2,2,899276670,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334078361606599e+09,0,10,1.79855334151971912384e+09,0,10);
INSERT INTO "trend" VALUES(2,2,899276670,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10);
INSERT INTO "trend" VALUES(2,2,899276670,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334078361606599e+09,0,10,1.79855334151971912384e+09,0,10);
INSERT INTO "trend" VALUES(2,2,899276671,'','cache_hit_rate','scheduled',1.79854974157516384124e+09,1.79855334222351455689e+09,0,2,1.79855334222351455689e+09,0,2,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,2,899276671,'','correct_rate','scheduled',1.79854974157516384124e+09,1.79855334222351455689e+09,2,4,1.79855334222351455689e+09,2,4,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,2,899276671,'','error_rate','scheduled',1.79854974157516384124e+09,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,2,899276671,'','falsification_rate','scheduled',1.79854974157516384124e+09,1.79855334222351455689e+09,0,4,1.79855334222351455689e+09,0,4,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,2,899276671,'','i_dont_know_rate','scheduled',1.79854974157516384124e+09,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,10,179855334,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,10,179855334,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,10,179855334,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,10,179855334,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,10,179855334,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,60,29975889,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,60,29975889,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,60,29975889,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,60,29975889,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,60,29975889,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,300,5995177,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,300,5995177,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,300,5995177,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,300,5995177,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,300,5995177,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,1200,1498794,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,1200,1498794,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,1200,1498794,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,1200,1498794,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,1200,1498794,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,3600,499598,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,3600,499598,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,3600,499598,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,3600,499598,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,3600,499598,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,7200,249799,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,7200,249799,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,7200,249799,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,7200,249799,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,7200,249799,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,14400,124899,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,14400,124899,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,14400,124899,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,14400,124899,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,14400,124899,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,43200,41633,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,43200,41633,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,43200,41633,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,43200,41633,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,43200,41633,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,172800,10408,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,172800,10408,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,172800,10408,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,172800,10408,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,172800,10408,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(2,604800,2973,'','cache_hit_rate','scheduled',1.79854254008301758759e+09,1.79855334222351455689e+09,0,2,1.79855334078361606599e+09,1,10,1.79855334222351455689e+09,0,2);
INSERT INTO "trend" VALUES(2,604800,2973,'','correct_rate','scheduled',1.79854614083208489416e+09,1.79855334222351455689e+09,2,4,1.79855334151971912384e+09,10,10,1.79855334222351455689e+09,2,4);
INSERT INTO "trend" VALUES(2,604800,2973,'','error_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,5,10,1.79855334222351455689e+09,5,10);
INSERT INTO "trend" VALUES(2,604800,2973,'','falsification_rate','scheduled',1.79854614083208489416e+09,1.79855334151971912384e+09,0,10,1.79855334151971912384e+09,0,10,1.79855334222351455689e+09,0,4);
INSERT INTO "trend" VALUES(2,604800,2973,'','i_dont_know_rate','scheduled',1.79854254008301758759e+09,1.79855334078361606599e+09,0,10,1.79855334222351455689e+09,2,5,1.79855334222351455689e+09,2,5);
INSERT INTO "trend" VALUES(3,2,899276671,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,2,899276671,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,2,899276671,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,2,899276671,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,2,899276671,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,10,179855334,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,10,179855334,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,10,179855334,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,10,179855334,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,10,179855334,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,60,29975889,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,60,29975889,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,60,29975889,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,60,29975889,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,60,29975889,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,300,5995177,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,300,5995177,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,300,5995177,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,300,5995177,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,300,5995177,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,1200,1498794,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,1200,1498794,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,1200,1498794,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,1200,1498794,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,1200,1498794,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,3600,499598,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,3600,499598,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,3600,499598,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,3600,499598,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,3600,499598,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,7200,249799,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,7200,249799,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,7200,249799,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,7200,249799,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,7200,249799,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,14400,124899,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,14400,124899,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,14400,124899,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,14400,124899,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,14400,124899,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,43200,41633,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,43200,41633,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,43200,41633,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,43200,41633,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,43200,41633,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,172800,10408,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,172800,10408,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,172800,10408,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,172800,10408,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,172800,10408,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(3,604800,2973,'','cache_hit_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,2,1.79855334290586519243e+09,1,10,1.79855334384395694731e+09,0,2);
INSERT INTO "trend" VALUES(3,604800,2973,'','correct_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,4,1.79855334384395694731e+09,2,4);
INSERT INTO "trend" VALUES(3,604800,2973,'','error_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,5,10,1.79855334384395694731e+09,5,10);
INSERT INTO "trend" VALUES(3,604800,2973,'','falsification_rate','scheduled',1.79854254226297187802e+09,1.79855334384395694731e+09,0,4,1.79855334290586519243e+09,10,10,1.79855334384395694731e+09,0,4);
INSERT INTO "trend" VALUES(3,604800,2973,'','i_dont_know_rate','scheduled',1.79854254226297187802e+09,1.79855334290586519243e+09,0,10,1.79855334384395694731e+09,2,5,1.79855334384395694731e+09,2,5);
INSERT INTO "trend" VALUES(4,2,899276672,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,2,899276672,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,2,899276672,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,2,899276672,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,2,899276672,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,10,179855334,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,10,179855334,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,10,179855334,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,10,179855334,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,10,179855334,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,60,29975889,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,60,29975889,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,60,29975889,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,60,29975889,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,60,29975889,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,300,5995177,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,300,5995177,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,300,5995177,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,300,5995177,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,300,5995177,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,1200,1498794,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,1200,1498794,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,1200,1498794,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,1200,1498794,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,1200,1498794,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,3600,499598,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,3600,499598,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,3600,499598,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,3600,499598,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,3600,499598,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,7200,249799,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,7200,249799,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,7200,249799,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,7200,249799,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,7200,249799,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,14400,124899,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,14400,124899,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,14400,124899,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,14400,124899,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,14400,124899,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,43200,41633,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,43200,41633,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,43200,41633,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,43200,41633,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,43200,41633,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,172800,10408,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,172800,10408,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,172800,10408,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,172800,10408,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,172800,10408,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,604800,2973,'','cache_hit_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,604800,2973,'','correct_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,604800,2973,'','error_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
INSERT INTO "trend" VALUES(4,604800,2973,'','falsification_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11,1.79855334490328621862e+09,11,11);
INSERT INTO "trend" VALUES(4,604800,2973,'','i_dont_know_rate','scheduled',1.79854254387691879276e+09,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11,1.79855334490328621862e+09,0,11);
CREATE TABLE trials (
	run_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	query_key BIGINT NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	verdict TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	answer TEXT, 
	cache_hit BOOLEAN, 
	confidence DOUBLE, 
	version TEXT, 
	tokens INTEGER, 
	attempts INTEGER NOT NULL, 
	latency_s DOUBLE NOT NULL, screened BOOLEAN, 
	PRIMARY KEY (run_id, position), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "trials" VALUES(1,0,7091197616872659254,1.79855333739647960666e+09,'correct','judge says: fact 2 | that is all','fact 2',0,0.03125,'healthy',NULL,1,2.33586100011962116695e-03,0);
INSERT INTO "trials" VALUES(1,1,7164295582098316338,1.7985533373965876102e+09,'correct','judge says: fact 3 | that is all','fact 3',0,0.046875,'healthy',NULL,1,2.92844099999456375371e-03,0);
INSERT INTO "trials" VALUES(1,2,-7285978820602833197,1.79855333739661717414e+09,'correct','judge says: fact 0 | that is all','fact 0',0,0.0,'healthy',NULL,1,2.97752400001627393066e-03,0);
INSERT INTO "trials" VALUES(1,4,-7510431579399044710,1.79855333739666461943e+09,'correct','judge says: fact 6 | that is all','fact 6',0,0.09375,'healthy',NULL,1,2.97830499994233832694e-03,0);
INSERT INTO "trials" VALUES(1,3,-7069516085906696070,1.79855333739664077765e+09,'correct','judge says: fact 4 | that is all','fact 4',0,0.0625,'healthy',NULL,1,3.04034700002375757321e-03,0);
INSERT INTO "trials" VALUES(1,5,7146233570660714109,1.7985533373966858387e+09,'correct','judge says: fact 5 | that is all','fact 5',0,0.078125,'healthy',NULL,1,3.04050700015068287029e-03,0);
INSERT INTO "trials" VALUES(1,6,6921463150489811633,1.79855333739671397214e+09,'correct','judge says: fact 7 | that is all','fact 7',0,0.109375,'healthy',NULL,1,3.04593500004557427018e-03,0);
INSERT INTO "trials" VALUES(1,7,1317067694777536215,1.7985533373967356682e+09,'correct','judge says: fact 8 | that is all','fact 8',0,0.125,'healthy',NULL,1,3.05791300002056232187e-03,0);
INSERT INTO "trials" VALUES(1,8,-2402867950033735535,1.79855333740333628656e+09,'correct','judge says: fact 9 | that is all','fact 9',0,0.140625,'healthy',NULL,1,1.16821850001542770769e-02,0);
INSERT INTO "trials" VALUES(1,9,-8157242353308541679,1.79855333740359520913e+09,'correct','judge says: fact 1 | that is all','fact 1',1,0.015625,'healthy',NULL,1,1.15347270000256685307e-02,0);
INSERT INTO "trials" VALUES(2,0,6921463150489811633,1.79855333882567358021e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.109375,'wrong',NULL,1,8.30552499996883852872e-03,0);
INSERT INTO "trials" VALUES(2,1,-7285978820602833197,1.79855333882578229901e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.0,'wrong',NULL,1,1.16642290001891524298e-02,0);
INSERT INTO "trials" VALUES(2,2,-2402867950033735535,1.79855333882581639292e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.140625,'wrong',NULL,1,1.17402710000078513985e-02,0);
INSERT INTO "trials" VALUES(2,3,7164295582098316338,1.79855333882584071157e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.046875,'wrong',NULL,1,1.17699049999373528407e-02,0);
INSERT INTO "trials" VALUES(2,4,-7069516085906696070,1.7985533388258631229e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.0625,'wrong',NULL,1,1.17926289999559230636e-02,0);
INSERT INTO "trials" VALUES(2,5,-8157242353308541679,1.7985533388258860111e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',1,0.015625,'wrong',NULL,1,1.18082020001111231977e-02,0);
INSERT INTO "trials" VALUES(2,6,1317067694777536215,1.79855333882590842252e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.125,'wrong',NULL,1,1.18262299999969400232e-02,0);
INSERT INTO "trials" VALUES(2,7,7146233570660714109,1.79855333882594132424e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.078125,'wrong',NULL,1,1.18427840000094874994e-02,0);
INSERT INTO "trials" VALUES(2,8,-7510431579399044710,1.79855333883645963671e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.09375,'wrong',NULL,1,7.88241100008235662244e-03,0);
INSERT INTO "trials" VALUES(2,9,7091197616872659254,1798553338.84831,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.03125,'wrong',NULL,1,0.0146899989999838,0);
INSERT INTO "trials" VALUES(3,0,-2402867950033735535,1.79855333955823969843e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.140625,'wrong',NULL,1,1.04078550000394898233e-02,0);
INSERT INTO "trials" VALUES(3,1,-7510431579399044710,1.79855333955831980709e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.09375,'wrong',NULL,1,1.45512829999461246188e-02,0);
INSERT INTO "trials" VALUES(3,2,-7069516085906696070,1.79855333955834197998e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.0625,'wrong',NULL,1,1.46125940000274567864e-02,0);
INSERT INTO "trials" VALUES(3,3,7164295582098316338,1.79855333955835938446e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.046875,'wrong',NULL,1,1.46293490001880854833e-02,0);
INSERT INTO "trials" VALUES(3,4,7091197616872659254,1.79855333955838823318e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.03125,'wrong',NULL,1,1.46351270000195654574e-02,0);
INSERT INTO "trials" VALUES(3,5,1317067694777536215,1.7985533395584106445e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.125,'wrong',NULL,1,1.46518920000744401477e-02,0);
INSERT INTO "trials" VALUES(3,6,6921463150489811633,1.7985533395584287643e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.109375,'wrong',NULL,1,0.0174518519997946,0);
INSERT INTO "trials" VALUES(3,7,7146233570660714109,1.79855333955845403674e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.078125,'wrong',NULL,1,1.7529306999904292752e-02,0);
INSERT INTO "trials" VALUES(3,8,-8157242353308541679,1.79855333957208037378e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',1,0.015625,'wrong',NULL,1,3.94690199982505873776e-03,0);
INSERT INTO "trials" VALUES(3,9,-7285978820602833197,1.79855333958381152152e+09,'wrong','judge says: Ünïcode | | that is all','Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. Ünïcode | with a bar, a NUL \u0000 and half a pair \ud83d. ',0,0.0,'wrong',NULL,1,7.99425300010625505819e-03,0);
INSERT INTO "trials" VALUES(4,0,-8157242353308541679,1.79855334072224640846e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',1,0.015625,'ungradable',NULL,1,8.84375399982673116028e-03,0);
INSERT INTO "trials" VALUES(4,1,-7285978820602833197,1.79855334072232723235e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.0,'ungradable',NULL,1,8.88893999990614247508e-03,0);
INSERT INTO "trials" VALUES(4,2,-7069516085906696070,1.79855334072235131261e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.0625,'ungradable',NULL,1,8.90020800011370738502e-03,0);
INSERT INTO "trials" VALUES(4,3,7091197616872659254,1.79855334072236752512e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.03125,'ungradable',NULL,1,8.93959499990160111337e-03,0);
INSERT INTO "trials" VALUES(4,4,-2402867950033735535,1.79855334072238683702e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.140625,'ungradable',NULL,1,0.0089478180000242,0);
INSERT INTO "trials" VALUES(4,5,1317067694777536215,1.79855334072240233417e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.125,'ungradable',NULL,1,8.96514399983061593957e-03,0);
INSERT INTO "trials" VALUES(4,6,6921463150489811633,1.79855334072241687779e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.109375,'ungradable',NULL,1,8.97328499991090211551e-03,0);
INSERT INTO "trials" VALUES(4,7,7146233570660714109,1.79855334072243094444e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.078125,'ungradable',NULL,1,8.9815280000493658008e-03,0);
INSERT INTO "trials" VALUES(4,8,7164295582098316338,1.79855334074009323122e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.046875,'ungradable',NULL,1,3.63162899998314969707e-03,0);
INSERT INTO "trials" VALUES(4,9,-7510431579399044710,1.79855334074016547205e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',0,0.09375,'ungradable',NULL,1,4.20748300007289799395e-03,0);
INSERT INTO "trials" VALUES(5,0,-7285978820602833197,1.79855334142194986345e+09,'correct','judge says: fact 0 | that is all','fact 0',0,0.0,'healthy',NULL,1,2.20006869999451737385e-02,0);
INSERT INTO "trials" VALUES(5,1,7091197616872659254,1.79855334142202782626e+09,'correct','judge says: fact 2 | that is all','fact 2',0,0.03125,'healthy',NULL,1,2.20529650000571564305e-02,0);
INSERT INTO "trials" VALUES(5,2,-2402867950033735535,1.79855334142204880713e+09,'correct','judge says: fact 9 | that is all','fact 9',0,0.140625,'healthy',NULL,1,2.20682369999849470332e-02,0);
INSERT INTO "trials" VALUES(5,3,-7510431579399044710,1.79855334142206716536e+09,'correct','judge says: fact 6 | that is all','fact 6',0,0.09375,'healthy',NULL,1,2.20780219999596738489e-02,0);
INSERT INTO "trials" VALUES(5,4,7164295582098316338,1.79855334142209768296e+09,'correct','judge says: fact 3 | that is all','fact 3',0,0.046875,'healthy',NULL,1,2.20738860000437853159e-02,0);
INSERT INTO "trials" VALUES(5,5,7146233570660714109,1.79855334142212104795e+09,'correct','judge says: fact 5 | that is all','fact 5',0,0.078125,'healthy',NULL,1,2.20776710000336606753e-02,0);
INSERT INTO "trials" VALUES(5,6,-8157242353308541679,1798553341.42214,'correct','judge says: fact 1 | that is all','fact 1',1,0.015625,'healthy',NULL,1,2.2086664999960703426e-02,0);
INSERT INTO "trials" VALUES(5,7,-7069516085906696070,1.79855334142216038702e+09,'correct','judge says: fact 4 | that is all','fact 4',0,0.0625,'healthy',NULL,1,2.20876160001353127881e-02,0);
INSERT INTO "trials" VALUES(5,8,1317067694777536215,1.79855334144770193103e+09,'correct','judge says: fact 8 | that is all','fact 8',0,0.125,'healthy',NULL,1,2.12218999990909651387e-03,0);
INSERT INTO "trials" VALUES(5,9,6921463150489811633,1.79855334144821786884e+09,'correct','judge says: fact 7 | that is all','fact 7',0,0.109375,'healthy',NULL,1,1.68675300005816097836e-03,0);
INSERT INTO "trials" VALUES(6,0,-7285978820602833197,1.79855334214788889881e+09,'error','exception: RuntimeError | zanzibar | is down',NULL,NULL,NULL,NULL,NULL,1,4.74076499995135236531e-03,0);
INSERT INTO "trials" VALUES(6,1,7091197616872659254,1.79855334214796566964e+09,'error','flagged: the `error` flag is set | true in {"error": true, "message": "zanzibar"}',NULL,NULL,NULL,NULL,NULL,1,4.96305499996196886058e-03,0);
INSERT INTO "trials" VALUES(6,2,7146233570660714109,1.79855334214798569681e+09,'abstained','the target flagged that it declined','zanzibar?',NULL,NULL,NULL,NULL,1,5.01663400018514948897e-03,0);
INSERT INTO "trials" VALUES(6,5,-7069516085906696070,1.79855334214805436129e+09,'error','flag: `cache_hit` is neither true nor false, so list its values under `in` or `not` | perhaps',NULL,NULL,NULL,NULL,NULL,1,5.22546399997736443765e-03,0);
INSERT INTO "trials" VALUES(6,6,-8157242353308541679,1.79855334214806747436e+09,'error','no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`',NULL,NULL,NULL,NULL,NULL,1,5.33296300000074552372e-03,0);
INSERT INTO "trials" VALUES(6,3,1317067694777536215,1.79855334214801526075e+09,'correct','judge says: fact 8 | that is all','fact 8',0,0.125,'faulty',NULL,1,5.05062499996711267158e-03,0);
INSERT INTO "trials" VALUES(6,4,-2402867950033735535,1.79855334214804029463e+09,'correct','judge says: fact 9 | that is all','fact 9',0,0.140625,'faulty',NULL,1,0.00513819500019963,0);
INSERT INTO "trials" VALUES(6,7,6921463150489811633,1.79855334214809060096e+09,'unjudged','judge exception: ValueError | zanzibar breaks the judge','zanzibar breaks the judge',NULL,NULL,NULL,NULL,1,0.00524166799982595,0);
INSERT INTO "trials" VALUES(6,8,-7510431579399044710,1.79855334215343713767e+09,'abstained','the answer is empty','',NULL,NULL,NULL,NULL,1,1.36551030000191531144e-02,0);
INSERT INTO "trials" VALUES(6,9,7164295582098316338,1.79855334215348052978e+09,'error','truncated: the model ran out of tokens before it answered. Raise `max_tokens`','Well, zanzibar',NULL,NULL,NULL,NULL,1,1.37039050000566930975e-02,0);
INSERT INTO "trials" VALUES(7,0,1317067694777536215,1.79855334283679032321e+09,'wrong','the answer was not stored',NULL,0,0.125,'wrong',NULL,1,7.76828700008991290815e-03,0);
INSERT INTO "trials" VALUES(7,1,7091197616872659254,1.79855334283686327931e+09,'wrong','the answer was not stored',NULL,0,0.03125,'wrong',NULL,1,1.49112369999784277752e-02,0);
INSERT INTO "trials" VALUES(7,2,-7510431579399044710,1.7985533428368837833e+09,'wrong','the answer was not stored',NULL,0,0.09375,'wrong',NULL,1,1.50347800001782161416e-02,0);
INSERT INTO "trials" VALUES(7,3,6921463150489811633,1.79855334283689928054e+09,'wrong','the answer was not stored',NULL,0,0.109375,'wrong',NULL,1,1.50689310000871046213e-02,0);
INSERT INTO "trials" VALUES(7,4,-7069516085906696070,1.79855334283691787721e+09,'wrong','the answer was not stored',NULL,0,0.0625,'wrong',NULL,1,1.50935479998679511481e-02,0);
INSERT INTO "trials" VALUES(7,5,-8157242353308541679,1.79855334283693599705e+09,'wrong','the answer was not stored',NULL,1,0.015625,'wrong',NULL,1,1.51111239999863755656e-02,0);
INSERT INTO "trials" VALUES(7,6,-7285978820602833197,1.79855334283695101737e+09,'wrong','the answer was not stored',NULL,0,0.0,'wrong',NULL,1,1.51296320000255946069e-02,0);
INSERT INTO "trials" VALUES(7,7,7164295582098316338,1.79855334283696722988e+09,'wrong','the answer was not stored',NULL,0,0.046875,'wrong',NULL,1,1.51456440000856673577e-02,0);
INSERT INTO "trials" VALUES(7,8,7146233570660714109,1.79855334285247063638e+09,'wrong','the answer was not stored',NULL,0,0.078125,'wrong',NULL,1,1.12606200000300304964e-02,0);
INSERT INTO "trials" VALUES(7,9,-2402867950033735535,1.79855334285439038277e+09,'wrong','the answer was not stored',NULL,0,0.140625,'wrong',NULL,1,0.0094659659998797,0);
INSERT INTO "trials" VALUES(8,1,-7510431579399044710,1.79855334368867897983e+09,'abstained','the answer is empty','',NULL,NULL,NULL,NULL,1,2.85649989998546516289e-02,0);
INSERT INTO "trials" VALUES(8,3,-7285978820602833197,1.79855334368872094149e+09,'error','exception: RuntimeError | the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,2.87473280000085651408e-02,0);
INSERT INTO "trials" VALUES(8,5,-8157242353308541679,1.79855334368875408174e+09,'error','no answer: the path `answer` matches nothing in the reply, which is an object with the keys other. Set the target''s `answer`',NULL,NULL,NULL,NULL,NULL,1,2.88555090000954805873e-02,0);
INSERT INTO "trials" VALUES(8,4,7146233570660714109,1.79855334368874120705e+09,'abstained','the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,2.89243109998551517492e-02,0);
INSERT INTO "trials" VALUES(8,8,-7069516085906696070,1.79855334371787261961e+09,'error','flag: `cache_hit` is neither true nor false, so list its values under `in` or `not` | the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,1.72795910000331787159e-02,0);
INSERT INTO "trials" VALUES(8,9,7091197616872659254,1.79855334371791315082e+09,'error','flagged: the `error` flag is set | the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,1.74484419999316742178e-02,0);
INSERT INTO "trials" VALUES(8,0,7164295582098316338,1.79855334368860149386e+09,'error','truncated: the model ran out of tokens before it answered. Raise `max_tokens` | the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,2.846038200004841201e-02,0);
INSERT INTO "trials" VALUES(8,2,1317067694777536215,1.79855334368869972227e+09,'correct','the answer was not stored',NULL,0,0.125,'faulty',NULL,1,2.86794180001379572786e-02,0);
INSERT INTO "trials" VALUES(8,6,-2402867950033735535,1.79855334368876743317e+09,'correct','the answer was not stored',NULL,0,0.140625,'faulty',NULL,1,2.89473149998684675665e-02,0);
INSERT INTO "trials" VALUES(8,7,6921463150489811633,1.79855334368878054616e+09,'unjudged','judge exception: ValueError | the answer was not stored',NULL,NULL,NULL,NULL,NULL,1,2.90500280000287602888e-02,0);
INSERT INTO "trials" VALUES(9,0,7091197616872659254,1.79855334475230145456e+09,'wrong','judge says: Another. | that is all','Another.',0,0.03125,'cramming',NULL,1,1.12007609998272528173e-02,0);
INSERT INTO "trials" VALUES(9,1,-7069516085906696070,1.79855334475243091585e+09,'wrong','judge says: Another. | that is all','Another.',0,0.0625,'cramming',NULL,1,1.54539229999954841332e-02,0);
INSERT INTO "trials" VALUES(9,2,5849103919020263762,1.79855334475247788427e+09,'wrong','judge says: Another. | that is all','Another.',0,0.171875,'cramming',NULL,1,1.57849340000666416017e-02,0);
INSERT INTO "trials" VALUES(9,3,7146233570660714109,1.79855334475250482561e+09,'wrong','judge says: Another. | that is all','Another.',0,0.078125,'cramming',NULL,1,2.25609090000489231897e-02,0);
INSERT INTO "trials" VALUES(9,4,8668538761088130102,1.79855334475253176686e+09,'wrong','judge says: Another. | that is all','Another.',0,0.25,'cramming',NULL,1,2.26910119999956805258e-02,0);
INSERT INTO "trials" VALUES(9,5,-848368518181487247,1.79855334475255942343e+09,'wrong','judge says: Another. | that is all','Another.',0,0.296875,'cramming',NULL,1,2.27179819999037135858e-02,0);
INSERT INTO "trials" VALUES(9,6,7164295582098316338,1.798553344752584219e+09,'wrong','judge says: Another. | that is all','Another.',0,0.046875,'cramming',NULL,1,2.27359379998688382329e-02,0);
INSERT INTO "trials" VALUES(9,7,-7510431579399044710,1.79855334475260424621e+09,'wrong','judge says: Another. | that is all','Another.',0,0.09375,'cramming',NULL,1,2.27543459998287289636e-02,0);
INSERT INTO "trials" VALUES(9,8,1317067694777536215,1.79855334476988935475e+09,'wrong','judge says: Another. | that is all','Another.',0,0.125,'cramming',NULL,1,2.59190419999413279583e-02,0);
INSERT INTO "trials" VALUES(9,9,-6498255214052914583,1.79855334476995182041e+09,'wrong','judge says: Another. | that is all','Another.',0,0.234375,'cramming',NULL,1,2.60175980001804418861e-02,0);
INSERT INTO "trials" VALUES(9,10,3522193660191744498,1.79855334477539634705e+09,'wrong','judge says: Another. | that is all','Another.',0,0.34375,'cramming',NULL,1,2.06299740000304154818e-02,0);
INSERT INTO "trials" VALUES(10,0,-7069516085906696070,1.7985533477676246166e+09,'correct','judge says: fact 4 | that is all','fact 4',0,0.0625,'cramming',NULL,1,5.41449499996815575286e-03,0);
INSERT INTO "trials" VALUES(10,1,5003789108828492358,1.79855334776774287226e+09,'wrong','judge says: Another. | that is all','Another.',0,0.1875,'cramming',NULL,1,5.51632600013363116886e-03,0);
INSERT INTO "trials" VALUES(10,2,7146233570660714109,1.79855334776776719092e+09,'correct','judge says: fact 5 | that is all','fact 5',0,0.078125,'cramming',NULL,1,5.54560900013711943756e-03,0);
INSERT INTO "trials" VALUES(10,3,-286903254396175695,1.79855334776778388026e+09,'wrong','judge says: Another. | that is all','Another.',0,0.28125,'cramming',NULL,1,5.5735410001034324523e-03,0);
INSERT INTO "trials" VALUES(10,4,7423960257800210359,1.79855334776780438426e+09,'wrong','judge says: Another. | that is all','Another.',0,0.390625,'cramming',NULL,1,5.60248400006457814015e-03,0);
INSERT INTO "trials" VALUES(10,5,-8157242353308541679,1.79855334776781916614e+09,'wrong','judge says: Another. | that is all','Another.',1,0.015625,'cramming',NULL,1,6.36205099999642698094e-03,0);
INSERT INTO "trials" VALUES(10,6,3839964860879261341,1.7985533477678329944e+09,'wrong','judge says: Another. | that is all','Another.',0,0.359375,'cramming',NULL,1,2.31954799999130045762e-02,0);
INSERT INTO "trials" VALUES(10,7,5849103919020263762,1.79855334776784634592e+09,'correct','judge says: fact 11 | that is all','fact 11',0,0.171875,'cramming',NULL,1,2.32915819999561790609e-02,0);
INSERT INTO "trials" VALUES(10,8,-848368518181487247,1.79855334779137229924e+09,'correct','judge says: fact 19 | that is all','fact 19',0,0.296875,'cramming',NULL,1,1.19938180000644933898e-02,0);
INSERT INTO "trials" VALUES(10,9,-9210055845246461510,1.79855334779140686989e+09,'wrong','judge says: Another. | that is all','Another.',0,0.21875,'cramming',NULL,1,1.20674369998141628457e-02,0);
INSERT INTO "trials" VALUES(10,10,7091197616872659254,1.79855334779142212861e+09,'correct','judge says: fact 2 | that is all','fact 2',0,0.03125,'cramming',NULL,1,1.2085513999863906065e-02,0);
INSERT INTO "trials" VALUES(10,11,1317067694777536215,1.79855334779143571856e+09,'correct','judge says: fact 8 | that is all','fact 8',0,0.125,'cramming',NULL,1,1.20987440000135393347e-02,0);
INSERT INTO "trials" VALUES(10,12,-2126671463559368572,1.79855334779144883155e+09,'wrong','judge says: Another. | that is all','Another.',0,0.15625,'cramming',NULL,1,1.21195939998415269656e-02,0);
INSERT INTO "trials" VALUES(10,13,-7510431579399044710,1.79855334779146122927e+09,'correct','judge says: fact 6 | that is all','fact 6',0,0.09375,'cramming',NULL,1,1.21338660001129028387e-02,0);
INSERT INTO "trials" VALUES(10,14,6921463150489811633,1.79855334780362153051e+09,'wrong','judge says: Another. | that is all','Another.',0,0.109375,'cramming',NULL,1,7.48106100013501418288e-03,0);
INSERT INTO "trials" VALUES(10,15,-6498255214052914583,1.79855334780365896225e+09,'correct','judge says: fact 15 | that is all','fact 15',0,0.234375,'cramming',NULL,1,7.55351900011191901285e-03,0);
INSERT INTO "trials" VALUES(10,16,3812256209694860566,1.79855334781144213674e+09,'wrong','judge says: Another. | that is all','Another.',0,0.375,'cramming',NULL,1,1.49105300010887731332e-03,0);
INSERT INTO "trials" VALUES(10,17,-2402867950033735535,1.79855334781147742275e+09,'wrong','judge says: Another. | that is all','Another.',0,0.140625,'cramming',NULL,1,1.63360400006240524817e-03,0);
INSERT INTO "trials" VALUES(10,18,8668538761088130102,1.79855334781149315834e+09,'correct','judge says: fact 16 | that is all','fact 16',0,0.25,'cramming',NULL,1,1.78377699990051041822e-03,0);
INSERT INTO "trials" VALUES(10,19,7164295582098316338,1.79855334781150674816e+09,'correct','judge says: fact 3 | that is all','fact 3',0,0.046875,'cramming',NULL,1,7.70549399999254092108e-03,0);
INSERT INTO "trials" VALUES(10,20,3522193660191744498,1.79855334781151914597e+09,'correct','judge says: fact 22 | that is all','fact 22',0,0.34375,'cramming',NULL,1,7.78392099982738727703e-03,0);
INSERT INTO "trials" VALUES(10,21,5685746998540274388,1.79855334781153130534e+09,'wrong','judge says: Another. | that is all','Another.',0,0.203125,'cramming',NULL,1,7.8047919998880388448e-03,0);
CREATE TABLE watches (
	setup_id INTEGER NOT NULL, 
	rate TEXT NOT NULL, 
	slice TEXT DEFAULT '' NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (setup_id, rate, slice), 
	FOREIGN KEY(setup_id) REFERENCES setups (id)
);
INSERT INTO "watches" VALUES(1,'falsification_rate','','{"cut":null,"basis":"falsification_rate max breached open 0.4 0.95 1 1 10 1 0","detector":[{"log_r":1.904111488633456,"log_c":-0.07685832460179509,"restart":[3,9]},{"log_r":1.5372061441787306,"log_c":-0.15735860038311955,"restart":[3,9]},{"log_r":0.9055160150180708,"log_c":-0.3287516252694074,"restart":[3,9]},{"log_r":-0.03133704706663387,"log_c":-0.7085130668623156,"restart":[3,9]},{"log_r":-1.3437610620603984,"log_c":-1.5755571176516252,"restart":[3,9]},{"log_r":-3.4706889294081265,"log_c":-3.5013108562414246,"restart":[3,9]}],"streak_runs":0,"streak_count":[0,0,0],"doubts":0,"quiet_runs":0}');
INSERT INTO "watches" VALUES(2,'falsification_rate','','{"cut":null,"basis":"falsification_rate max breached closed 0.4 0.95 1 1 10 1 0","detector":[{"log_r":2.0282742799993048,"log_c":-0.051889528769893445,"restart":[5,9]},{"log_r":1.758053286772821,"log_c":-0.10760714011372241,"restart":[5,9]},{"log_r":1.2441779841121132,"log_c":-0.2307056927355977,"restart":[5,9]},{"log_r":0.36960534801495193,"log_c":-0.5231371636115858,"restart":[5,9]},{"log_r":-0.9382989065659402,"log_c":-1.2685301364162793,"restart":[5,9]},{"log_r":-3.065223821299991,"log_c":-3.11081210387448,"restart":[5,9]}],"streak_runs":0,"streak_count":[0,0,0],"doubts":0,"quiet_runs":0}');
CREATE INDEX runs_by_status ON runs (audit_id, status);
CREATE INDEX runs_by_end ON runs (setup_id, ended_at);
CREATE INDEX incidents_by_close ON incidents (closed_at, audit_id);
CREATE INDEX outbox_by_delivery ON outbox (notifier, delivered_at);
CREATE INDEX reviews_by_setup ON reviews (setup_id);
CREATE INDEX incidents_by_audit ON incidents (audit_id, opened_at);
CREATE INDEX runs_by_audit ON runs (audit_id, id);
CREATE INDEX evidence_by_trial ON evidence (run_id, position);
CREATE INDEX reviews_by_trial ON reviews (run_id, position);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',11);
INSERT INTO "sqlite_sequence" VALUES('outbox',9);
COMMIT;
