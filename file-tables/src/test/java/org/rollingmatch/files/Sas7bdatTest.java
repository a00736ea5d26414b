package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.files.SasFiles.Variable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.FileRows;
import org.rollingmatch.files.column.Pass;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.sas.Sas7bdatReader;
import org.rollingmatch.files.sas.XptReader;

/** The layouts of a SAS data set, and damage to a SAS file. */
class Sas7bdatTest {
  private static final List<Variable> VARIABLES =
      List.of(
          new Variable("N", "Number", "", 4),
          new Variable("NOTE", "", "$", 400),
          new Variable("ADT", "Visit", "DATE", 8));
  private static final List<String> NOTES =
      List.of(
          "x".repeat(300) + "end",
          "@@@@" + "@".repeat(30) + "-@@@-zzzz",
          "abcdefghij".repeat(10),
          "abcdefghij".repeat(39),
          "a     b");

  @TempDir Path path;

  static Stream<Arguments> layouts() {
    List<Arguments> layouts = new ArrayList<>();
    for (int word : new int[] {4, 8}) {
      for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
        for (String routine : List.of("", "SASYZCRL", "SASYZCR2")) {
          layouts.add(Arguments.of(word, order, routine));
        }
      }
    }
    return layouts.stream();
  }

  private static Sas7bdatWriter writer(int word, ByteOrder order, String routine) {
    Sas7bdatWriter writer = new Sas7bdatWriter();
    writer.word = word;
    writer.order = order;
    writer.routine = routine;
    writer.mixed = true;
    return writer;
  }

  /** A file with all that later changes leave behind. */
  private static Sas7bdatWriter edited(int word, ByteOrder order, String routine) {
    Sas7bdatWriter writer = writer(word, order, routine);
    writer.amended = true;
    writer.deleted = Set.of(0, 3, 17, 18);
    writer.plain = Set.of(1, 3, 12);
    writer.moved = Set.of(2, 12);
    return writer;
  }

  private static List<List<Object>> rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> List.<Object>of((double) i, NOTES.get(i % NOTES.size()), (double) i))
        .toList();
  }

  private static List<String> expected(int count, Set<Integer> deleted) {
    return IntStream.range(0, count)
        .filter(i -> !deleted.contains(i))
        .mapToObj(
            i ->
                i
                    + ".0|"
                    + NOTES.get(i % NOTES.size())
                    + "|"
                    + LocalDate.of(1960, 1, 1).plusDays(i))
        .toList();
  }

  private List<String> read(byte[] file, String sql) throws Exception {
    Files.write(path.resolve("s.sas7bdat"), file);
    return Folder.query(path, "", sql);
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void readsEveryLayout(int word, ByteOrder order, String routine) throws Exception {
    for (int count : new int[] {0, 100}) {
      assertThat(read(writer(word, order, routine).write("", VARIABLES, rows(count)), "TABLE s"))
          .isEqualTo(expected(count, Set.of()));
    }
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void readsDeletedAndMovedRowsAndAmendments(int word, ByteOrder order, String routine)
      throws Exception {
    Sas7bdatWriter writer = edited(word, order, routine);
    assertThat(read(writer.write("Notes", VARIABLES, rows(60)), "TABLE s"))
        .isEqualTo(expected(60, writer.deleted));
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables()).containsExactly("s: Notes");
      assertThat(folder.columns("s"))
          .containsExactly(
              "N DOUBLE PRECISION: Number", "NOTE CHARACTER VARYING", "ADT DATE: Visit");
    }
  }

  @Test
  void readsMoreRowsThanFitABlock() throws Exception {
    List<List<Object>> rows =
        IntStream.rangeClosed(1, 20_000).mapToObj(i -> List.<Object>of((double) i)).toList();
    byte[] file = SasFiles.sas7bdat("", List.of(new Variable("N", "", "", 8)), rows);
    assertThat(read(file, "SELECT COUNT(*) FROM s WHERE n = _ROWID_")).containsExactly("20000");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void aPlainRowMayLookLikeASubheader(int word) throws Exception {
    List<Double> numbers =
        IntStream.of(-1, -2, -3, -4, -1024, -1026, 0xF7F7F7F7, 0xF6F6F6F6)
            .mapToObj(
                low -> Double.longBitsToDouble(0x4007FFFFL << 32 | Integer.toUnsignedLong(low)))
            .toList();
    Sas7bdatWriter writer = writer(word, ByteOrder.LITTLE_ENDIAN, "SASYZCRL");
    writer.plain = Set.of(0, 1, 2, 3, 4, 5, 6, 7);
    // The rows are as long as a subheader of formats.
    List<Variable> variables =
        List.of(new Variable("X", "", "", 8), new Variable("T", "", "$", 3 * word + 32));
    List<List<Object>> rows = numbers.stream().map(x -> List.<Object>of(x, "")).toList();
    assertThat(read(writer.write("", variables, rows), "SELECT x FROM s"))
        .isEqualTo(numbers.stream().map(String::valueOf).toList());
  }

  @Test
  void readsVariablesThatSeveralPagesDescribe() throws Exception {
    List<Variable> variables =
        IntStream.range(0, 392).mapToObj(i -> new Variable("V" + i, "Label " + i, "", 3)).toList();
    List<Object> row = IntStream.range(0, 392).<Object>mapToObj(i -> (double) i).toList();
    byte[] file = writer(8, ByteOrder.LITTLE_ENDIAN, "").write("", variables, List.of(row));
    assertThat(read(file, "SELECT v0, v200, v391 FROM s")).containsExactly("0.0|200.0|391.0");
  }

  /** The file has seven subheaders, so that the pointers do not end at a multiple of 8. */
  private List<String> readFirstRelease(String host, boolean aligned, double first, double last)
      throws Exception {
    Sas7bdatWriter writer = writer(4, ByteOrder.LITTLE_ENDIAN, "");
    writer.releaseAndHost = "9.0000M0" + host;
    writer.aligned = aligned;
    List<Variable> variables = List.of(new Variable("X", "", "", 8), new Variable("Y", "", "", 8));
    return read(writer.write("", variables, List.of(List.of(first, last))), "TABLE s");
  }

  @Test
  void findsTheRowsOfStatTransferOrRefuses() throws Exception {
    assertThat(readFirstRelease("WIN", false, 0.1, 2)).containsExactly("0.1|2.0");
    assertThat(readFirstRelease("WIN", true, 0.1, 2)).containsExactly("0.1|2.0");
    assertThat(readFirstRelease("WIN_NT", true, 0.1, 0)).containsExactly("0.1|0.0");
    assertThatThrownBy(() -> readFirstRelease("WIN", false, 1, 2))
        .hasMessageContaining("where its rows start");
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void checksTheRowCount(int word, ByteOrder order, String routine) {
    byte[] file = edited(word, order, routine).write("", VARIABLES, rows(60));
    int sizesAt = 2 * Sas7bdatWriter.PAGE - (word == 8 ? 808 : 480);
    int deletedAt = sizesAt + 7 * word + (order == ByteOrder.BIG_ENDIAN ? word - 1 : 0);
    file[deletedAt] = 3;
    assertThatThrownBy(() -> read(file, "SELECT COUNT(*) FROM s"))
        .hasMessageContaining("hold 56 of its 57 rows");
    file[deletedAt] = 5;
    assertThatThrownBy(() -> read(file, "SELECT COUNT(*) FROM s"))
        .hasMessageContaining("more than its 55 rows");
  }

  @Test
  void refusesWhatMayBeEncrypted() {
    byte[] routine = writer(4, ByteOrder.BIG_ENDIAN, "UNKNOWN").write("", VARIABLES, rows(2));
    assertThatThrownBy(() -> read(routine, "TABLE s")).hasMessageContaining("ENCRYPT=");
    byte[] noise = new byte[8192];
    new Random(1).nextBytes(noise);
    assertThatThrownBy(() -> read(noise, "TABLE s")).hasMessageContaining("ENCRYPT=");
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void damageToADataSetGivesOurOwnError(int word, ByteOrder order, String routine)
      throws Exception {
    damage("s.sas7bdat", edited(word, order, routine).write("Notes", VARIABLES, rows(20)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void damageToATransportFileGivesOurOwnError(boolean v8) throws Exception {
    damage("s.xpt", SasFiles.xpt(v8, "Notes", VARIABLES, rows(2)));
  }

  /** Reads damaged copies of a file. Any exception but a refusal fails the test. */
  private void damage(String name, byte[] whole) throws Exception {
    DataFile file = new DataFile(path.resolve(name), name, name.substring(1));
    FileSettings settings =
        Libraries.parse(path.toString(), new Properties())
            .get(Libraries.MAIN)
            .forTable("s", List.of("s"));
    int[] used = IntStream.range(0, whole.length - 4).filter(i -> whole[i] != 0).toArray();
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      byte[] bytes = whole.clone();
      for (int changes = 1 + random.nextInt(8); changes > 0; changes--) {
        bytes[used[random.nextInt(used.length)] + random.nextInt(4)] = (byte) random.nextInt();
      }
      Files.write(
          file.path(), i % 10 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : bytes);
      try {
        loadAll(file, settings);
      } catch (MatchException e) {
        assertThat(e).hasMessageContaining(name);
        refused++;
      }
    }
    assertThat(refused).isBetween(30, 299);
  }

  private static void loadAll(DataFile file, FileSettings settings) throws IOException {
    SpillableMemory memory = new SpillableMemory();
    try (Pass pass = new Pass(memory, () -> {})) {
      ColumnLoad load = pass.load(0);
      TableReader reader =
          file.extension().equals(".xpt")
              ? new XptReader(file, settings)
              : new Sas7bdatReader(file, settings, load);
      int[] columns = IntStream.range(0, reader.columns().size()).toArray();
      Arrays.stream(columns).forEach(load::addColumn);
      reader.load(columns, load);
      for (int column : columns) {
        // This throws unless the column has all the rows.
        new ColumnValues(ColumnKind.TEXT, new FileRows(reader.rows()), none -> {})
            .take(0, load, column);
      }
    } finally {
      memory.releaseAll();
    }
  }
}
