package org.rollingmatch.files.sas;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.sas.Sas7bdatHeader.Alignment;

/**
 * Holds one page of a SAS data set at a time, and checks that each position lies within it.
 *
 * <pre>
 * | head | pointers | packed rows | free | a deleted bit for each packed row | entries |
 * </pre>
 *
 * <p>A page may have pointers, packed rows or both. Each pointer leads to an <em>entry</em>: either
 * a subheader, which describes the table, or one row of a compressed file. Only files that are not
 * compressed have packed rows.
 */
final class Sas7bdatPage implements Closeable {
  /** What a pointer says of its entry. */
  enum Entry {
    /** Free space, or a row that was deleted. */
    UNUSED,
    /** A subheader, or a row that compression would not have shortened. */
    PLAIN,
    COMPRESSED,
    /** The place of a row that an update made too long for its page. It points to a moved row. */
    FORWARD,
    MOVED_PLAIN,
    MOVED_COMPRESSED
  }

  // The bits of a page's type. Without any, or with only 0x4000, a page has pointers alone.
  private static final int HAS_DELETED = 0x80;
  private static final int DATA = 0x100;
  private static final int MIX = 0x200;
  private static final int AMENDMENT = 0x400;

  /** A compressed file's list of the rows on each page, which reading in order does not need. */
  private static final int INDEX = 0x8000;

  private static final int FOUR_BLANKS = 0x20202020;

  private final DataFile file;
  private final Sas7bdatHeader header;
  private final SeekableByteChannel channel;
  private final ByteBuffer bytes;
  private final int headBytes;
  private long number = -1;
  private int type;
  private int pointers;
  private int packedRows;

  Sas7bdatPage(DataFile file, Sas7bdatHeader header) throws IOException {
    this.file = file;
    this.header = header;
    bytes = ByteBuffer.allocate(header.pageBytes()).order(header.order());
    headBytes = 4 * header.word() + 8;
    channel = Files.newByteChannel(file.path());
  }

  /** Reads a page, counted from 0. */
  void read(long page) throws IOException {
    if (page != number) {
      fill(page, 0, bytes.capacity());
      parseHead(page);
      number = page;
    }
  }

  /** Reads a page, but may leave out the bytes of its packed rows. */
  void skim(long page) throws IOException {
    fill(page, 0, headBytes);
    parseHead(page);
    if (pointers > 0 || (type & HAS_DELETED) != 0) {
      fill(page, headBytes, bytes.capacity());
    }
    number = page;
  }

  private void fill(long page, int from, int to) throws IOException {
    channel.position(header.headerBytes() + page * header.pageBytes() + from);
    bytes.limit(to).position(from);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    bytes.clear();
  }

  private void parseHead(long page) {
    type = bytes.getChar(headBytes - 8);
    int blocks = bytes.getChar(headBytes - 6);
    pointers = (type & (INDEX | DATA)) != 0 ? 0 : bytes.getChar(headBytes - 4);
    packedRows = (type & INDEX) == 0 && (type & (DATA | MIX)) != 0 ? blocks - pointers : 0;
    if (packedRows < 0 || pointerAt(pointers) > bytes.capacity()) {
      throw file.damaged("page " + (page + 1) + " has more parts than fit it");
    }
  }

  /** Whether SAS added the page to hold names, labels or formats that were changed later. */
  boolean isAmendment() {
    return (type & AMENDMENT) != 0;
  }

  byte[] array() {
    return bytes.array();
  }

  int pointers() {
    return pointers;
  }

  private int pointerAt(int pointer) {
    return headBytes + pointer * 3 * header.word();
  }

  Entry entry(int pointer) {
    int at = pointerAt(pointer);
    if (header.wordAt(bytes, at + header.word()) == 0) {
      return Entry.UNUSED;
    }
    return switch (bytes.get(at + 2 * header.word())) {
      case 0 -> Entry.PLAIN;
      case 1, 5, 9, 13 -> Entry.UNUSED;
      case 2 -> Entry.MOVED_PLAIN;
      case 3 -> Entry.FORWARD;
      case 4 -> Entry.COMPRESSED;
      case 6 -> Entry.MOVED_COMPRESSED;
      default -> throw damaged("has an entry of an unknown kind");
    };
  }

