package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where a file could be read in two ways, the error names the place and a setting, and that setting
 * gives the right rows. In the tables, a slash with spaces around it ends a line or a row.
 */
class DoubtsTest {
  @TempDir Path path;

  private void write(String lines) throws IOException {
    Files.writeString(path.resolve("s.csv"), lines.replace(" / ", "\n").replace("~", "") + "\n");
  }

  private String rows(String settings) throws SQLException {
    return String.join(" / ", Folder.query(path, settings, "TABLE s"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          1,2024-01-05,,x / 2,2024-01-06,7.5,y      ¦ line 1  ¦ ;s.headerLine=0 ¦ 1|2024-01-05|null|x / 2|2024-01-06|7.5|y
          A,,x / B,7.5,y                            ¦ line 1  ¦ ;s.headerLine=0 ¦ A|null|x / B|7.5|y
          A,NA / B,7                                ¦ line 1  ¦ ;s.headerLine=0 ¦ A|null / B|7
          A,08:30 / B,09:30                         ¦ line 1  ¦ ;s.headerLine=0 ¦ A|08:30:00 / B|09:30:00
          007,x / 008,y                             ¦ line 1  ¦ ;s.headerLine=0 ¦ 007|x / 008|y
          York,Y / Leeds,Y                          ¦ line 1  ¦ ;s.headerLine=0 ¦ York|Y / Leeds|Y
          Log / 1,2,3 / 4,5,6                       ¦ line 2  ¦ ;s.headerLine=0;s.dataLine=2 ¦ 1|2|3 / 4|5|6
          site, / York,Y / Leeds,L                  ¦ line 1  ¦ ;s.headerLine=1 ¦ York|Y / Leeds|L
          id,term,, / ~ / A1,rash,mild,x            ¦ line 1  ¦ ;s.headerLine=1 ¦ A1|rash|mild|x
          Site,Pier / Serial,A17 / ~ / t,c / 08:00,9 / 08:01,8 ¦ line 4 ¦ ;s.headerLine=4 ¦ 08:00:00|9 / 08:01:00|8
          Site,Pier / Step,60 / t,c / 08:00,9 / 08:01,8 / 08:02,7 ¦ line 3 ¦ ;s.headerLine=3 ¦ 08:00:00|9 / 08:01:00|8 / 08:02:00|7
          Step,60 / ~ / name,c / a,9 / b,8          ¦ line 1  ¦ ;s.headerLine=3 ¦ a|9 / b|8
          day;temp, C / 2024-01-01;21,5             ¦ line 2  ¦ ;s.delimiter=semicolon ¦ 2024-01-01|21.5
          dose / 1,5 / 2,5                          ¦ line 2  ¦ ;s.delimiter=tab ¦ 1.5 / 2.5
          id  name   v / 1 "A B"  2.5 / 22  C 3     ¦ line 3  ¦ ;s.delimiter=space ¦ 1|A B|2.5 / 22|C|3
          a,b,c / 1,2 / 3,4,5 / 6,7 / 8             ¦ line 2  ¦ ;s.shortRows=fill ¦ 1|2|null / 3|4|5 / 6|7|null / 8|null|null
          a;b;c / 1;2 / 3;4 / 5                     ¦ line 2  ¦ ;s.shortRows=fill ¦ 1|2|null / 3|4|null / 5|null|null
          a,b / 1,2 / Source: lab / Page 1, of, 1   ¦ line 3  ¦ ;s.notes=skip ¦ 1|2
          a,b,c / x,2,3 / Source: lab,,             ¦ line 3  ¦ ;s.notes=skip ¦ x|2|3
          a,b,c / x y,2,3 / ~ / Confidential,,      ¦ line 4  ¦ ;s.notes=skip ¦ x y|2|3
          a,b,c / x,2,3 / Ann Lee,,                 ¦ line 3  ¦ ;s.notes=keep ¦ x|2|3 / Ann Lee|null|null
          a,b,c / x,2,3 / ,Total (n=1),3            ¦ line 3  ¦ ;s.totalsRow=skip ¦ x|2|3
          a,b / x,2 / Total,2                       ¦ line 3  ¦ ;s.totalsRow=keep ¦ x|2 / Total|2
          a,b / 1,"5\\" or \\"6\\\\"                 ¦ line 2  ¦ ;s.escape=backslash ¦ 1|5" or "6\\
          t;lat / 21,5;52.520                       ¦ '52.520' ¦ ;s.lat.decimal=point ¦ 21.5|52.520
          t;n / 21,5;52.520                         ¦ '52.520' ¦ ;s.n.decimal=comma ¦ 21.5|52520
          id;n / 1;1,200                            ¦ '1,200' ¦ ;s.n.decimal=point ¦ 1|1200
          t,mg/dL / 21.5,"1,200"                    ¦ '1,200' ¦ ;s.mg/dL.decimal=point ¦ 21.5|1200
          d / 03/04/24 / 03/25/24                   ¦ '03/04/24' ¦ ;s.d.dateFormat=M/d/yy ¦ 2024-03-04 / 2024-03-25
          d / 25-Mar-24 1:30 PM                     ¦ '25-Mar-24 ¦ ;s.d.dateFormat=d-MMM-yy ¦ 2024-03-25 13:30:00
          d / 25MAR24                               ¦ '25MAR24' ¦ ;s.d.dateFormat=dMMMyy ¦ 2024-03-25
          d / 25.03.24 24:00                        ¦ '25.03.24 ¦ ;s.d.dateFormat=d.M.yy ¦ 2024-03-26 00:00:00
          """)
  void theAdviceGivesTheRightRows(String lines, String place, String setting, String rows)
      throws Exception {
    write(lines);
    assertThatThrownBy(() -> rows("")).hasMessageContainingAll("s.csv", place, setting);
    assertThat(rows(setting)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          subject,term, / ~ / A1,rash,mild          ¦ A1|rash|mild
          Sites / ~ / site,code / York,Y            ¦ York|Y
          Sites,, / ~ / site,code,x / York,Y,z      ¦ York|Y|z
          ,name / 0,Ann / 1,Bob                     ¦ 0|Ann / 1|Bob
          id,dose,weight,2024 / 1,2,3,4             ¦ 1|2|3|4
          id,v / A,<0.2 / B,3 / C,4                 ¦ A|<0.2 / B|3 / C|4
          id,a,b / A,1,2 / B,ND,ND / C,3,4 / D,5,6  ¦ A|1|2 / B|ND|ND / C|3|4 / D|5|6
          id,v / #1,2 / #2,3                        ¦ #1|2 / #2|3
          id,a,b / 1,2,3 / 2,,                      ¦ 1|2|3 / 2|null|null
          id,a,b / S1,2,3 / S2,,                    ¦ S1|2|3 / S2|null|null
          k,v / Total,1 / x,2                       ¦ Total|1 / x|2
          t;n / 21,5;1,200                          ¦ 21.5|1.200
          t;n / 21.5;1.200                          ¦ 21.5|1.200
          id,n / 1,52.520                           ¦ 1|52.520
          id;n / 1;1.200 / 2;1.234.567              ¦ 1|1200 / 2|1234567
          id;n / 1;-1,200 / 2;12.5                  ¦ 1|-1200 / 2|12.5
          symbol,p / NAN,NAN / NAN,1                ¦ NAN|null / NAN|1
          t / 2024-12-31 24:00 / 2024-02-28T24:00:00 ¦ 2025-01-01 00:00:00 / 2024-02-29 00:00:00
          """)
  void needsNoSetting(String lines, String rows) throws Exception {
    write(lines);
    assertThat(rows("")).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          d / 03/04/2024 / 05/06/2024 / 01/13/2024  ¦ ;dateFormat=dd/MM/yyyy     ¦ line 4, column d: '01/13/2024'
          d / 01/13/2024 / 01/14/2024               ¦ ;s.dateFormat=dd/MM/yyyy   ¦ line 2, column d: '01/13/2024'
          d / 13/04/2024 / 14/04/2024 / 31/04/2024  ¦ ;s.dateFormat=dd/MM/yyyy   ¦ line 4, column d: '31/04/2024'
          d / 2024-03-04 / 2024-05-06 / 2024-01-13  ¦ ;s.dateFormat=yyyy-dd-MM   ¦ line 4, column d: '2024-01-13'
          d / 20240304 / 20240506 / 20241301        ¦ ;s.dateFormat=yyyyMMdd     ¦ line 4, column d: '20241301'
          d / 2024-03-04 / 01/13/2024               ¦ ;s.d.dateFormat=yyyy-MM-dd ¦ line 3, column d: '01/13/2024'
          id;n / 1;1.200 / 2;2.5                    ¦ ;decimal=comma             ¦ line 3, column n: '2.5'
          id;n / 1;1,200 / 2;2,5                    ¦ ;s.decimal=point           ¦ line 3, column n: '2,5'
          id;n / 1;1,5 / 2;<1 / 3;2                 ¦ ;s.n.decimal=comma         ¦ line 3, column n: '<1'
          id,n / 1,2                                ¦ ;s.m.decimal=comma         ¦ has no column m, which s.m.decimal names
          id,n / 1,2                                ¦ ;s.n.decimal=comma;s.types=n DATE ¦ ;s.n.decimal cannot apply
          id,n / 1,2 / 2,2.5                        ¦ ;s.types=n BIGINT          ¦ row 2, column n: '2.5' does not fit BIGINT
          d / 2024-03-04 10:00                      ¦ ;s.types=d DATE            ¦ row 1, column d: '2024-03-04 10:00:00' has a time
          d / 1704448800123                         ¦ ;s.types=d EPOCH_SECONDS   ¦ row 1, column d: '1704448800123' is not a time
          id,n / 1,2                                ¦ ;t.decimal=comma           ¦ t.decimal names a table that is not in
          id,n / 1,2                                ¦ ;s.n.encoding=UTF-8        ¦ only decimal and dateFormat can name a column
          """)
  void aSettingIsNeverOverruled(String lines, String setting, String message) throws Exception {
    write(lines);
    assertThatThrownBy(() -> rows(setting)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          d,e,n / 3/4/2024,2024-05-06,20240101      ¦ ;dateFormat=dd/MM/yyyy ¦ 2024-04-03|2024-05-06|20240101
          d,e / 03/04/2024,03/04/2024               ¦ ;dateFormat=dd/MM/yyyy;s.e.dateFormat=MM/dd/yyyy ¦ 2024-04-03|2024-03-04
          d / 20240131 24:00 / 20240131 10:00       ¦ ;dateFormat=yyyyMMdd HH:mm ¦ 2024-02-01 00:00:00 / 2024-01-31 10:00:00
          d / 20240131T10:00+01                     ¦ ;dateFormat=yyyyMMdd ¦ 2024-01-31 10:00:00+01
          s,ms / 1.5,-1                             ¦ ;types=s EPOCH_SECONDS;s.types=ms EPOCH_MILLIS ¦ 1970-01-01 00:00:01.5|1969-12-31 23:59:59.999
          a,"b, c" / 1,2                            ¦ ;s.csv.types=a DOUBLE;s.csv.types="b, c" DOUBLE ¦ 1.0|2.0
          a,A,a_2 / 1,2,3                           ¦ ;s.types=a_3 DOUBLE ¦ 1|2.0|3
          """)
  void obeysItsSettings(String lines, String settings, String rows) throws Exception {
    write(lines);
    assertThat(rows(settings)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          9 / 10 / 08 / 100           ¦ line 4, column c: '08'  ¦ ;s.types=c NUMERIC ¦ 100
          1:20 / 10 / 11 / x          ¦ line 5, column c: 'x'   ¦ ;s.types=c VARCHAR ¦ x
          - / - / 9 / 10 / 100        ¦ line 2, column c: '-'   ¦ ;s.types=c VARCHAR ¦ 9
          $9 / $10                    ¦ line 2, column c: '$9'  ¦ ;s.types=c VARCHAR ¦ $9
          8:30 / 9:15                 ¦ line 2, column c: '8:30' ¦ ;s.types=c TIME ¦ 09:15:00
          23:00 / 24:00               ¦ line 3, column c: '24:00' ¦ ;s.types=c VARCHAR ¦ 24:00
          25.03.24 / 01.04.24         ¦ line 2, column c: '25.03.24' ¦ ;s.c.dateFormat=d.M.yy ¦ 2024-04-01
          """)
  void warnsOfValuesThatAreText(String cells, String place, String setting, String greatest)
      throws Exception {
    write("c / " + cells);
    String sql = "SELECT MAX(c) FROM s";
    assertThat(Folder.warnings(path, "", sql)).singleElement().asString().contains(place, setting);
    assertThat(Folder.warnings(path, setting, sql)).isEmpty();
    assertThat(Folder.query(path, setting, sql)).containsExactly(greatest);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c / 105 / 007",
        "c / a / b / 1 / 2",
        "c / 01-701-1015 / 01-701-1023",
        "aedtc / 2024-01-05 / 2024-02"
      })
  void doesNotWarnOfText(String lines) throws Exception {
    write(lines);
    assertThat(Folder.warnings(path, "", "TABLE s")).isEmpty();
  }

  /** The blocks are 256 KB, so these files end before, at and after the end of the first. */
  @ParameterizedTest
  @ValueSource(strings = {"Total,1\n", "Total,1\n\n,\n,\n", "Total,1\n\nSource: the lab\nPage 1\n"})
  void findsTheLastRowsWhereverABlockEnds(String last) throws Exception {
    int rows = 2_600;
    String body = ("k".repeat(97) + ",1\n").repeat(rows);
    for (int beyond = -1; beyond <= last.length() + 1; beyond++) {
      String header = "k".repeat((1 << 18) + beyond - body.length() - last.length() - 3) + ",v\n";
      Files.writeString(path.resolve("s.csv"), header + body + last);
      String sql = "SELECT SUM(v) FROM s";
      assertThatThrownBy(() -> Folder.query(path, "", sql))
          .hasMessageContaining("line 2602: this looks like a row of totals");
      assertThat(Folder.query(path, ";totalsRow=skip;notes=skip", sql)).containsExactly("2600");
    }
  }

  @Test
  void refusesGzipThatExpandsBeyondTheLimit() throws Exception {
    byte[] rows = ("x".repeat(1021) + ",1\n").repeat(1024).getBytes(UTF_8);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(path.resolve("s.csv.gz")))) {
      for (int megabytes = 0; megabytes < 70; megabytes++) {
        out.write(rows);
      }
    }
    assertThatThrownBy(() -> rows(";headerLine=0"))
        .hasMessageContaining("s.csv.gz expands to over 64 MB");
  }
}
