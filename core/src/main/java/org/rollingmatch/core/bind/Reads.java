package org.rollingmatch.core.bind;

/** The sides of a match whose columns an expression reads. */
public enum Reads {
  NEITHER,
  LEFT,
  MASTER,
  BOTH;

  public static Reads of(boolean left, boolean master) {
    if (left) {
      return master ? BOTH : LEFT;
    }
    return master ? MASTER : NEITHER;
  }

  /** What two expressions read together. */
  public Reads and(Reads other) {
    return of(left() || other.left(), master() || other.master());
  }

  private boolean left() {
    return this == LEFT || this == BOTH;
  }

  private boolean master() {
    return this == MASTER || this == BOTH;
  }
}
