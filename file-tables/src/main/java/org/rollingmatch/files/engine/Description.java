package org.rollingmatch.files.engine;

/**
 * What a file says of a column beside its name and type. Each is empty if there is none.
 *
 * @param format SAS's display format, such as {@code DATE9.}
 */
public record Description(String label, String format) {
  public static final Description NONE = new Description("", "");

  /** A table whose columns have descriptions. */
  public interface Source {
    Description describe(int column);
  }

  /** This one, with what it lacks taken from another. */
  public Description or(Description other) {
    return new Description(
        label.isEmpty() ? other.label : label, format.isEmpty() ? other.format : format);
  }
}
