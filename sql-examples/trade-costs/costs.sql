-- What did each trade cost against the mid before it, and where was the mid five seconds later?
-- docs/trade-costs-guide.md has the command that runs this.
--
-- STRICTLY leaves out a quote of the trade's own instant, which may be its effect. With the day as a
-- key, no trade gets the last quote of the day before.
EXPORT (
  WITH mids AS (SELECT day, symbol, time, (bid + ask) * 0.5 AS mid FROM quotes WHERE day >= @since)
  SELECT day, id, symbol, t.time, side, price, size, q.mid,
         side * (price - q.mid) * size AS cost,
         side * (later.mid - price) AS markout_5s,
         CAST(minute.notional / minute.volume AS DOUBLE) AS vwap_1m
  FROM (SELECT * FROM trades WHERE day >= @since) t
  ROLLING MATCH mids q USING (day, symbol) ROLL time STRICTLY BACK WITHIN INTERVAL '10' SECOND KEEP LAST
  ROLLING MATCH mids later USING (day, symbol) ROLL t.time + INTERVAL '5' SECOND TO later.time KEEP LAST
  ROLLING MATCH trades minute USING (day, symbol) ROLL t.time TO minute.time WITHIN INTERVAL '1' MINUTE
    MEASURES (SUM(price * size) AS notional, SUM(size) AS volume)
  ORDER BY id
) TO @out || '/costs.parquet';