  /** Whether an entry has the mark that every row has. Subheaders may have it too. */
  boolean mayBeRow(int pointer) {
    return bytes.get(pointerAt(pointer) + 2 * header.word() + 1) != 0;
  }

  /** The position of an entry, which then lies wholly in the page. */
  int offset(int pointer) {
    long offset = header.wordAt(bytes, pointerAt(pointer));
    if (offset < pointerAt(pointers) || offset > bytes.capacity() - length(pointer)) {
      throw damaged("has an entry outside it");
    }
    return (int) offset;
  }

  int length(int pointer) {
    long length = header.wordAt(bytes, pointerAt(pointer) + header.word());
    if (length < 0 || length > bytes.capacity()) {
      throw damaged("has an entry outside it");
    }
    return (int) length;
  }

  /** An entry's bytes, until the next page is read. */
  ByteBuffer slice(int pointer) {
    return bytes.slice(offset(pointer), length(pointer)).order(header.order());
  }

  /** One number for this page and a pointer, which {@link #readAt} takes. */
  long address(int pointer) {
    return number << Character.SIZE | pointer;
  }

  /** The address that a forward pointer gives, as a page and a pointer that both count from 1. */
  long target(int pointer) {
    long page = header.wordAt(bytes, pointerAt(pointer));
    long place = header.wordAt(bytes, pointerAt(pointer) + header.word());
    if (page < 1 || page > header.pages() || place < 1 || place > Character.MAX_VALUE) {
      throw damaged("points to a row outside the file");
    }
    return (page - 1) << Character.SIZE | (place - 1);
  }

  /** Reads the page of an address, and returns its pointer. */
  int readAt(long address) throws IOException {
    read(address >>> Character.SIZE);
    int pointer = (char) address;
    if (pointer >= pointers) {
      throw damaged("lacks a row that was moved to it");
    }
    return pointer;
  }

  /** The number of packed rows, the deleted ones included. */
  int packedRows() {
    return packedRows;
  }

  /** The position of the first packed row. All of them then lie in the page. */
  int packedRowsAt(int rowLength) {
    int at = pointerAt(pointers);
    if (packedRows > 0 && at % Long.BYTES != 0 && hasFiller(at, rowLength)) {
      at += Integer.BYTES;
    }
    if (at + (long) packedRows * rowLength > bytes.capacity()) {
      throw damaged("has more rows than fit it");
    }
    return at;
  }

  /**
   * Whether four bytes of filler precede the rows. Stat/Transfer leaves them out of some files, and
   * no field says so. But it leaves free bytes zero, so the bytes at both ends of the rows can
   * tell.
   */
  private boolean hasFiller(int at, int rowLength) {
    if (header.alignment() == Alignment.ALWAYS) {
      return true;
    }
    int entriesAt = bytes.capacity();
    for (int pointer = 0; pointer < pointers; pointer++) {
      entriesAt = entry(pointer) == Entry.UNUSED ? entriesAt : Math.min(entriesAt, offset(pointer));
    }
    long end = at + (long) packedRows * rowLength;
    if (end + Integer.BYTES > entriesAt) {
      return false;
    }
    if (bytes.getInt((int) end) != 0) {
      return true;
    }
    boolean startsBlank = bytes.getInt(at) == 0 || bytes.getInt(at) == FOUR_BLANKS;
    if (startsBlank && header.alignment() == Alignment.UNKNOWN) {
      throw BAD_FILE.error(
          "%s does not tell where its rows start, as happens with Stat/Transfer. Export it as XPT.",
          file.name());
    }
    return startsBlank;
  }

  boolean isDeleted(int packedRow, int rowLength) {
    if ((type & HAS_DELETED) == 0) {
      return false;
    }
    long free = header.wordAt(bytes, 3 * header.word());
    int at = packedRowsAt(rowLength) + packedRows * rowLength + packedRow / Byte.SIZE;
    if (free < 0 || free >= bytes.capacity() - at) {
      throw damaged("marks its deleted rows outside it");
    }
    return (bytes.get(at + (int) free) & (0x80 >> (packedRow % Byte.SIZE))) != 0;
  }

  MatchException damaged(String fault) {
    return file.damaged("page " + (number + 1) + " " + fault);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
