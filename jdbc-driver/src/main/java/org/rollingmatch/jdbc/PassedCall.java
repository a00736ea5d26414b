package org.rollingmatch.jdbc;

import java.sql.CallableStatement;

/** A callable statement, which never has a match. */
final class PassedCall extends PassedStatement implements ForwardingCallableStatement {
  PassedCall(MatchConnection connection, UserStatement sql, CallableStatement inner) {
    super(connection, sql, inner);
  }

  @Override
  public CallableStatement innerCallable() {
    return (CallableStatement) innerPrepared();
  }
}
