package org.rollingmatch.core.rule;

/** What settles duplicates that KEEP BY leaves tied. */
public enum Ties {
  /** The order of arrival. */
  STORED_ORDER,
  /** Nothing: it is an error if one of them would win. */
  FAIL
}
