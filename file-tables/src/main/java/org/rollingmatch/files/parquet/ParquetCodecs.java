package org.rollingmatch.files.parquet;

import static org.rollingmatch.core.Fault.BAD_FILE;

import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses Parquet's pages in plain Java. The library's own codecs need Hadoop and native code.
 * One thread uses it.
 *
 * <p>It has one array for a page as stored and one for it expanded, so a page lasts only until the
 * next.
 */
final class ParquetCodecs {
  /** Neither Snappy nor LZ4 can expand a byte to more than this. */
  private static final long MAX_BLOCK_RATIO = 256;

  /** Zstandard can write 128 KB in four bytes. */
  private static final long MAX_ZSTD_RATIO = 32_768;

  private final String file;

  /** Kept from page to page for the sake of its buffers. */
  private @Nullable ZstdDecompressor zstd;

  private byte[] stored = new byte[0];
  private byte[] expanded = new byte[0];

  ParquetCodecs(String file) {
    this.file = file;
  }

  /** Reads a page as it is stored. */
  ByteBuffer read(DataInputStream in, int size) throws IOException {
    stored = stored.length < size ? new byte[size] : stored;
    in.readFully(stored, 0, size);
    return ByteBuffer.wrap(stored, 0, size).slice();
  }

  /** Expands a page to exactly {@code size} bytes, or throws. */
  ByteBuffer inflate(CompressionCodec codec, ByteBuffer page, int size) throws IOException {
    if (size == 0) {
      return ByteBuffer.allocate(0);
    }
    ByteBuffer bytes =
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
            ByteBuffer out = buffer(page, size, MAX_BLOCK_RATIO);
            yield hadoopFrames(page.slice(), out.slice())
                ? out
                : block(new Lz4Decompressor(), page, out);
          }
          case GZIP -> stream(new GZIPInputStream(ByteBufferInputStream.wrap(page)), size);
          case BROTLI -> stream(new BrotliInputStream(ByteBufferInputStream.wrap(page)), size);
          case LZO ->
              throw BAD_FILE.error(
                  "%s is compressed with %s, which cannot be read. Write it with snappy, zstd or"
                      + " gzip.",
                  file, codec);
        };
    if (bytes.remaining() != size) {
      throw new IOException("a page has " + bytes.remaining() + " bytes instead of " + size);
    }
    return bytes;
  }

  private ByteBuffer buffer(ByteBuffer page, int size, long maxRatio) throws IOException {
    if (size > page.remaining() * maxRatio) {
      throw new IOException("a page of " + page.remaining() + " bytes cannot expand to " + size);
    }
    expanded = expanded.length < size ? new byte[size] : expanded;
    return ByteBuffer.wrap(expanded, 0, size).slice();
  }

  private static ByteBuffer stream(InputStream stream, int size) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(size);
      // Reading to the end also checks gzip's checksum.
      if (stream.read() >= 0) {
        throw new IOException("a page has over " + size + " bytes");
      }
      return ByteBuffer.wrap(bytes);
    }
  }

  private static ByteBuffer block(Decompressor codec, ByteBuffer page, ByteBuffer out) {
    return out.slice(
        0,
        codec.decompress(
            page.array(),
            page.arrayOffset(),
            page.remaining(),
            out.array(),
            out.arrayOffset(),
            out.remaining()));
  }

  /**
   * Fills {@code out}, or returns false if the page is not in Hadoop's frames. A frame is its
   * expanded size and then blocks, each after its stored size. Sizes are four bytes, big-endian.
   */
  private static boolean hadoopFrames(ByteBuffer in, ByteBuffer out) {
    Decompressor codec = new Lz4Decompressor();
    int filled = 0;
    while (in.remaining() >= Integer.BYTES) {
      int frame = in.getInt();
      if (frame < 0 || frame > out.capacity() - filled) {
        return false;
      }
      int end = filled + frame;
      while (filled < end) {
        int stored = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (stored <= 0 || stored > in.remaining()) {
          return false;
        }
        try {
          filled +=
              block(codec, in.slice(in.position(), stored), out.slice(filled, end - filled))
                  .remaining();
        } catch (MalformedInputException e) {
          return false;
        }
        in.position(in.position() + stored);
      }
    }
    return filled == out.capacity() && !in.hasRemaining();
  }
}
