package org.rollingmatch.core.bind;

/** What a term of ON becomes. */
public enum TermRole {
  /** An equality of a left value and a master value. Rows are grouped by these. */
  KEY,
  /** A term that reads no left column. Master rows that fail it can match nothing. */
  MASTER_FILTER,
  /** A term that reads only the left row. A row that fails it stays unmatched. */
  LEFT_CONDITION,
  /** Any other term on both rows. It is tested for each pair that could match. */
  PAIR_TEST;

  /** The role of a term that is no key. */
  static TermRole ofNonKey(Reads reads) {
    return switch (reads) {
      case LEFT -> LEFT_CONDITION;
      case BOTH -> PAIR_TEST;
      case MASTER, NEITHER -> MASTER_FILTER;
    };
  }
}
