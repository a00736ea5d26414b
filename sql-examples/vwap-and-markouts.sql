-- How did each of our fills compare with the market around it, and where was the mid afterwards?
-- Run: ./rolling-match sql-examples/vwap-and-markouts.sql

CREATE TABLE fills (id INT, symbol VARCHAR, time TIME, side INT, price NUMERIC(6, 2));
INSERT INTO fills VALUES (1, 'ACME', '09:30:05', 1, 50.04), (2, 'ACME', '09:31:00', -1, 50.10);

CREATE TABLE trades (symbol VARCHAR, time TIME, price NUMERIC(6, 2), size INT);
INSERT INTO trades VALUES
  ('ACME', '09:30:01', 50.00, 300), ('ACME', '09:30:04', 50.04, 100), ('ACME', '09:30:09', 50.10, 100),
  ('ACME', '09:30:40', 50.20, 900);

CREATE TABLE quotes (symbol VARCHAR, time TIME, mid NUMERIC(6, 2));
INSERT INTO quotes VALUES
  ('ACME', '09:30:00', 50.02), ('ACME', '09:30:06', 50.06), ('ACME', '09:30:30', 50.15), ('ACME', '09:31:20', 50.07);

-- The VWAP is a quotient of two measures over the five seconds on each side. A markout is a plain
-- match at a later time; it is positive if the price went our way.
SELECT f.id, w.n, CAST(w.notional / w.volume AS NUMERIC(7, 3)) AS vwap,
       f.side * (soon.mid - f.price) AS markout_1s, f.side * (later.mid - f.price) AS markout_30s
FROM fills f
ROLLING MATCH trades w USING (symbol) ROLL time NEAREST WITHIN INTERVAL '5' SECOND
  MEASURES (COUNT(*) AS n, SUM(price * size) AS notional, SUM(size) AS volume)
ROLLING MATCH quotes soon USING (symbol) ROLL f.time + INTERVAL '1' SECOND TO soon.time
ROLLING MATCH quotes later USING (symbol) ROLL f.time + INTERVAL '30' SECOND TO later.time
ORDER BY f.id;
