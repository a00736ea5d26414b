package org.rollingmatch.files;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import org.h2.api.JavaObjectSerializer;

/**
 * Stands in for Java's serialization, which would run the code of any class that a statement's
 * bytes name. Not part of the API: it is public because H2 makes it from its name.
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
