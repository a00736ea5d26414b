package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.rollingmatch.cli.Run.run;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random tables of every type, in every format. Each is read back with the same values, or else is
 * refused at a cell that the manual says the format cannot hold. {@code -Dtimes=20} tries more.
 */
class RoundTripTest {
  private static final int SEEDS = 24 * Integer.getInteger("times", 1);
  private static final BigDecimal MOST_EXACT = BigDecimal.valueOf(1L << 53);
  private static final Object REFUSED = "refused";
  private static final List<String> TYPES =
      List.of(
          "BOOLEAN",
          "SMALLINT",
          "INTEGER",
          "BIGINT",
          "NUMERIC(7, 2)",
          "NUMERIC(18, 6)",
          "NUMERIC(38, 10)",
          "DECFLOAT",
          "REAL",
          "DOUBLE",
          "DATE",
          "TIME(9)",
          "TIMESTAMP(9)",
          "TIMESTAMP(9) WITH TIME ZONE",
          "VARCHAR",
          "VARBINARY");
  private static final List<String> PIECES =
      List.of(
          "a",
          "Z",
          "é",
          "東",
          "😀",
          "'",
          "\"",
          ",",
          ";",
          "<&>",
          "_x0041_",
          "a\tb",
          "a\nb",
          "a  b",
          "\\",
          "a\u0001b",
          "007",
          "1e3");

  @TempDir Path folder;

  /** A table's columns after the first, which numbers the rows. */
  private record Table(List<String> types, List<List<Object>> rows) {}

  /** Only one column in several is <em>wild</em>, with values that some format cannot hold. */
  private static Table randomTable(int seed) {
    Random random = new Random(seed);
    List<String> types =
        IntStream.range(0, 4).mapToObj(i -> TYPES.get((seed * 3 + i * 5) % TYPES.size())).toList();
    int wild = random.nextInt(8);
    List<List<Object>> rows = new ArrayList<>();
    for (int count = seed % 8 == 0 ? seed / 8 % 2 : 1 + random.nextInt(40); rows.size() < count; ) {
      rows.add(
          IntStream.range(0, types.size())
              .mapToObj(i -> random.nextInt(6) == 0 ? null : value(types.get(i), random, i == wild))
              .toList());
    }
    return new Table(types, rows);
  }

