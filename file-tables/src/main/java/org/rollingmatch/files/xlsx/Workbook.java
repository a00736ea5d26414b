package org.rollingmatch.files.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rollingmatch.files.folder.DataFile;

/** Answers the questions about a workbook as a whole. */
public final class Workbook {
  private Workbook() {}

  /**
   * The names, in order, of the sheets that have a cell that is not blank, hidden sheets included.
   * Each sheet is read only as far as its first such cell.
   */
  public static List<String> sheetsWithCells(DataFile file) throws IOException {
    try (Archive archive = new Archive(file, () -> {})) {
      Contents contents = Contents.read(archive);
      List<String> names = new ArrayList<>();
      for (String sheet : contents.sheets().keySet()) {
        if (new SheetCells(contents, sheet, List.of()).hasAny()) {
          names.add(sheet);
        }
      }
      return List.copyOf(names);
    }
  }

  /**
   * Expands the whole workbook, and throws if it is damaged or beyond a limit: over 64 MB and over
   * 250 times its size, over 8 GB, or with shared text of over an eighth of the heap.
   */
  public static void checkSize(DataFile file, Runnable checkCanceled) throws IOException {
    try (Archive archive = new Archive(file, checkCanceled)) {
      archive.checkAllParts();
      Contents.read(archive).sharedText().checkSize();
    }
  }
}
