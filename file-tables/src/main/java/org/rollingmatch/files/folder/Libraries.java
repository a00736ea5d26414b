package org.rollingmatch.files.folder;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.Fault;

/**
 * Reads the folders of a connection from its location and properties. A <em>library</em> is a
 * further folder, which is a schema of its own:
 *
 * <pre>
 * data;encoding=windows-1252;lib.sdtm=/study/sdtm;lib.sdtm.dm.types=siteid VARCHAR
 * </pre>
 */
public final class Libraries {
  /** The schema of the folder that the location starts with. */
  public static final String MAIN = "FILES";

  private static final Set<String> TAKEN =
      Set.of(MAIN, "PUBLIC", "INFORMATION_SCHEMA", "PG_CATALOG");
  private static final Pattern LIBRARY = Pattern.compile("(?is)\\s*lib\\.([^.=]*?)\\s*=(.*)");
  private static final Pattern ITS_SETTING =
      Pattern.compile("(?is)\\s*lib\\.([^.=]+)\\.([^=]+=.*)");

  private Libraries() {}

  /**
   * The folders by the names of their schemas. If there is a library, there need be no main folder.
   */
  public static Map<String, FolderSettings> parse(String location, Properties properties) {
    Map<String, List<String>> libraries = new TreeMap<>();
    List<String> main = new ArrayList<>(FolderSettings.split(location));
    List<String> settings = main.subList(1, main.size());
    settings.removeIf(setting -> declare(setting, libraries));
    Map<String, List<String>> ofProperties = new TreeMap<>();
    List<String> pairs = new ArrayList<>();
    properties
        .stringPropertyNames()
        .forEach(key -> pairs.add(key + "=" + properties.getProperty(key)));
    pairs.removeIf(pair -> declare(pair, ofProperties));
    ofProperties.forEach(libraries::putIfAbsent);

    Properties mainProperties = new Properties();
    Map<String, Properties> theirProperties = new HashMap<>();
    libraries.keySet().forEach(name -> theirProperties.put(name, new Properties()));
    for (String pair : pairs) {
      Optional<Matcher> own = settingOfLibrary(pair, libraries);
      String[] setting = own.map(found -> found.group(2)).orElse(pair).split("=", 2);
      own.map(found -> theirProperties.get(nameIn(found)))
          .orElse(mainProperties)
          .setProperty(setting[0], setting[1]);
    }
    settings.removeIf(
        setting ->
            settingOfLibrary(setting, libraries)
                .map(found -> requireNonNull(libraries.get(nameIn(found))).add(found.group(2)))
                .isPresent());

    Map<String, FolderSettings> folders = new LinkedHashMap<>();
    if (libraries.isEmpty() || !String.join("", main).isBlank()) {
      folders.put(MAIN, FolderSettings.parse(main, mainProperties));
    }
    libraries.forEach(
        (name, parts) ->
            folders.put(
                name, FolderSettings.parse(parts, requireNonNull(theirProperties.get(name)))));
    return folders;
  }

  /**
   * Adds the library that a setting declares, if it does. {@code lib.types} is for a table called
   * lib.
   */
  private static boolean declare(String setting, Map<String, List<String>> libraries) {
    Matcher found = LIBRARY.matcher(setting);
    if (!found.matches() || Setting.named(found.group(1)).isPresent()) {
      return false;
    }
    String name = nameIn(found);
    if (!name.matches("[A-Z_]\\w*") || TAKEN.contains(name)) {
      throw Fault.INVALID_OPTION.error(
          "'%s' cannot name a library. Use letters, digits and _, and neither FILES nor PUBLIC.",
          found.group(1));
    } else if (libraries.put(name, new ArrayList<>(FolderSettings.split(found.group(2)))) != null) {
      throw Fault.INVALID_OPTION.error("The library %s is given twice. Rename one.", name);
    }
    return true;
  }

  private static Optional<Matcher> settingOfLibrary(
      String setting, Map<String, List<String>> libraries) {
    return Optional.of(ITS_SETTING.matcher(setting))
        .filter(found -> found.matches() && libraries.containsKey(nameIn(found)));
  }

  private static String nameIn(Matcher found) {
    return found.group(1).toUpperCase(Locale.ROOT);
  }
}
