package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.files.Workbooks.row;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sheets of a workbook as tables. */
class SheetTablesTest {
  private static final LocalDate DAY = LocalDate.of(2024, 1, 5);

  @TempDir Path path;

  private void write(Workbooks.Row... rows) throws IOException {
    new Workbooks().sheet("Empty").sheet("Data", rows).write(path.resolve("s.xlsx"));
  }

  @Test
  void cellsKeepTheirTypesWhateverTheSettings() throws Exception {
    write(
        row(null, "Visits"),
        row(),
        row(null, "id", "n", "day", "at", "ok", "code"),
        row(null, 1, 1.234, DAY, LocalTime.of(8, 30), true, "007"),
        row(),
        row(null, 2, null, DAY.plusDays(1), null, false, " 105 "));
    for (String settings : List.of("", ";decimal=comma;dateFormat=yyyy-dd-MM;encoding=UTF-16")) {
      try (Folder folder = new Folder(path, settings)) {
        assertThat(folder.rows("TABLE s"))
            .containsExactly(
                "1|1.234|2024-01-05|08:30:00|TRUE|007", "2|null|2024-01-06|null|FALSE|105");
        assertThat(folder.database.takeWarnings()).isEmpty();
        assertThat(folder.columns("s"))
            .containsExactly(
                "id INTEGER",
                "n NUMERIC",
                "day DATE",
                "at TIME",
                "ok BOOLEAN",
                "code CHARACTER VARYING");
      }
    }
  }

  @Test
  void textIsParsedOnlyAsASettingSays() throws Exception {
    write(row("id", "n", "day"), row(1, 9, DAY), row(2, "10,5", "02/03/2024"), row(3, "NA", DAY));
    String sql = "SELECT MAX(n), MAX(day) FROM s";
    assertThat(Folder.query(path, "", sql)).containsExactly("NA|2024-01-05");
    assertThat(Folder.warnings(path, "", sql))
        .hasSize(2)
        .first()
        .asString()
        .contains("s.xlsx, line 3, column n: '10,5' is stored as text", ";s.types=n NUMERIC");
    assertThat(Folder.query(path, ";s.types=n NUMERIC;s.dateFormat=dd/MM/yyyy", sql))
        .containsExactly("10.5|2024-03-02");
  }

  @Test
  void totalsAndNotesNeedTheirSettings() throws Exception {
    write(
        row("site", "n", "m"),
        row("York", 1, 2),
        row("Total", 1, 2),
        row(),
        row("Source: the lab"));
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContainingAll("s.xlsx, line 3", ";s.totalsRow=skip");
    assertThatThrownBy(() -> Folder.query(path, ";s.totalsRow=skip", "TABLE s"))
        .hasMessageContainingAll("s.xlsx, line 5", ";s.notes=skip");
    assertThat(Folder.query(path, ";s.totalsRow=skip;s.notes=skip", "TABLE s"))
        .containsExactly("York|1|2");
  }

  @Test
  void aCellBesideTheTableFarDownIsAColumn() throws Exception {
    List<Workbooks.Row> rows = new ArrayList<>(List.of(row("id", "n")));
    IntStream.range(0, 20_000)
        .forEach(i -> rows.add(i == 15_000 ? row(i, 1, null, "check") : row(i, 1)));
    write(rows.toArray(Workbooks.Row[]::new));
    assertThat(Folder.query(path, "", "SELECT SUM(n), MAX(column_3), MAX(_ROWID_ - id) FROM s"))
        .containsExactly("20000|check|1");
  }

  @Test
  void eachOfSeveralSheetsIsATable() throws Exception {
    new Workbooks()
        .sheet("Lab_1", row("n"), row(1))
        .sheet("Doses", row(2), row(3))
        .write(path.resolve("my_study.xlsx"));
    try (Folder folder = new Folder(path, ";my_study_doses.headerLine=0;my_study.totalsRow=keep")) {
      assertThat(folder.tables()).containsExactlyInAnyOrder("my_study_Lab_1", "my_study_Doses");
      assertThat(folder.rows("TABLE my_study_lab_1 UNION ALL TABLE \"my_study.xlsx_doses\""))
          .containsExactly("1", "2", "3");
      assertThatThrownBy(() -> folder.rows("TABLE my_study"))
          .hasMessageContaining("my_study_Lab_1, my_study_Doses");
      new Workbooks().sheet("Lab_1", row("n"), row(4)).write(path.resolve("my_study.xlsx"));
      assertThat(folder.tables()).containsExactly("my_study");
      assertThat(folder.rows("TABLE my_study")).containsExactly("4");
    }
  }
}
