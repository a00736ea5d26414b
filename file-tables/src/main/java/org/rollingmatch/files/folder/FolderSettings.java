package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.files.column.Accents;

/** A folder, and the settings that say how to read its files. */
public final class FolderSettings {
  /** The names of all settings, as a choice in a regular expression. */
  private static final String ANY_NAME =
      Stream.of(Setting.values()).map(Setting::toString).collect(Collectors.joining("|"));

  /**
   * A semicolon before {@code name=} or at the end. Any other is part of the folder's name or of a
   * value. A name may hold a slash only if it ends in a setting, as when it names a column.
   */
  private static final Pattern SEPARATOR =
      Pattern.compile("(?i);(?=[^;=/\\\\]+=|[^;=]+\\.(?:" + ANY_NAME + ")=|$)");

  private final Path folder;

  /** In the order given. Until {@link #resolve}, a table's name may still end in a column's. */
  private final List<GivenSetting> given;

  private FolderSettings(Path folder, List<GivenSetting> given) {
    this.folder = folder;
    this.given = given;
  }

  /** A location cut into its folder and each of its settings. */
  static List<String> split(String location) {
    return Stream.of(SEPARATOR.split(location, -1)).toList();
  }

  /**
   * Checks that the folder exists and that every setting has a valid value.
   *
   * @param parts the folder, then any settings, such as {@code encoding=windows-1252}
   * @param properties more settings, which the others override; unknown keys are ignored
   */
  static FolderSettings parse(List<String> parts, Properties properties) {
    List<GivenSetting> given = new ArrayList<>();
    for (String key : properties.stringPropertyNames()) {
      setting(key, properties.getProperty(key)).ifPresent(given::add);
    }

    List<GivenSetting> inLocation =
        parts.stream()
            .skip(1)
            .filter(part -> !part.isEmpty())
            .map(FolderSettings::setting)
            .toList();
    given.removeIf(
        each -> inLocation.stream().map(GivenSetting::key).anyMatch(each.key()::equalsIgnoreCase));
    given.addAll(inLocation);
    given.removeIf(each -> each.value().isEmpty());
    // A wrong value is reported now, not when a file is first read.
    given.forEach(each -> new FileSettings(each.table(), List.of(each)));
    return new FolderSettings(folder(parts.get(0)), given);
  }

  private static GivenSetting setting(String text) {
    String key = text.substring(0, text.indexOf('=')).strip();
    return setting(key, text.substring(text.indexOf('=') + 1))
        .orElseThrow(
            () ->
                INVALID_OPTION.error(
                    "'%s' is not a setting of files. They are: %s.",
                    key, ANY_NAME.replace("|", ", ")));
  }

  private static Optional<GivenSetting> setting(String key, String value) {
    int dot = key.lastIndexOf('.');
    String table = Accents.compose(key.substring(0, Math.max(0, dot)));
    return Setting.named(key.substring(dot + 1))
        .map(setting -> new GivenSetting(table, "", setting, value));
  }

  /** Tells the names of tables from those of columns, and throws if a setting names no table. */
  public FolderSettings resolve(Predicate<String> isTable) {
    return new FolderSettings(folder, given.stream().map(each -> resolve(each, isTable)).toList());
  }

  /** Both kinds of name may hold a dot. The longest that is a table's is taken for it. */
  private GivenSetting resolve(GivenSetting each, Predicate<String> isTable) {
    String names = each.table();
    if (names.isEmpty() || isTable.test(names)) {
      return each;
    }
    for (int dot = names.lastIndexOf('.'); dot > 0; dot = names.lastIndexOf('.', dot - 1)) {
      if (isTable.test(names.substring(0, dot))) {
        if (!each.setting().canNameColumn()) {
          throw INVALID_OPTION.error(
              "The setting %s names no table, and only decimal and dateFormat can name a column.",
              each.key());
        }
        return new GivenSetting(
            names.substring(0, dot), names.substring(dot + 1), each.setting(), each.value());
      }
    }
    throw INVALID_OPTION.error(
        "The setting %s names a table that is not in %s. Mend it or remove it.",
        each.key(), folder);
  }

  private static Path folder(String name) {
    boolean home = name.equals("~") || name.startsWith("~/") || name.startsWith("~\\");
    try {
      Path folder =
          Path.of(home ? System.getProperty("user.home") + name.substring(1) : name)
              .toAbsolutePath();
      if (name.isBlank() || !Files.isDirectory(folder)) {
        throw INVALID_OPTION.error(
            "'%s' is not a folder. Name the folder that holds the files; this one is '.'.",
            name.isBlank() ? "" : folder);
      }
      return folder;
    } catch (InvalidPathException e) {
      throw INVALID_OPTION.error("'%s' is not a folder's name: %s.", name, e.getReason());
    }
  }

  public Path folder() {
    return folder;
  }

  /**
   * The settings of one table.
   *
   * @param listed the name that the table is listed under
   * @param names all that settings may call it, a later one overriding an earlier
   */
  public FileSettings forTable(String listed, List<String> names) {
    return new FileSettings(
        listed,
        Stream.concat(Stream.of(""), names.stream())
            .flatMap(name -> given.stream().filter(each -> each.table().equalsIgnoreCase(name)))
            .toList());
  }
}
