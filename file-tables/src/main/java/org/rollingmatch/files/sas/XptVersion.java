package org.rollingmatch.files.sas;

import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.TableReader;

/** The two versions of SAS transport, and what each can hold. */
public enum XptVersion {
  FIVE,
  EIGHT;

  int nameBytes() {
    return this == FIVE ? 8 : 32;
  }

  int labelBytes() {
    return this == FIVE ? 40 : 256;
  }

  int textBytes() {
    return this == FIVE ? 200 : Short.MAX_VALUE;
  }

  int variables() {
    return this == FIVE ? 9_999 : TableReader.MAX_COLUMNS;
  }

  /**
   * Throws if something has more bytes than a limit allows. It offers version 8 if that would do.
   */
  void check(
      int bytes,
      ToIntFunction<XptVersion> limit,
      String what,
      String wayOut,
      Function<String, MatchException> unfit) {
    if (bytes > limit.applyAsInt(this)) {
      throw unfit.apply(
          String.format(
              Locale.ROOT,
              "%s has %d bytes, and version %d of XPT holds %d. %s%s",
              what,
              bytes,
              this == FIVE ? 5 : 8,
              limit.applyAsInt(this),
              wayOut,
              bytes <= limit.applyAsInt(EIGHT) ? ", or EXPORT with VERSION 8" : ""));
    }
  }
}
