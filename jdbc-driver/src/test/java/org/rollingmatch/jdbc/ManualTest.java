package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/clause.md", "docs/windows.md", "docs/functions.md"})
  void examplesPrintWhatThePageSays(String page) throws Exception {
    try (Db db = Db.open(Db.newUrl())) {
      Matcher example =
          Pattern.compile("(?s)```sql\n(.*?)```\n(?:\n```text\n(.*?)```)?")
              .matcher(Files.readString(Path.of("..", page)));
      int compared = 0;
      while (example.find()) {
        List<String> statements = List.of(example.group(1).strip().split(";(\n|$)"));
        for (String sql : statements.subList(0, statements.size() - 1)) {
          db.run(sql);
        }
        String last = statements.get(statements.size() - 1);
        if (example.group(2) == null) {
          db.run(last);
        } else {
          String printed =
              String.join(" ", db.labels(last)) + "\n" + String.join("\n", db.rows(last));
          assertThat(printed.replace("null", "NULL"))
              .as(last)
              .isEqualToNormalizingWhitespace(example.group(2));
          compared++;
        }
      }
      assertThat(compared).isPositive();
    }
  }
}
