-- A year on one site with 200 cameras, each with a zone: 1,000,000 incidents and all that goes with them.
SELECT setseed(0.5);

CREATE FUNCTION pg_temp.shift_at(hour numeric) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN hour BETWEEN 6 AND 13 THEN 'Early' WHEN hour BETWEEN 14 AND 21 THEN 'Late' ELSE 'Night' END;

CREATE TEMPORARY TABLE drawn AS
SELECT now() - interval '365 days' * (1 - n / 1e6) AS at,
       1 + floor(200 * random() ^ 1.5)::int AS camera,  -- the busiest has a thirtieth of them
       random() AS kind, random() AS review, random() AS origin, random() AS x, random() AS wait
FROM generate_series(1, 1000000) AS n;

INSERT INTO incidents_incident (
    id, kind, origin, site_id, camera_id, camera_name, zone, started_at, raised_at, last_seen_at, ended_at,
    day, hour, shift, snapshot, snapshot_size, snapshot_deleted, spot, rule, model_version, low_confidence,
    status, review, acknowledged_at, acknowledged_by, resolved_at, resolved_by, rule_zone, waited_s
)
SELECT gen_random_uuid(),
       CASE WHEN kind < 0.002 THEN 'fall' WHEN kind < 0.45 THEN 'no_helmet' WHEN kind < 0.75 THEN 'no_work_clothes'
            WHEN kind < 0.9 THEN 'no_belt' ELSE 'no_gloves' END,
       CASE WHEN origin < 0.02 THEN 'trial' ELSE 'live' END,
       1, camera, 'Camera ' || camera, CASE WHEN kind >= 0.7 THEN 'Zone ' || camera ELSE '' END,
       at - interval '2 s', at, at, at + interval '30 s',
       local::date, extract(hour FROM local), pg_temp.shift_at(extract(hour FROM local)),
       CASE WHEN is_kept THEN 'snapshots/yard.jpg' ELSE '' END, 90000, NOT is_kept,
       jsonb_build_array(round((0.8 * x * wait)::numeric, 3), 0.2, round((0.8 * x * wait + 0.1)::numeric, 3), round((0.5 + x / 2)::numeric, 3)),
       CASE WHEN kind >= 0.75 THEN jsonb_build_object('zone', 'Zone ' || camera, 'version', 1) ELSE '{"version": 1}' END,
       'seeded', kind >= 0.9,
       CASE WHEN is_open THEN 'new' ELSE 'resolved' END,
       CASE WHEN is_open OR review < 0.3 THEN 'unreviewed' WHEN review < 0.85 THEN 'confirmed'
            WHEN review < 0.97 THEN 'false' ELSE 'exempt' END,
       CASE WHEN NOT is_open AND wait < 0.8 THEN at + interval '1 s' * wait_s END, 'anna',
       CASE WHEN NOT is_open THEN at + interval '1 hour' END, 'anna',
       CASE WHEN kind >= 0.75 THEN 'Zone ' || camera ELSE '' END,
       CASE WHEN is_open OR wait >= 0.8 THEN NULL WHEN wait_s < 120 THEN wait_s ELSE 60 * round(wait_s / 60) END
FROM drawn, LATERAL (
    SELECT at AT TIME ZONE 'Europe/Berlin' AS local, at > now() - interval '30 days' AS is_kept,
           at > now() - interval '1 day' AS is_open, round(3 + 900 * wait ^ 4) AS wait_s
) AS more;

INSERT INTO audit_entry (at, site_id, site_name, username, action, subject, details, url)
SELECT at, 1, 'North', 'anna', CASE WHEN x < 0.2 THEN 'viewed' ELSE 'changed' END, 'Camera ' || camera, '', ''
FROM drawn;

INSERT INTO reports_tally (
    site_id, camera_id, camera_name, origin, day, hour, shift, zone, due_ms, monitored_ms, person_ms,
    helmet_worn_ms, helmet_missing_ms, gloves_worn_ms, gloves_missing_ms, belt_worn_ms, belt_missing_ms,
    work_clothes_worn_ms, work_clothes_missing_ms
)
SELECT 1, camera, 'Camera ' || camera, 'live', local::date, hour, pg_temp.shift_at(hour),
       CASE WHEN inside = 1 THEN 'Zone ' || camera ELSE '' END,
       3600000 * (1 - inside), (3600000 - 90000 * random()) * (1 - inside), 2000000 + 900000 * random(),
       1500000, 150000 * random(), 300000 * inside, 90000 * random() * inside,
       900000 * inside, 50000 * random() * inside, 1400000, 200000 * random()
FROM generate_series(
         date_trunc('hour', (now() - interval '365 days') AT TIME ZONE 'Europe/Berlin'),
         now() AT TIME ZONE 'Europe/Berlin', interval '1 hour'
     ) AS local,
     LATERAL extract(hour FROM local) AS hour,
     generate_series(1, 200) AS camera, generate_series(0, 1) AS inside
WHERE inside = 0 OR hour BETWEEN 6 AND 17;

INSERT INTO cameras_spell (site_id, camera_id, camera_name, state, explanation, started_at, until)
SELECT 1, camera, 'Camera ' || camera, CASE WHEN gap = 1 THEN 'offline' ELSE 'live' END, '',
       at + gap * interval '710 min', at + interval '710 min' + gap * interval '10 min'
FROM generate_series(now() - interval '365 days', now() - interval '12 hours', interval '12 hours') AS at,
     generate_series(1, 200) AS camera, generate_series(0, 1) AS gap;

INSERT INTO notifications_notification (contact_id, event, about, incident_id, subject, detail, at, due_at, attempts, error, sent_at)
SELECT 1, 'gear', id, id, camera_name, '', raised_at, raised_at, 1, '', raised_at
FROM incidents_incident WHERE kind = 'no_helmet' AND raised_at > now() - interval '90 days';

INSERT INTO reports_ledger (site_id, booked_until) VALUES (1, date_trunc('minute', now()));
INSERT INTO sites_day (site_id, date, revision) SELECT DISTINCT 1, day, 1 FROM incidents_incident
