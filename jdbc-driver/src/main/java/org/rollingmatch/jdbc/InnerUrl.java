package org.rollingmatch.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The inner driver's URL and properties. Drivers quote a URL in their errors and logs, so its
 * passwords are moved to the properties.
 */
record InnerUrl(String url, Properties properties) {
  private static final Pattern H2_PASSWORD =
      Pattern.compile("(?is);(PASSWORD)=((?:[^;\\\\]|\\\\.)*+)");
  private static final Pattern POSTGRESQL_PASSWORD =
      Pattern.compile("(?i)(?<=[?&])((?:ssl)?password)=([^&]*+)&?");
  private static final Pattern BEFORE_HOST =
      Pattern.compile("jdbc:(?:postgresql:|h2:\\w+:)//[^?;]*:[^?;]*@");
  private static final Pattern ANY_PASSWORD =
      Pattern.compile(
          "(?i)(?:password|pwd)(?:=|['\"]?\\s*:\\s*['\"])([^;&'\"]+)|//[^/:@]*:([^@]++(?:@[^@/?;]*+(?=@))*+)@");

  /** Takes one of our URLs. */
  static InnerUrl of(String ours, @Nullable Properties info) throws SQLException {
    String url = "jdbc:" + ours.substring(Driver.PREFIX.length());
    Properties properties = new Properties();
    if (info != null) {
      info.stringPropertyNames().forEach(name -> properties.put(name, info.getProperty(name)));
      properties.putAll(info);
    }
    boolean h2 = url.startsWith("jdbc:h2:");
    if (BEFORE_HOST.matcher(url).lookingAt()) {
      throw new SQLException(
          "The URL has user:password@ before its host, which this database does not take. Give"
              + " them as the connection's user and password.",
          "08001");
    } else if (!h2 && !url.startsWith("jdbc:postgresql:")) {
      return new InnerUrl(url, properties);
    }
    Matcher password = (h2 ? H2_PASSWORD : POSTGRESQL_PASSWORD).matcher(url);
    while (password.find()) {
      String name = password.group(1).toLowerCase(Locale.ROOT);
      properties.keySet().removeIf(key -> name.equalsIgnoreCase(key.toString()));
      properties.put(
          name, h2 ? password.group(2).replaceAll("(?s)\\\\(.)", "$1") : decode(password.group(2)));
    }
    return new InnerUrl(password.replaceAll("").replaceAll(h2 ? "$^" : "[?&]$", ""), properties);
  }

  private static String decode(String password) throws SQLException {
    try {
      return URLDecoder.decode(password, UTF_8);
    } catch (IllegalArgumentException quotesThePassword) {
      throw new SQLException("The password in the URL has a bare %. Write it as %25.", "08001");
    }
  }

  /** An error of connecting, with a SQLState and without any password that is still in the URL. */
  SQLException conceal(SQLException e) {
    List<String> secrets =
        ANY_PASSWORD.matcher(url).results().map(r -> r.group(r.group(1) == null ? 2 : 1)).toList();
    String message = String.valueOf(e.getMessage());
    for (String secret : secrets) {
      // A folder's name is shown as a path, which has no double or final slash.
      String inPath = secret.replaceAll("/+", "/").replaceAll("(?<=.)/$", "");
      message = message.replace(secret, "***").replace(inPath, "***");
    }
    if (secrets.isEmpty() && e.getSQLState() != null) {
      return e;
    }
    String state = Objects.requireNonNullElse(e.getSQLState(), "08001");
    // The causes may quote the URL too.
    return new SQLException(message, state, e.getErrorCode(), secrets.isEmpty() ? e : null);
  }

  /** The URL's start, which is safe to show. */
  @Override
  public String toString() {
    return url.replaceAll("(?s)^(jdbc:\\w*).*", "$1:");
  }
}
