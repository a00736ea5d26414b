package org.rollingmatch.cli;

import java.util.List;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes the name of a {@link ShellCommand}, and the file after {@code !run}. */
final class CommandCompleter implements Completer {
  private final Completer files = new Completers.FileNameCompleter();

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    if (line.wordIndex() == 0) {
      for (ShellCommand command : ShellCommand.values()) {
        candidates.add(new Candidate("!" + command.word()));
      }
    } else if (line.words().get(0).equals("!run")) {
      files.complete(reader, line, candidates);
    }
  }
}
