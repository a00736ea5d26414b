package org.rollingmatch.files.sas;

import java.io.IOException;

/** The rows of a SAS file of either kind, which all have one length. */
interface SasRows {
  /** Takes rows that lie end to end at the start of a block, which is then used again. */
  interface BlockConsumer {
    /**
     * Takes the next block.
     *
     * @param first the number of its first row in the file, from 0
     */
    void accept(byte[] block, int rows, long first) throws IOException;
  }

  int count();

  int rowLength();

  /** Reads every row, in order. */
  void scan(BlockConsumer consumer) throws IOException;

  /** The number that a field holds, or NaN if it is missing. */
  double number(byte[] block, int from, int length);

  /** The most rows in a block: what fits in 4 MB, up to 16,384, or else one. */
  default int blockRows() {
    return Math.min(count(), Math.max(1, Math.min(1 << 14, (4 << 20) / rowLength())));
  }
}
