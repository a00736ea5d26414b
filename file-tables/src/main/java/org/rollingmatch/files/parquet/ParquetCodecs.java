package org.rollingmatch.files.parquet;

import static org.rollingmatch.core.Fault.BAD_FILE;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/**
 * Decompresses Parquet's pages in plain Java. The library's own factory needs Hadoop and native
 * code.
 */
final class ParquetCodecs implements CompressionCodecFactory {
  private final String file;

  ParquetCodecs(String file) {
    this.file = file;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        byte[] bytes = inflate(codec, page.toInputStream().readAllBytes(), size);
        if (bytes.length != size) {
          throw new IOException("a page has " + bytes.length + " bytes instead of " + size);
        }
        return BytesInput.from(bytes);
      }

      @Override
      public void decompress(ByteBuffer page, int pageSize, ByteBuffer out, int size)
          throws IOException {
        byte[] bytes = new byte[pageSize];
        page.get(bytes);
        out.put(inflate(codec, bytes, size));
      }

      @Override
      public void release() {}
    };
  }

  private byte[] inflate(CompressionCodecName codec, byte[] page, int size) throws IOException {
    return switch (codec) {
      case UNCOMPRESSED -> page;
      case SNAPPY -> inflate(new SnappyDecompressor(), page, size);
      case ZSTD -> inflate(new ZstdDecompressor(), page, size);
      case LZ4_RAW -> inflate(new Lz4Decompressor(), page, size);
      case GZIP -> inflate(new GZIPInputStream(new ByteArrayInputStream(page)), size);
      case BROTLI -> inflate(new BrotliInputStream(new ByteArrayInputStream(page)), size);
      default ->
          throw BAD_FILE.error(
              "%s is compressed with %s, which cannot be read. Write it with snappy, zstd or gzip.",
              file, codec);
    };
  }

  private static byte[] inflate(InputStream stream, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(size);
    }
  }

  private static byte[] inflate(Decompressor codec, byte[] page, int size) {
    byte[] bytes = new byte[size];
    int length = size == 0 ? 0 : codec.decompress(page, 0, page.length, bytes, 0, size);
    return length == size ? bytes : Arrays.copyOf(bytes, length);
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new IllegalStateException("files are only read");
  }

  @Override
  public void release() {}
}
