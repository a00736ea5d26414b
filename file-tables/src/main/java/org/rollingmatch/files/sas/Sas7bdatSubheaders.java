package org.rollingmatch.files.sas;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileText;

/**
 * Gathers the subheaders of a SAS data set, which describe its rows and variables. Give it every
 * page's plain entries in order, and then ask.
 *
 * <p>A subheader starts with a signature of one word. Names, formats and labels are references into
 * the text subheaders, and those may lie on an amendment page, after the rows.
 */
final class Sas7bdatSubheaders {
  private static final int ROW_SIZE = 0xF7F7F7F7;
  private static final int VARIABLE_COUNT = 0xF6F6F6F6;
  private static final int SUBHEADER_COUNTS = 0xFFFFFC00;
  private static final int FORMAT_AND_LABEL = 0xFFFFFBFE;
  private static final int PLACES = 0xFFFFFFFC;
  private static final int TEXT = 0xFFFFFFFD;
  private static final int NAMES = 0xFFFFFFFF;

  /** The signatures from this up to {@link #NAMES} are all SAS's, though some are not needed. */
  private static final int LOWEST_LIST = 0xFFFFFFF8;

  private static final int MAX_ROW_BYTES = 1 << 26;
  private static final int NAME_BYTES = 32;
  private static final int LABEL_BYTES = 256;

  /** Some bytes of a text subheader, counted from the end of its signature. */
  private record Reference(int text, int offset, int length) {
    static final Reference EMPTY = new Reference(0, 0, 0);

    static Reference at(ByteBuffer bytes, int at) {
      return new Reference(bytes.getChar(at), bytes.getChar(at + 2), bytes.getChar(at + 4));
    }
  }

  private record Format(Reference name, int width, int decimals) {}

  /** Where a variable lies in a row. Its type is 1 for numbers, and 2 for text. */
  private record Place(long offset, int length, int type) {}

  private final DataFile file;
  private final Sas7bdatHeader header;
  private final int word;
  private final List<byte[]> texts = new ArrayList<>();
  private final List<Reference> names = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final List<Format> formats = new ArrayList<>();
  private final List<Reference> labels = new ArrayList<>();
  private Reference tableLabel = Reference.EMPTY;
  private Reference compression = Reference.EMPTY;
  private long rowLength = -1;
  private long liveRows;
  private long variables = -1;

  Sas7bdatSubheaders(DataFile file, Sas7bdatHeader header) {
    this.file = file;
    this.header = header;
    word = header.word();
  }

  /** Takes a plain entry if it is a subheader, and returns false if it is a row. */
  boolean take(Sas7bdatPage page, int pointer) {
    ByteBuffer entry = page.slice(pointer);
    int signature = signature(entry);
    if (entry.capacity() == rowLength && page.mayBeRow(pointer) && !isExpected(entry, page)) {
      return false;
    }
    switch (signature) {
      case ROW_SIZE -> takeRowSize(entry);
      case VARIABLE_COUNT -> variables = header.wordAt(atLeast(2 * word, entry), word);
      case TEXT -> {
        texts.add(new byte[entry.capacity() - word]);
        entry.get(word, texts.get(texts.size() - 1));
      }
      case NAMES -> {
        for (int at = word + 8; at + 8 <= listEnd(entry); at += 8) {
          names.add(Reference.at(entry, at));
        }
      }
      case PLACES -> {
        for (int at = word + 8; at + word + 8 <= listEnd(entry); at += word + 8) {
          places.add(
              new Place(
                  header.wordAt(entry, at), entry.getInt(at + word), entry.get(at + word + 6)));
        }
      }
      case FORMAT_AND_LABEL -> {
        atLeast(3 * word + 34, entry);
        formats.add(
            new Format(
                Reference.at(entry, 3 * word + 22),
                entry.getShort(3 * word),
                entry.getShort(3 * word + 2)));
        labels.add(Reference.at(entry, 3 * word + 28));
      }
      default -> {
        if (!isKnown(signature)) {
          throw page.damaged("has an entry that is neither a row nor a description");
        }
      }
    }
    return true;
  }

  /**
   * Whether an entry that is as long as a row is a subheader. A row may start with any bytes, so a
   * signature alone proves nothing in a compressed file. But SAS describes all the variables before
   * the first row, and the texts that it adds later go to an amendment page.
   */
  private boolean isExpected(ByteBuffer entry, Sas7bdatPage page) {
    if (compression.length == 0 || !isComplete()) {
      return isKnown(signature(entry));
    }
    return page.isAmendment() && signature(entry) == TEXT && statesItsLength(entry);
  }

  /** The four bytes of the first word that tell subheaders apart. */
  private int signature(ByteBuffer entry) {
    if (entry.capacity() < word) {
      return 0;
    }
    int first = entry.getInt(0);
    return header.order() == ByteOrder.LITTLE_ENDIAN || first == ROW_SIZE || first == VARIABLE_COUNT
        ? first
        : entry.getInt(word - Integer.BYTES);
  }

  private static boolean isKnown(int signature) {
    return signature == ROW_SIZE
        || signature == VARIABLE_COUNT
        || signature == SUBHEADER_COUNTS
        || signature == FORMAT_AND_LABEL
        || (signature >= LOWEST_LIST && signature <= NAMES);
  }

