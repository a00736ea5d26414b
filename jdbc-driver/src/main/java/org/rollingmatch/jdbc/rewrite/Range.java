package org.rollingmatch.jdbc.rewrite;

import java.util.stream.IntStream;

/** The tokens from one index up to another, which is excluded. */
record Range(int from, int to) {
  static Range at(int token) {
    return new Range(token, token + 1);
  }

  int size() {
    return to - from;
  }

  boolean contains(int token) {
    return token >= from && token < to;
  }

  IntStream tokens() {
    return IntStream.range(from, to);
  }
}