  private static Object value(String type, Random random, boolean wild) {
    LocalDate date =
        LocalDate.ofEpochDay(
            wild ? random.nextInt(-900_000, 3_100_000) : random.nextInt(-25_566, 40_000));
    long step = wild && random.nextBoolean() ? 1 : 1_000;
    LocalTime time =
        LocalTime.ofNanoOfDay(
            random.nextInt(9) == 0
                ? 86_400_000_000_000L - step
                : random.nextLong(86_400_000_000_000L) / step * step);
    return switch (type) {
      case "BOOLEAN" -> random.nextBoolean();
      case "SMALLINT" -> BigDecimal.valueOf((short) random.nextInt());
      case "INTEGER" -> BigDecimal.valueOf(random.nextInt());
      case "BIGINT" -> BigDecimal.valueOf(random.nextLong() >> (wild ? random.nextInt(14) : 11));
      case "NUMERIC(7, 2)" -> BigDecimal.valueOf(random.nextInt(-9_999_999, 9_999_999), 2);
      case "NUMERIC(18, 6)" -> BigDecimal.valueOf(random.nextLong() >> 5, 6);
      case "NUMERIC(38, 10)" ->
          new BigDecimal(new BigInteger(wild ? 125 : 80, random), 10).negate();
      case "DECFLOAT" ->
          BigDecimal.valueOf(random.nextInt(), wild ? random.nextInt(-14, 15) : random.nextInt(9));
      case "REAL", "DOUBLE" -> floating(type, random, wild);
      case "DATE" -> date;
      case "TIME(9)" -> time;
      case "TIMESTAMP(9)" -> date.atTime(time);
      case "TIMESTAMP(9) WITH TIME ZONE" ->
          date.atTime(time).atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-40, 40)));
      case "VARCHAR" ->
          "x"
              + random
                  .ints(random.nextInt(wild ? 120 : 6), 0, PIECES.size())
                  .mapToObj(PIECES::get)
                  .collect(Collectors.joining());
      default -> ByteBuffer.wrap(new BigInteger(60, random).toByteArray());
    };
  }

  private static Object floating(String type, Random random, boolean wild) {
    double value =
        wild && random.nextInt(20) == 0
            ? Double.NaN
            : random.nextGaussian()
                * Math.pow(10, random.nextInt(-12, 12) * (wild && type.equals("DOUBLE") ? 8 : 1));
    return type.equals("REAL") ? (Object) (float) value : (Object) value;
  }

  private static String literal(Object value, String type) {
    String text =
        value instanceof ByteBuffer bytes
            ? "X'" + HexFormat.of().formatHex(bytes.array()) + "'"
            : value instanceof LocalTime time
                ? "'" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + "'"
                : value == null ? "NULL" : "'" + value.toString().replace("'", "''") + "'";
    return "CAST(" + text + " AS " + type + ")";
  }

  private static String script(Table table) {
    StringBuilder sql = new StringBuilder("CREATE TABLE w (id INT");
    IntStream.range(0, table.types.size())
        .forEach(i -> sql.append(", c" + i + " " + table.types.get(i)));
    sql.append(");\n");
    for (int row = 0; row < table.rows.size(); row++) {
      sql.append("INSERT INTO w VALUES (").append(row);
      for (int i = 0; i < table.types.size(); i++) {
        sql.append(", ").append(literal(table.rows.get(row).get(i), table.types.get(i)));
      }
      sql.append(");\n");
    }
    return sql.toString();
  }

  /** What a format makes of a value, given all those of its column. */
  private static Object expected(String format, Object value, List<Object> column) {
    return switch (format) {
      case "xpt" -> inXpt(value);
      case "xlsx" -> inSheet(value);
      case "json", "ndjson" ->
          value instanceof ByteBuffer || isNaN(value) || !hasYear(value, 1) ? REFUSED : value;
      case "parquet" -> needsNanosBeyondReach(value, column) ? REFUSED : value;
      default ->
          value instanceof ByteBuffer bytes ? HexFormat.of().formatHex(bytes.array()) : value;
    };
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static Object inUtc(Object value) {
    return value instanceof OffsetDateTime time
        ? time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
        : value;
  }

  private static boolean hasYear(Object value, int first) {
    return !(value instanceof Temporal time && time.isSupported(ChronoField.YEAR))
        || (time.get(ChronoField.YEAR) >= first && time.get(ChronoField.YEAR) <= 9999);
  }

  private static boolean needsNanosBeyondReach(Object value, List<Object> column) {
    return inUtc(value) instanceof LocalDateTime time
        && Math.abs(time.toEpochSecond(ZoneOffset.UTC)) > 9_223_200_000L
        && column.stream()
            .anyMatch(
                each -> inUtc(each) instanceof LocalDateTime other && other.getNano() % 1_000 != 0);
  }

  private static Object inDoubles(Object value, int firstYear, long step) {
    if (value instanceof ByteBuffer
        || isNaN(value)
        || !hasYear(inUtc(value), firstYear)
        || (value instanceof BigDecimal exact && exact.abs().compareTo(MOST_EXACT) > 0)) {
      return REFUSED;
    } else if (inUtc(value) instanceof LocalDateTime time) {
      return time.with(rounded(time.toLocalTime(), step));
    }
    return value instanceof Number number
        ? (Object) number.doubleValue()
        : value instanceof LocalTime time ? rounded(time, step) : value;
  }

  private static LocalTime rounded(LocalTime time, long step) {
    return LocalTime.ofNanoOfDay(
        Math.min((time.toNanoOfDay() + step / 2) / step * step, 86_400_000_000_000L - step));
  }

  private static Object inXpt(Object value) {
    boolean tooLong = value instanceof String text && text.getBytes(UTF_8).length > 200;
    boolean beyond =
        value instanceof Double real
            && real != 0
            && (Math.abs(real) < 0x1p-260 || Math.abs(real) >= 0x1p252);
    return tooLong || beyond
        ? REFUSED
        : value instanceof Boolean flag ? (Object) (flag ? 1.0 : 0.0) : inDoubles(value, 1, 1_000);
  }

  private static Object inSheet(Object value) {
    return inDoubles(value, 1900, 1_000_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"xpt", "parquet", "xlsx", "json", "ndjson", "csv", "tsv", "csv.gz", "tsv.gz"})
  void readsBackTheSameValuesOrRefuses(String format) throws IOException, SQLException {
    int written = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = randomTable(seed);
      Path file = Files.createDirectory(folder.resolve("seed" + seed)).resolve("w." + format);
      Run run = run("-c", script(table) + "EXPORT w TO '" + file + "'");
      List<List<Object>> expected =
          table.rows.stream()
              .map(
                  row ->
                      IntStream.range(0, row.size())
                          .mapToObj(
                              i ->
                                  expected(
                                      format,
                                      row.get(i),
                                      table.rows.stream().map(each -> each.get(i)).toList()))
                          .toList())
              .toList();
      if (expected.stream().flatMap(List::stream).anyMatch(cell -> cell == REFUSED)) {
        Matcher place =
            Pattern.compile("Column C(\\d), row (\\d+): .+\\. \\S+").matcher(run.error());
        assertThat(place.find()).as(run.err()).isTrue();
        assertThat(
                expected
                    .get(Integer.parseInt(place.group(2)) - 1)
                    .get(Integer.parseInt(place.group(1))))
            .as("seed %d", seed)
            .isSameAs(REFUSED);
        assertThat(file.getParent()).isEmptyDirectory();
      } else {
        assertThat(run.err()).as("seed %d", seed).isEmpty();
        compare(
            "jdbc:rollingmatch:files:" + file.getParent() + settings(format, table, expected),
            "SELECT * FROM w",
            expected,
            seed,
            format);
        if (format.equals("parquet")) {
          compareInDuckDb(file, table, seed);
        }
        written++;
      }
    }
    assertThat(written).isGreaterThan(SEEDS / 3);
  }

  /** Text has no types, so its reader is told those that it could not see. */
  private static String settings(String format, Table table, List<List<Object>> expected) {
    String types =
        IntStream.range(0, table.types.size())
            .filter(
                i ->
                    table.types.get(i).startsWith("VAR")
                        || expected.stream().anyMatch(row -> !hasYear(row.get(i), 1000)))
            .mapToObj(i -> "c" + i + " VARCHAR")
            .collect(Collectors.joining(", "));
    return format.contains("sv") ? ";types=" + types : "";
  }

  /** Times go as numbers, since its JDBC driver has a calendar and a precision of its own. */
  private static void compareInDuckDb(Path file, Table table, int seed) throws SQLException {
    StringJoiner items = new StringJoiner(", ", "SELECT id, ", " FROM '" + file + "'");
    List<List<Object>> expected =
        table.rows.stream().map(row -> row.stream().map(RoundTripTest::asNumber).toList()).toList();
    for (int i = 0; i < table.types.size(); i++) {
      String type = table.types.get(i);
      items.add(
          (type.equals("DATE")
                  ? "%s - DATE '1970-01-01'"
                  : type.startsWith("TIMESTAMP")
                      ? "epoch_us(%s)"
                      : type.startsWith("TIME")
                          ? "%s::VARCHAR"
                          : type.equals("VARBINARY") ? "lower(hex(%s))" : "%s")
              .formatted("c" + i));
    }
    compare("jdbc:duckdb:", items.toString(), expected, seed, "duckdb");
  }

  private static Object asNumber(Object value) {
    if (inUtc(value) instanceof LocalDateTime time) {
      return Duration.between(LocalDate.EPOCH.atStartOfDay(), time);
    }
    return value instanceof LocalDate date
        ? BigDecimal.valueOf(date.toEpochDay())
        : value instanceof ByteBuffer bytes ? HexFormat.of().formatHex(bytes.array()) : value;
  }

  private static void compare(
      String url, String query, List<List<Object>> expected, int seed, String format)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet rows = connection.createStatement().executeQuery(query)) {
      int count = 0;
      for (; rows.next(); count++) {
        assertThat(rows.getInt(1)).isEqualTo(count);
        for (int i = 0; i < expected.get(count).size(); i++) {
          Object wanted = expected.get(count).get(i);
          assertThat(isSame(rows, i + 2, wanted, format))
              .as(
                  "seed %d, row %d, c%d: %s is not %s",
                  seed, count, i, rows.getString(i + 2), wanted)
              .isTrue();
        }
      }
      assertThat(count).as("seed %d", seed).isEqualTo(expected.size());
    }
  }

  private static boolean isSame(ResultSet rows, int column, Object wanted, String format)
      throws SQLException {
    String text = rows.getString(column);
    if (text == null || wanted == null) {
      // In text, NaN is a mark for a missing number.
      return text == null && (wanted == null || (isNaN(wanted) && format.contains("sv")));
    } else if (wanted instanceof BigDecimal exact) {
      return exact.compareTo(new BigDecimal(text)) == 0;
    } else if (wanted instanceof Float real) {
      return real.equals(rows.getFloat(column));
    } else if (wanted instanceof Duration since1970) {
      return Math.abs(
              since1970.getSeconds() * 1_000_000
                  + since1970.getNano() / 1_000
                  - rows.getLong(column))
          <= 1;
    } else if (wanted instanceof ByteBuffer bytes) {
      return Arrays.equals(bytes.array(), rows.getBytes(column));
    } else if (wanted instanceof OffsetDateTime instant) {
      return instant.isEqual(rows.getObject(column, OffsetDateTime.class));
    } else if (wanted instanceof LocalDateTime time
        && format.equals("xpt")
        && Math.abs(time.getYear() - 1960) > 250) {
      // That far from 1960, a double's steps are longer than a microsecond.
      return Duration.between(time, rows.getObject(column, LocalDateTime.class)).abs().toNanos()
          < 40_000;
    }
    return wanted.equals(
        wanted instanceof LocalTime
            ? LocalTime.parse(text)
            : rows.getObject(column, wanted.getClass()));
  }
}