  private boolean statesItsLength(ByteBuffer entry) {
    return entry.capacity() >= word + 2 && entry.getChar(word) == listEnd(entry) - word;
  }

  /** Where the items of a subheader end, before its filler. */
  private int listEnd(ByteBuffer entry) {
    return entry.capacity() - word - 4;
  }

  private boolean isComplete() {
    return variables >= 0
        && names.size() >= variables
        && places.size() >= variables
        && formats.size() >= variables;
  }

  private void takeRowSize(ByteBuffer entry) {
    atLeast(15 * word + 130, entry);
    if (rowLength >= 0) {
      throw unreadable();
    }
    rowLength = header.wordAt(entry, 5 * word);
    long stored = header.wordAt(entry, 6 * word);
    long deleted = header.wordAt(entry, 7 * word);
    if (rowLength < 0 || rowLength > MAX_ROW_BYTES || deleted < 0 || stored < deleted) {
      throw unreadable();
    }
    liveRows = stored - deleted;
    tableLabel = Reference.at(entry, entry.capacity() - 130);
    compression = Reference.at(entry, entry.capacity() - 118);
  }

  private ByteBuffer atLeast(int length, ByteBuffer entry) {
    if (entry.capacity() < length) {
      throw unreadable();
    }
    return entry;
  }

  private MatchException unreadable() {
    return file.damaged("its variables cannot be read");
  }

  int rowLength() {
    if (rowLength < 0) {
      throw unreadable();
    }
    return (int) rowLength;
  }

  /** The rows that the file says it has, without the deleted ones. */
  long liveRows() {
    return liveRows;
  }

  /** Whether the subheaders so far hold the label of the data set, or tell that it has none. */
  boolean hasTableLabel() {
    return rowLength >= 0 && (tableLabel.length == 0 || tableLabel.text < texts.size());
  }

  byte[] tableLabel() {
    if (!hasTableLabel()) {
      throw unreadable();
    }
    return resolve(tableLabel, LABEL_BYTES);
  }

  RowCompression compression() {
    String routine = SasText.keyword(resolve(compression, 0));
    return switch (routine) {
      case "", "SASYZCRL" -> RowCompression.RUN_LENGTH;
      case "SASYZCR2" -> RowCompression.ROSS;
      default ->
          throw BAD_FILE.error(
              "%s is encrypted or compressed by %s, which only SAS reads. Export it again, without"
                  + " ENCRYPT= and with COMPRESS=NO, CHAR or BINARY.",
              file.name(), FileText.quote(routine));
    };
  }

  List<SasField> fields() {
    if (variables == 0) {
      throw BAD_FILE.error("%s has no variables, and a table needs a column.", file.name());
    }
    if (names.size() != variables
        || places.size() != variables
        || (formats.size() != variables && !formats.isEmpty())) {
      throw unreadable();
    }
    List<SasField> fields = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Place place = places.get(i);
      check(place, i + 1);
      fields.add(
          new SasField(
              resolve(names.get(i), NAME_BYTES),
              resolve(formats.isEmpty() ? Reference.EMPTY : labels.get(i), LABEL_BYTES),
              formats.isEmpty() ? SasFormat.NONE : resolve(formats.get(i)),
              place.type == 1,
              (int) place.offset,
              place.length));
    }
    checkApart(fields);
    return fields;
  }

  private void check(Place place, int variable) {
    if (place.type == 1 && place.length == 2) {
      throw BAD_FILE.error(
          "%s has numbers of two bytes, as on z/OS. Export it as XPT.", file.name());
    }
    boolean fitsType =
        place.type == 1
            ? place.length > 2 && place.length <= Long.BYTES
            : place.type == 2 && place.length > 0;
    if (!fitsType || place.offset < 0 || place.offset > rowLength() - place.length) {
      throw file.damaged("variable " + variable + " does not fit its type or its row");
    }
  }

  /** Checks that no two variables overlap, and that they fill the row but for its alignment. */
  private void checkApart(List<SasField> fields) {
    int end = 0;
    for (SasField field :
        fields.stream().sorted(Comparator.comparingInt(SasField::offset)).toList()) {
      if (field.offset() < end) {
        throw file.damaged("its variables overlap");
      }
      end = field.offset() + field.length();
    }
    if (rowLength - end > header.pageBytes()) {
      throw file.damaged("its rows are longer than its variables");
    }
  }

  private SasFormat resolve(Format format) {
    return SasFormat.stored(
        SasText.keyword(resolve(format.name, 0)), format.width, format.decimals);
  }

  /** The bytes that a reference means, padded with zeros if they are fewer than {@code width}. */
  private byte[] resolve(Reference reference, int width) {
    if (reference.length == 0) {
      return new byte[0];
    }
    if (reference.text >= texts.size()
        || reference.offset + reference.length > texts.get(reference.text).length) {
      throw file.damaged("a name, label or format lies outside its texts");
    }
    byte[] bytes = new byte[Math.max(width, reference.length)];
    System.arraycopy(texts.get(reference.text), reference.offset, bytes, 0, reference.length);
    return bytes;
  }
}
