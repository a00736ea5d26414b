package org.rollingmatch.cli;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Completes keywords, tables, and the columns of the tables that the statement names. Other tables'
 * columns are left out, since in a folder of files that would mean reading every file.
 */
final class NameCompleter implements Completer {
  private static final List<String> KEYWORDS =
      List.of(
          """
          SELECT DISTINCT FROM WHERE GROUP HAVING ORDER LIMIT UNION JOIN LEFT INNER USING CASE WHEN
          THEN ELSE CAST BETWEEN INTERVAL CREATE TABLE VIEW INSERT VALUES EXPLAIN WITH ROLLING MATCH
          ROLL STRICTLY BACK FORWARD NEAREST THROUGH WITHIN PREFER ENDS NONE BOTH KEEP FIRST LAST
          UNIQUE TAKE TIES CHOOSE MEASURES FILTER CLOSEST EARLIEST LATEST INTERPOLATE RIGHT FULL
          AUDIT MATCH_STATUS MATCH_DISTANCE MATCH_DUPLICATES MATCH_RANK ROLLING_MATCH DTC_DATE
          DTC_TIMESTAMP DTC_FLAG STUDY_DAY TIME_GRID
          """
              .split("\\s+"));

  private final Connection connection;
  private final Completer commands;

  NameCompleter(Connection connection, Completer commands) {
    this.connection = connection;
    this.commands = commands;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String text = line.line().strip();
    if (text.startsWith("!") && !text.startsWith("!columns ")) {
      commands.complete(reader, line, candidates);
      return;
    }
    // JLine replaces all since the last space, so in "(a.us" each candidate must repeat "(a.".
    String word = line.word().substring(0, line.wordCursor());
    String lead = word.replaceFirst("\\w*$", "");
    for (String name : names(text)) {
      candidates.add(new Candidate(lead + name, name, null, null, null, null, true));
    }
  }

  private Set<String> names(String text) {
    Set<String> words = new HashSet<>(List.of(text.toUpperCase(Locale.ROOT).split("\\W+")));
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    try {
      for (Catalog.Table table : Catalog.tables(connection)) {
        names.add(table.name());
        if (words.contains(table.name().toUpperCase(Locale.ROOT))) {
          Catalog.columns(connection, table).forEach(column -> names.add(column.name()));
        }
      }
    } catch (SQLException unreadable) {
      // Running the statement will report the error. Until then, offer the names found so far.
    }
    names.addAll(KEYWORDS);
    // Names that would need quotes are not offered.
    names.removeIf(name -> !name.matches("[\\p{L}_][\\p{L}\\p{N}_]*"));
    return names;
  }
}
