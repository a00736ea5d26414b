package org.rollingmatch.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.column.ColumnNames;
import org.rollingmatch.files.folder.DataFile;

/**
 * The folder columns of a subfolder, as the cells of a small table that has a row for each file.
 */
final class FolderColumns implements CellSource {
  /** What Hive and Spark write for NULL. */
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Bytes that are written as %2F is. Any other percent sign, and a plus, stands for itself. */
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private final DataFile named;
  private final List<String> names = new ArrayList<>();
  private final CellBlock cells = new CellBlock();

  FolderColumns(TableSource source, List<DataFile> files) {
    named = new DataFile(files.get(0).path(), "The sorted paths in " + source.wholeName(), "");
    List<Map<String, String>> rows = files.stream().map(FolderColumns::values).toList();
    Set<String> seen = new HashSet<>();
    rows.forEach(
        row ->
            row.keySet().stream()
                .filter(name -> seen.add(ColumnNames.key(name)))
                .forEach(names::add));
    cells.start();
    for (Map<String, String> row : rows) {
      Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      byName.putAll(row);
      names.forEach(name -> cells.addCell(byName.getOrDefault(name, ""), CellBlock.Origin.UNTYPED));
      cells.endRow(cells.rows() + 1L);
    }
  }

  /** The values that the folders between the subfolder and a file give it, outermost first. */
  private static Map<String, String> values(DataFile file) {
    List<String> path = List.of(file.name().split("/", -1));
    List<String> pairs =
        path.stream()
            .limit(path.size() - 1L)
            .skip(1)
            .filter(folder -> folder.indexOf('=') > 0)
            .toList();
    List<String> names =
        ColumnNames.unique(
            pairs.stream().map(pair -> unescape(pair.substring(0, pair.indexOf('=')))).toList());
    Map<String, String> values = new LinkedHashMap<>();
    for (String pair : pairs) {
      String value = pair.substring(pair.indexOf('=') + 1);
      values.put(names.get(values.size()), value.equals(NULL) ? "" : unescape(value));
    }
    return values;
  }

  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(bytes -> Matcher.quoteReplacement(URLDecoder.decode(bytes.group(), UTF_8)));
  }

  List<String> names() {
    return names;
  }

  @Override
  public DataFile file() {
    return named;
  }

  @Override
  public CellBlock firstRows() {
    return cells;
  }

  @Override
  public Blocks open(int width) {
    AtomicBoolean taken = new AtomicBoolean();
    Feed feed =
        new Feed() {
          @Override
          public boolean next() {
            return !taken.getAndSet(true);
          }

          @Override
          public CellBlock cells() {
            return cells;
          }

          @Override
          public int number() {
            return 0;
          }
        };
    return new Blocks() {
      @Override
      public long count() {
        return 1;
      }

      @Override
      public Feed feed() {
        return feed;
      }

      @Override
      public void close() {}
    };
  }
}
