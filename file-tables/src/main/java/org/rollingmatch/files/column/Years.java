package org.rollingmatch.files.column;

import java.time.LocalDate;

/** The years 1 to 9999, to which the dates of most formats are held. */
public final class Years {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private Years() {}

  /** Whether they have a day, counted from 1970. */
  public static boolean include(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
