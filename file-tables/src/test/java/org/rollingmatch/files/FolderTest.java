package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MemoryBudget;

/** The folder as a database: changes, names, rights and joins. */
class FolderTest {
  @TempDir Path path;
  private Folder folder;

  @BeforeEach
  void open() throws Exception {
    write("a.csv", "k,v\nx,1\ny,2\nx,3\n");
    folder = new Folder(path, "");
  }

  @AfterEach
  void close() throws Exception {
    folder.close();
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(path.resolve(name), text);
  }

  @Test
  void theNextStatementSeesChangedNewAndDeletedFiles() throws Exception {
    String sql = "SELECT MAX(v) FROM a";
    folder.rows("CREATE VIEW top AS " + sql);
    folder.rows("CREATE VIEW above AS SELECT * FROM top");
    try (PreparedStatement prepared = folder.database.connection().prepareStatement(sql)) {
      for (String last : List.of("4", "5", "z")) {
        write("a.csv", "k,v\nx,1\ny,2\nx," + last + "\n");
        assertThat(folder.rows("TABLE above")).containsExactly(last);
        assertThat(Folder.rows(prepared.executeQuery())).containsExactly(last);
      }
    }
    Files.move(path.resolve("a.csv"), path.resolve("b.csv"));
    assertThat(folder.tables()).containsExactly("b");
    assertThatThrownBy(() -> folder.rows(sql))
        .hasMessageContaining("not found")
        .hasMessageNotContaining("empty");
    assertThatThrownBy(() -> folder.rows("TABLE above")).isInstanceOf(SQLException.class);
    write("a.csv", "v\n9\n");
    assertThat(folder.rows("TABLE above")).containsExactly("9");
  }

  @Test
  void anOpenResultKeepsItsVersion() throws Exception {
    folder.database.refresh("SELECT v FROM a");
    try (ResultSet old =
        folder.database.connection().createStatement().executeQuery("SELECT v FROM a")) {
      write("a.csv", "k,v\nx,9\n");
      assertThat(folder.rows("SELECT v FROM a")).containsExactly("9");
      assertThat(Folder.rows(old)).containsExactly("1", "2", "3");
    }
  }

  @Test
  void aStatementNeverMixesVersions() throws Exception {
    folder.rows("SELECT k FROM a");
    write("a.csv", "k,v\nx,7\ny,8\nx,9\n");
    Statement unrefreshed = folder.database.connection().createStatement();
    assertThatThrownBy(() -> Folder.rows(unrefreshed.executeQuery("SELECT k, v FROM a")))
        .hasMessageContaining("a.csv changed while");
  }

  @Test
  void loadsOnlyWhatIsNamed() throws Exception {
    write("b.csv", "p,q\n" + "1,2\n".repeat(1000));
    folder.rows("SELECT COUNT(*) FROM a");
    assertThat(MemoryBudget.shared().reserved()).isZero();
    folder.rows("SELECT SUM(p) FROM b");
    long oneColumn = MemoryBudget.shared().reserved();
    folder.rows("SELECT SUM(q) FROM b");
    assertThat(MemoryBudget.shared().reserved()).isPositive().isEqualTo(2 * oneColumn);
  }

  @Test
  void twoFilesWithOneStemNeedTheirWholeNames() throws Exception {
    write("A.tsv", "k\nz\n");
    write(".hidden.csv", "k\n");
    write("notes.md", "k\n");
    assertThat(folder.tables()).containsExactly("A.tsv", "a.csv");
    assertThatThrownBy(() -> folder.rows("TABLE a")).hasMessageContaining("any of A.tsv and a.csv");
    assertThat(folder.rows("TABLE \"a.tsv\"")).containsExactly("z");
  }

