package org.rollingmatch.jdbc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;

class FilesContractTest extends JdbcContract {
  @TempDir Path folder;

  @Override
  String schema() {
    return "FILES";
  }

  @Override
  Db open() throws IOException, SQLException {
    Files.writeString(
        folder.resolve("a.csv"), "id,time\n1,-1\n1,2\n1,5\n1,10\n2,2\n2,5\n2,10\n2,16\n");
    Files.writeString(
        folder.resolve("b.csv"),
        "id,time,val\n1,4,B\n1,1,A\n1,6,C\n1,10,D\n2,2,E\n2,5,F\n2,10,G\n2,10,H\n");
    return Db.open("jdbc:rollingmatch:files:" + folder);
  }
}
