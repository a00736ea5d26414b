package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.files.SasFiles.encoded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.files.SasFiles.Variable;

/** The encodings of SAS files, and characters that a field's width cuts. */
class SasTextTest {
  private static final String CUT = encoded("abcé", "UTF-8").substring(0, 4);

  @TempDir Path path;

  private static List<List<Object>> rows(String... values) {
    return Stream.of(values).map(List::<Object>of).toList();
  }

  private void dataSet(int encoding, int width, String... values) throws IOException {
    Sas7bdatWriter writer = new Sas7bdatWriter();
    writer.encoding = encoding;
    Files.write(
        path.resolve("s.sas7bdat"),
        writer.write("", List.of(new Variable("T", "", "$", width)), rows(values)));
  }

  private void transport(String label, Variable variable, String... values) throws IOException {
    Files.write(path.resolve("s.xpt"), SasFiles.xpt(false, label, List.of(variable), rows(values)));
  }

  private void transport(int width, String... values) throws IOException {
    transport("", new Variable("T", "", "$", width), values);
  }

  private List<String> read(String settings) throws SQLException {
    return Folder.query(path, settings, "TABLE s");
  }

  @ParameterizedTest
  @CsvSource({
    "20, UTF-8, µg/L",
    "29, ISO-8859-1, µg/L",
    "62, windows-1252, 5 €",
    "43, IBM852, Łódź",
    "125, GBK, 中文",
    "138, windows-31j, Ⅰ度",
    "167, ISO-2022-JP, 日本語"
  })
  void aDataSetsOwnEncodingOutranksTheFolders(int code, String encoding, String text)
      throws Exception {
    dataSet(code, 20, encoded(text, encoding));
    assertThat(read(";encoding=windows-1251")).containsExactly(text);
  }

  @Test
  void theTablesSettingOutranksTheFile() throws Exception {
    dataSet(62, 8, encoded("µg", "UTF-8"));
    assertThat(read(";s.encoding=UTF-8")).containsExactly("µg");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 204})
  void theFoldersSettingServesAFileThatNamesNone(int code) throws Exception {
    dataSet(code, 8, "µg");
    assertThatThrownBy(() -> read("")).hasMessageContaining("s.encoding=");
    assertThat(read(";encoding=windows-1252")).containsExactly("µg");
  }

  @ParameterizedTest
  @ValueSource(ints = {55, 255})
  void anUnknownEncodingNeedsTheSetting(int code) throws Exception {
    dataSet(code, 8, "mg");
    assertThatThrownBy(() -> read("")).hasMessageContainingAll("Java lacks", "s.encoding=");
    assertThat(read(";s.encoding=US-ASCII")).containsExactly("mg");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "IBM037"})
  void readsEncodingsThatDoNotExtendAscii(String encoding) throws Exception {
    transport(8, encoded("mg  ", encoding), encoded("+", encoding));
    assertThat(Folder.query(path, ";s.encoding=" + encoding, "SELECT t FROM s"))
        .containsExactly("mg", "+");
    assertThatThrownBy(() -> read(";encoding=" + encoding)).hasMessageContaining("s.encoding=");
  }

  @Test
  void dropsACutCharacterIfTheEncodingIsStated() throws Exception {
    dataSet(20, 4, CUT, encoded("a😀", "UTF-8"));
    assertThat(read("")).containsExactly("abc", "a");
    dataSet(138, 3, encoded("日本", "windows-31j"));
    assertThat(read("")).containsExactly("日");
  }

  @Test
  void dropsNothingButTheStartOfACharacterAtFullWidth() throws Exception {
    dataSet(20, 5, CUT);
    assertThatThrownBy(() -> read("")).hasMessageContaining("row 1, column T");
    dataSet(20, 4, "abcµ");
    assertThatThrownBy(() -> read("")).hasMessageContaining("row 1, column T");
    dataSet(138, 4, "abcÿ");
    assertThatThrownBy(() -> read("")).hasMessageContaining("row 1, column T");
  }

  @Test
  void anAssumedEncodingNeedsEvidenceToDropACutCharacter() throws Exception {
    transport(4, CUT, encoded("µg", "UTF-8"));
    assertThat(read("")).containsExactly("abc", "µg");
    transport(4, "café", "tea");
    assertThatThrownBy(() -> read(""))
        .hasMessageContainingAll("s.encoding=windows-1252", "s.encoding=UTF-8");
    assertThat(read(";s.encoding=windows-1252")).containsExactly("café", "tea");
    assertThat(read(";s.encoding=UTF-8")).containsExactly("caf", "tea");
    transport(4, "café", encoded("µg", "UTF-8"), "µg");
    assertThatThrownBy(() -> read("")).hasMessageContaining("row 1, column T");
  }

  @Test
  void namesAndLabelsAreNeverGarbled() throws Exception {
    transport("Größe", new Variable("T", "Dose in µg", "$", 4), "x");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables().get(0)).contains("its label", "s.encoding=");
      assertThat(folder.columns("s").get(0)).contains("the label of T", "s.encoding=");
      assertThat(folder.rows("TABLE s")).containsExactly("x");
    }
    transport("", new Variable("GRÖSSE", "", "$", 4), "x");
    assertThatThrownBy(() -> read("")).hasMessageContainingAll("name of variable 1", "s.encoding=");
    assertThat(Folder.query(path, ";encoding=windows-1252", "SELECT grösse FROM s"))
        .containsExactly("x");
  }

  @Test
  void aLabelMayBeCutInsideACharacter() throws Exception {
    transport("", new Variable("T", encoded("語".repeat(14), "UTF-8"), "$", 4), "x");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.columns("s")).containsExactly("T CHARACTER VARYING: " + "語".repeat(13));
    }
  }
}
