package org.rollingmatch.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.sql.SQLException;
import java.sql.Types;
import org.h2.tools.SimpleResultSet;
import org.junit.jupiter.api.Test;

class CsvFormatTest {
  /** The column is as PostgreSQL's driver describes it. */
  @Test
  void moneyStaysOneCell() throws SQLException, IOException {
    SimpleResultSet rows = new SimpleResultSet();
    rows.addColumn("price", Types.DOUBLE, "money", 0, 0);
    rows.addColumn("n", Types.INTEGER, "int4", 0, 0);
    rows.addRow("$1,234.50", 1);
    StringWriter out = new StringWriter();
    CsvFormat.COMMAS.write(new TextRows(rows, () -> {}), out);
    assertThat(out).hasToString("price,n\n\"$1,234.50\",1\n");
  }
}
