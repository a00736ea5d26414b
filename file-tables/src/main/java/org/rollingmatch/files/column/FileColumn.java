package org.rollingmatch.files.column;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.h2.value.TypeInfo;
import org.h2.value.Value;

/**
 * A column as its file describes it. The last three parts may be empty.
 *
 * @param label what the file says that the column holds
 * @param warning what the user should know of its type
 * @param problem why it cannot be read; that fails only the statements that read it
 */
public record FileColumn(
    String name, ColumnKind kind, TypeInfo type, String label, String warning, String problem) {
  public FileColumn(String name, ColumnKind kind) {
    this(name, kind, kind.type(), "", "", "");
  }

  /** A NUMERIC column. */
  public FileColumn(String name, int precision, int scale) {
    this(
        name,
        ColumnKind.NUMERIC,
        TypeInfo.getTypeInfo(Value.NUMERIC, precision, scale, null),
        "",
        "",
        "");
  }

  public FileColumn withLabel(String text) {
    return new FileColumn(name, kind, type, text, warning, problem);
  }

  @FormatMethod
  public FileColumn withWarning(String format, Object... arguments) {
    return new FileColumn(
        name, kind, type, label, String.format(Locale.ROOT, format, arguments), problem);
  }

  @FormatMethod
  public FileColumn withProblem(String format, Object... arguments) {
    return new FileColumn(
        name, kind, type, label, warning, String.format(Locale.ROOT, format, arguments));
  }

  /** At most one of the three texts is ever set. */
  public String remarks() {
    return label + warning + problem;
  }
}
