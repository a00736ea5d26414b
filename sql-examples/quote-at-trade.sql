-- Which quote stood just before each trade? The tables are the files data/trades.csv and
-- data/quotes.csv.
-- Run: ./rolling-match --files sql-examples/data sql-examples/quote-at-trade.sql

-- STRICTLY leaves out a quote with the trade's own time, which may be its effect. Of quotes that
-- share a time, the last in the file stood. One that is over five seconds old is stale.
SELECT t.id, t.symbol, t.price, q.bid, q.ask,
       CASE SIGN(2 * t.price - q.bid - q.ask) WHEN 1 THEN 'buy' WHEN -1 THEN 'sell' END AS side,
       q.match_status
FROM trades t
ROLLING MATCH quotes q USING (symbol)
  ROLL time STRICTLY BACK
  WITHIN INTERVAL '5' SECOND
  KEEP LAST
  WITH AUDIT
ORDER BY t.id;
