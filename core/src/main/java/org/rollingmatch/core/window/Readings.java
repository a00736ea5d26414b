package org.rollingmatch.core.window;

/** The measures that read a column in one or two rows, which they find by where those lie. */
record Readings(Timeline rows, MasterColumn column, boolean keepsLast) {
  long closest(Window window) {
    return reading(window, window.closer(closestBack(window), closestAhead(window)), true);
  }

  /**
   * Under KEEP LAST, duplicates stand in the reverse of the order that this and {@link #latest} go
   * by.
   */
  long earliest(Window window) {
    return readingAt(window, window.firstFrom(0, column), !keepsLast);
  }

  long latest(Window window) {
    return readingAt(window, window.lastBefore(rows.size(), column), keepsLast);
  }

  long interpolate(Window window) {
    int ahead = closestAhead(window);
    if (ahead != Window.NONE && window.left().zone(ahead) == LeftValue.EQUAL) {
      return Measurer.ofReal(real(window, ahead));
    }
    int back = closestBack(window);
    if (back == Window.NONE || ahead == Window.NONE) {
      return Measurer.NULL;
    }
    double behind = window.left().distance(back);
    double before = window.left().distance(ahead);
    if (Double.isInfinite(behind) || Double.isInfinite(before)) {
      return Measurer.NULL;
    }
    double share =
        Double.isFinite(behind + before)
            ? behind / (behind + before)
            : behind / 2 / (behind / 2 + before / 2);
    double from = real(window, back);
    double to = real(window, ahead);
    if (!Double.isFinite(from) || !Double.isFinite(to)) {
      return Measurer.ofReal(from + to);
    }
    return Measurer.ofReal(
        Double.isFinite(to - from) ? from + (to - from) * share : from * (1 - share) + to * share);
  }

  private int closestBack(Window window) {
    int last = window.lastBefore(window.backEnd(), column);
    return last == Window.NONE ? last : window.firstFrom(rows.firstDuplicate(last), column);
  }

  private int closestAhead(Window window) {
    return window.firstFrom(window.backEnd(), column);
  }

  private double real(Window window, int place) {
    return column.real((int) reading(window, place, true));
  }

  /** Reads the first or the last of the values at the roll value of a place. */
  private long readingAt(Window window, int place, boolean first) {
    if (place == Window.NONE) {
      return Measurer.NULL;
    }
    return reading(
        window,
        first
            ? window.firstFrom(rows.firstDuplicate(place), column)
            : window.lastBefore(rows.afterDuplicates(place), column),
        first);
  }

  /**
   * Reads a place that is the first or the last among its duplicates, and notes if there is
   * another.
   */
  private long reading(Window window, int place, boolean first) {
    if (place == Window.NONE) {
      return Measurer.NULL;
    } else if (window.contest().isWatched()) {
      window
          .contest()
          .note(
              place,
              first ? window.firstFrom(place + 1, column) : window.lastBefore(place, column));
    }
    return place;
  }
}
