package org.rollingmatch.files.engine;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import org.h2.api.JavaObjectSerializer;

/**
 * Refuses to serialize or deserialize Java objects. H2's default would run the code of any class
 * that a statement's bytes name. This is not part of the API: it is public because H2 creates it
 * from its name.
 */
public final class NoJavaObjects implements JavaObjectSerializer {
  @Override
  public byte[] serialize(Object value) throws SQLException {
    throw UNSUPPORTED
        .error(
            "A files: URL takes no Java objects, such as this %s. Pass text, a number, a date or"
                + " bytes.",
            value.getClass().getName())
        .toSqlException();
  }

  @Override
  public Object deserialize(byte[] bytes) throws SQLException {
    throw UNSUPPORTED
        .error(
            "A files: URL does not turn a JAVA_OBJECT into an object, since that can run Java code."
                + " CAST it to VARBINARY, or use getBytes.")
        .toSqlException();
  }
}