  @Test
  void aCteHidesAFileButNotTheUsersTable() throws Exception {
    assertThat(folder.rows("WITH a AS (SELECT v FROM a WHERE k = 'y') SELECT * FROM a"))
        .containsExactly("2");
    folder.rows("CREATE TABLE mine AS SELECT * FROM a");
    assertThatThrownBy(
            () -> folder.rows("WITH b(n) AS (SELECT (1)), mine AS (SELECT 1) TABLE mine"))
        .hasMessageContaining("Rename the CTE");
    folder.rows("SET SCHEMA files");
    assertThatThrownBy(() -> folder.rows("WITH a AS (SELECT 1) TABLE a"))
        .hasMessageContaining("Rename the CTE");
  }

  @Test
  void listsColumnsThroughTheCatalog() throws Exception {
    assertThat(
            folder.rows(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'FILES'"))
        .containsExactly("k", "v");
    assertThat(
            folder.rows("SELECT table_name FROM information_schema.tables WHERE table_name = 'a'"))
        .containsExactly("a");
  }

  @Test
  void theFunctionsReadFilesInLineOrder() throws Exception {
    write("m.csv", "K,V,got,ended\nx,2,first,\nx,2,last,\n");
    String sql = "SELECT got FROM ROLLING_MATCH('a', 'm', 'k', 'v', 'keep=LAST', 'through=ended')";
    assertThat(folder.rows(sql)).containsExactly("null", "null", "last");
    write("m.csv", "K,V,got,ended\n");
    assertThat(folder.rows(sql)).containsExactly("null", "null", "null");
    assertThat(folder.rows("SELECT DTC_DATE('2024-02', 'LAST')")).containsExactly("2024-02-29");
  }

  @Test
  void keywordsAreColumnNames() throws Exception {
    write("w.csv", "time,date,value,key,year,month,day,hour,minute,second\n1,2,3,4,5,6,7,8,9,10\n");
    assertThat(
            folder.rows(
                "SELECT time + date + value + key + year + month + day + hour + minute + second"
                    + " FROM w"))
        .containsExactly("55");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM CSVREAD('%s/a.csv')",
        "CALL CSVWRITE('%s/out.csv', 'SELECT 1')",
        "SELECT FILE_READ('%s/a.csv')",
        "SELECT FILE_WRITE('x', '%s/out.csv')",
        "RUNSCRIPT FROM '%s/a.csv'",
        "SCRIPT TO '%s/out.csv'",
        "BACKUP TO '%s/out.csv'",
        "CREATE ALIAS f FOR 'java.lang.Math.abs(int)'",
        "CREATE LINKED TABLE l('', 'jdbc:h2:mem:', '', '', 'dual')",
        "SET JAVA_OBJECT_SERIALIZER 'null'",
        "ALTER USER reader ADMIN TRUE"
      })
  void sqlReachesNoOtherFileAndNoJava(String sql) {
    assertThatThrownBy(() -> folder.rows(sql.replace("%s", path.toString())))
        .hasMessageContaining("Admin rights");
    assertThat(path.resolve("out.csv")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM a",
        "INSERT INTO a VALUES ('z', 1)",
        "UPDATE a SET v = 0",
        "DROP TABLE files.a",
        "DROP SCHEMA files CASCADE",
        "CREATE TABLE files.b (n INT)"
      })
  void filesAreReadOnly(String sql) throws Exception {
    assertThatThrownBy(() -> folder.rows(sql)).isInstanceOf(SQLException.class);
    assertThat(folder.rows("TABLE a")).containsExactly("x|1", "y|2", "x|3");
  }

  @Test
  void rowsComeInFileOrderWhateverTheCondition() throws Exception {
    assertThat(folder.rows("SELECT v FROM a WHERE k IN ('y', 'x')")).containsExactly("1", "2", "3");
    assertThat(folder.rows("SELECT v FROM a WHERE _ROWID_ IN (3, 1)")).containsExactly("1", "3");
    assertThat(folder.rows("SELECT v FROM a WHERE _ROWID_ > 1 ORDER BY _ROWID_ DESC"))
        .containsExactly("3", "2");
  }

  /** The oracle is the same query on H2's own copies of the files. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "l JOIN r ON l.n = r.n",
        "l LEFT JOIN r ON l.k = r.k AND l.n = r.n",
        "l JOIN r ON l.n = r.d",
        "l JOIN r ON l.k = r.k AND l.n = r.n LEFT JOIN r m ON m.k IS NULL AND m.n = l.n",
        "l LEFT JOIN (r JOIN r m ON m.n = r.n AND m.k IS NULL) ON r.k = l.k AND r.n = l.n",
        "l JOIN (SELECT * FROM r) r ON l.k IS NOT DISTINCT FROM r.k AND l.n = r.n",
        "l LEFT JOIN r ON l.d = r.d",
        "l LEFT JOIN r ON CAST(l.d AS DOUBLE) = r.d",
        "l LEFT JOIN r ON l.z = r.z",
        "l JOIN r ON l.k IS NOT DISTINCT FROM r.k AND r.n IN (1, 2)",
        "l JOIN r ON (l.k, l.n) = (r.k, r.n) JOIN l m ON m.id = r.id"
      })
  void joinsAsH2Does(String from) throws Exception {
    Random random = new Random(3);
    for (String name : List.of("l", "r")) {
      StringBuilder text = new StringBuilder("id,k,n,d,z\n");
      for (int row = 0; row < 200; row++) {
        int hour = random.nextInt(9);
        text.append(
            String.format(
                Locale.ROOT,
                "%d,%s,%d,%d%s,2024-01-01T1%d:00+0%d\n",
                row,
                List.of("", "p", "q").get(random.nextInt(3)),
                random.nextInt(20),
                random.nextInt(20),
                List.of("", ".0", ".50", ".5").get(random.nextInt(4)),
                hour,
                random.nextInt(3)));
      }
      write(name + ".csv", text.toString());
    }
    String sql = "SELECT l.id, r.id FROM " + from + " ORDER BY 1, 2";
    List<String> rows = folder.rows(sql);
    folder.rows("CREATE TABLE l AS SELECT * FROM files.l; CREATE TABLE r AS SELECT * FROM files.r");
    assertThat(rows).isNotEmpty().isEqualTo(folder.rows(sql));
  }

  @Test
  void aCancelStopsTheReadingOfAFileAndNoLaterStatement() throws Exception {
    String sql = "SELECT MAX(v) FROM a";
    folder.database.refresh(sql);
    folder.database.cancel();
    assertThatThrownBy(() -> folder.database.connection().prepareStatement(sql))
        .hasFieldOrPropertyWithValue("SQLState", "57014");
    assertThat(folder.rows(sql)).containsExactly("3");
  }

  @Test
  void aJoinPassesOverNullKeys() throws Exception {
    write("n.csv", "k,v\n1,1\n" + ",2\n".repeat(500));
    assertThat(folder.rows("SELECT COUNT(*) FROM n WHERE k IS NULL")).containsExactly("500");
    String plan = folder.rows("EXPLAIN ANALYZE SELECT 1 FROM n JOIN n m ON n.k = m.k").get(0);
    assertThat(plan).contains("scanCount").doesNotContainPattern("scanCount: \\d{5}");
  }

  @Test
  void aJoinVisitsFewRowsForEachResult() throws Exception {
    int rows = 3000;
    for (String name : List.of("p", "q", "r")) {
      write(
          name + ".csv",
          IntStream.range(0, rows)
              .mapToObj(i -> "s," + i + "," + i + "\n")
              .collect(Collectors.joining("", "study,x,y\n", "")));
    }
    String plan =
        folder
            .rows(
                "EXPLAIN ANALYZE SELECT COUNT(*) FROM p, r, q WHERE p.study = 's' AND r.study = 's'"
                    + " AND p.study = q.study AND p.x = q.x AND q.y = r.y")
            .get(0);
    assertThat(
            Pattern.compile("scanCount: (\\d+)")
                .matcher(plan)
                .results()
                .map(count -> Integer.parseInt(count.group(1))))
        .hasSize(3)
        .allMatch(count -> count < 10 * rows);
  }
}
