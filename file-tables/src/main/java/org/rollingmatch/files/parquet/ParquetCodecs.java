package org.rollingmatch.files.parquet;

import static org.rollingmatch.core.Fault.BAD_FILE;

import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses Parquet's pages in plain Java. The library's own codecs need Hadoop and native code.
 * One thread uses it.
 */
final class ParquetCodecs {
  /** Neither Snappy nor LZ4 can expand a byte to more than this. */
  private static final long MAX_BLOCK_RATIO = 256;

  /** Zstandard can write 128 KB in four bytes. */
  private static final long MAX_ZSTD_RATIO = 32_768;

  private final String file;

  /** Kept from page to page for the sake of its buffers. */
  private @Nullable ZstdDecompressor zstd;

  ParquetCodecs(String file) {
    this.file = file;
  }

  /** Expands a page to exactly {@code size} bytes, or throws. */
  byte[] inflate(CompressionCodec codec, byte[] page, int size) throws IOException {
    if (size == 0) {
      return new byte[0];
    }
    byte[] bytes =
        switch (codec) {
          case UNCOMPRESSED -> page;
          case SNAPPY -> block(new SnappyDecompressor(), page, buffer(page, size, MAX_BLOCK_RATIO));
          case ZSTD -> {
            zstd = zstd == null ? new ZstdDecompressor() : zstd;
            yield block(zstd, page, buffer(page, size, MAX_ZSTD_RATIO));
          }
          case LZ4_RAW -> block(new Lz4Decompressor(), page, buffer(page, size, MAX_BLOCK_RATIO));
          case LZ4 -> {
            // Hadoop frames its blocks; early versions of Arrow wrote one bare block instead.
            byte[] out = buffer(page, size, MAX_BLOCK_RATIO);
            yield hadoopFrames(page, out) ? out : block(new Lz4Decompressor(), page, out);
          }
          case GZIP -> stream(new GZIPInputStream(new ByteArrayInputStream(page)), size);
          case BROTLI -> stream(new BrotliInputStream(new ByteArrayInputStream(page)), size);
          case LZO ->
              throw BAD_FILE.error(
                  "%s is compressed with %s, which cannot be read. Write it with snappy, zstd or"
                      + " gzip.",
                  file, codec);
        };
    if (bytes.length != size) {
      throw new IOException("a page has " + bytes.length + " bytes instead of " + size);
    }
    return bytes;
  }

  private static byte[] buffer(byte[] page, int size, long maxRatio) throws IOException {
    if (size > page.length * maxRatio) {
      throw new IOException("a page of " + page.length + " bytes cannot expand to " + size);
    }
    return new byte[size];
  }

  private static byte[] stream(InputStream stream, int size) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(size);
      // Reading to the end also checks gzip's checksum.
      if (stream.read() >= 0) {
        throw new IOException("a page has over " + size + " bytes");
      }
      return bytes;
    }
  }

  private static byte[] block(Decompressor codec, byte[] page, byte[] out) {
    int length = codec.decompress(page, 0, page.length, out, 0, out.length);
    return length == out.length ? out : Arrays.copyOf(out, length);
  }

  /**
   * Fills {@code out}, or returns false if the page is not in Hadoop's frames. A frame is its
   * expanded size and then blocks, each after its stored size. Sizes are four bytes, big-endian.
   */
  private static boolean hadoopFrames(byte[] page, byte[] out) {
    ByteBuffer in = ByteBuffer.wrap(page);
    Decompressor codec = new Lz4Decompressor();
    int filled = 0;
    while (in.remaining() >= Integer.BYTES) {
      int frame = in.getInt();
      if (frame < 0 || frame > out.length - filled) {
        return false;
      }
      int end = filled + frame;
      while (filled < end) {
        int stored = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (stored <= 0 || stored > in.remaining()) {
          return false;
        }
        try {
          filled += codec.decompress(page, in.position(), stored, out, filled, end - filled);
        } catch (MalformedInputException e) {
          return false;
        }
        in.position(in.position() + stored);
      }
    }
    return filled == out.length && !in.hasRemaining();
  }
}
