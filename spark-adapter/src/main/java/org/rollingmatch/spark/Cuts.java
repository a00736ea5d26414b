package org.rollingmatch.spark;

import org.apache.spark.sql.catalyst.util.ArrayData;

/** Not part of the API. It is public because the code that Spark generates calls it. */
public final class Cuts {
  private Cuts() {}

  /** How many of the ascending cuts lie at or below a place. */
  public static int rangeOf(ArrayData cuts, double place) {
    int low = 0;
    int high = cuts.numElements();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cuts.getDouble(middle) <= place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
