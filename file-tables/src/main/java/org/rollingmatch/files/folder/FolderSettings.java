package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A folder, and the settings that say how to read its files. */
public final class FolderSettings {
  /**
   * A semicolon before {@code name=} or at the end. Any other is part of the folder's name or of a
   * value.
   */
  private static final Pattern SEPARATOR = Pattern.compile(";(?=[^;=/\\\\]+=|$)");

  private final Path folder;

  /** The text of each setting, by its key: {@code setting} or {@code table.setting}. */
  private final Map<String, String> values;

  private FolderSettings(Path folder, Map<String, String> values) {
    this.folder = folder;
    this.values = values;
  }

  /**
   * Checks that the folder exists and that every setting is valid.
   *
   * @param location the folder, then any settings: {@code data;encoding=windows-1252}
   * @param properties more settings, which those of the location override; unknown keys are ignored
   */
  public static FolderSettings parse(String location, Properties properties) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String key : properties.stringPropertyNames()) {
      if (isKnown(key)) {
        values.put(key, properties.getProperty(key));
      }
    }
    String[] parts = SEPARATOR.split(location, -1);
    for (String part : Arrays.asList(parts).subList(1, parts.length)) {
      if (!part.isEmpty()) {
        String key = part.substring(0, part.indexOf('=')).strip();
        if (!isKnown(key)) {
          throw INVALID_OPTION.error(
              "'%s' is not a setting of files. They are: %s.",
              key, String.join(", ", FileSettings.NAMES));
        }
        values.put(key, part.substring(part.indexOf('=') + 1));
      }
    }
    values.values().removeIf(String::isEmpty);
    FolderSettings settings = new FolderSettings(folder(parts[0]), values);
    // A wrong value is reported now, not when a file is first read.
    for (String key : values.keySet()) {
      String table = key.substring(0, Math.max(0, key.lastIndexOf('.')));
      settings.forTable(table);
    }
    return settings;
  }

  private static boolean isKnown(String key) {
    String name = key.substring(key.lastIndexOf('.') + 1);
    return FileSettings.NAMES.stream().anyMatch(name::equalsIgnoreCase);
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

  /** The settings of one table: its own, then the folder's. */
  public FileSettings forTable(String table) {
    return new FileSettings(
        table,
        name -> Optional.ofNullable(values.get(table + "." + name)),
        name -> Optional.ofNullable(values.get(name)));
  }
}
