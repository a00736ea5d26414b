package org.rollingmatch.jdbc.server;

import java.util.Optional;

/** A server's type, and the ways in which its values cross the wire without change. */
public interface ColumnType {
  /** An expression as cells that can be measured: a roll value or limit. */
  ColumnFetch measured(String sql);

  /** An expression as cells that sort as on the server; empty if only the server knows how. */
  Optional<ColumnFetch> ordered(String sql);

  /** An expression as <em>carried</em> cells: those that are only read and sent back unchanged. */
  ColumnFetch carried(String sql);

  /** A computed value, which is text or a number, as a carried cell. */
  Object carry(Object value);

  /** SQL that turns a carried value back into one of this type. */
  String restore(String sql);

  /** Whether it is a row whose type has no name, so that no value can be cast back to it. */
  default boolean isAnonymousRow() {
    return false;
  }

  /** Whether a value takes no more room than a row id. */
  boolean isInteger();

  /** Whether a constant tests values of both types alike, and as their own equality does. */
  boolean comparesLike(ColumnType other);
}
