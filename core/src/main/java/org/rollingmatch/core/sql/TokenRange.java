package org.rollingmatch.core.sql;

import java.util.stream.IntStream;

/** The tokens from one index up to another, which is excluded. */
public record TokenRange(int from, int to) {
  public static TokenRange at(int token) {
    return new TokenRange(token, token + 1);
  }

  public int size() {
    return to - from;
  }

  public boolean contains(int token) {
    return token >= from && token < to;
  }

  public IntStream tokens() {
    return IntStream.range(from, to);
  }
}
