package org.rollingmatch.files.sas;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.sas.SasText.Certainty;
import org.rollingmatch.files.sas.SasText.Evidence;

/** Turns the variables and rows of a SAS file of either kind into columns. */
final class SasTable {
  private final List<SasField> fields;
  private final SasRows rows;
  private final SasText text;
  private final List<SasVariable> variables = new ArrayList<>();
  private final List<FileColumn> columns;

  /** What all the file's text tells about its encoding, once a cut character has raised doubt. */
  private volatile @Nullable Evidence evidence;

  /** Reads no row, unless a variable's format leaves its type open. */
  SasTable(
      DataFile file,
      FileSettings settings,
      SasText text,
      List<SasField> fields,
      SasRows rows,
      Runnable checkCanceled)
      throws IOException {
    this.fields = List.copyOf(fields);
    this.rows = rows;
    this.text = text;
    for (SasField field : fields) {
      variables.add(new SasVariable(file, settings, text, field, variables.size() + 1));
    }
    tellTimesFromTimestamps(checkCanceled);
    columns = variables.stream().map(SasVariable::column).toList();
  }

  private void tellTimesFromTimestamps(Runnable checkCanceled) throws IOException {
    int[] open =
        IntStream.range(0, fields.size()).filter(i -> variables.get(i).mayBeTimestamp()).toArray();
    if (open.length == 0) {
      return;
    }
    rows.scan(
        (block, count, first) -> {
          checkCanceled.run();
          for (int column : open) {
            for (int row = 0; row < count; row++) {
              variables.get(column).inspect(number(block, row, fields.get(column)));
            }
          }
        });
  }

  List<FileColumn> columns() {
    return columns;
  }

  int rows() {
    return rows.count();
  }

  void load(int[] wanted, ColumnLoad load) throws IOException {
    SegmentBuilder out = new SegmentBuilder();
    rows.scan(
        (block, count, first) -> {
          load.checkCanceled();
          for (int column : wanted) {
            SasField field = fields.get(column);
            SasVariable variable = variables.get(column);
            out.clear();
            for (int row = 0; row < count; row++) {
              if (field.numeric()) {
                variable.addNumber(number(block, row, field), first + row, out);
                continue;
              }
              int from = start(row, field);
              int end = from + field.length();
              if (!addWholeText(block, from, end, out)) {
                add(cutText(block, from, end, variable, first + row, load), out);
              }
            }
            load.add(column, first, out);
          }
        });
  }

  private int start(int row, SasField field) {
    return row * rows.rowLength() + field.offset();
  }

  private double number(byte[] block, int row, SasField field) {
    return rows.number(block, start(row, field), field.length());
  }

  /** Adds text without its padding, or returns false if its bytes are not valid. */
  private boolean addWholeText(byte[] block, int from, int end, SegmentBuilder out) {
    int to = SasText.endWithoutPadding(block, from, end);
    if (to == from) {
      out.addNull();
    } else if (text.isAscii(block, from, to)) {
      out.addText(block, from, to);
    } else {
      String value = text.whole(block, from, end);
      if (value == null) {
        return false;
      }
      add(value, out);
    }
    return true;
  }

  private static void add(String value, SegmentBuilder out) {
    if (value.isEmpty()) {
      out.addNull();
    } else {
      out.addText(value);
    }
  }

  /** The text before a cut character. Throws if the bytes may be wrong for another reason. */
  private String cutText(
      byte[] block, int from, int end, SasVariable variable, long row, ColumnLoad load)
      throws IOException {
    String value = text.beforeCut(block, from, end);
    if (value == null) {
      throw BAD_FILE.error("%s", text.notValid(variable.place(row)));
    }
    if (text.certainty() == Certainty.ASSUMED && evidence(load) != Evidence.FOR) {
      throw BAD_FILE.error("%s", text.cutOrNotValid(variable.place(row)));
    }
    return value;
  }

  /** The first call costs a pass over the file. */
  private Evidence evidence(ColumnLoad load) throws IOException {
    Evidence known = evidence;
    if (known != null) {
      return known;
    }
    Set<Evidence> found = EnumSet.of(Evidence.NONE);
    fields.forEach(field -> found.add(text.evidence(field.label(), 0, field.label().length)));
    rows.scan(
        (block, count, first) -> {
          load.checkCanceled();
          for (SasField field : fields) {
            for (int row = 0; row < count && !field.numeric(); row++) {
              int from = start(row, field);
              found.add(text.evidence(block, from, from + field.length()));
            }
          }
        });
    known = Collections.max(found);
    evidence = known;
    return known;
  }
}
