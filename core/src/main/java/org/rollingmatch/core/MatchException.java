package org.rollingmatch.core;

import java.io.Serializable;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that the user can mend. Our own bugs are {@link IllegalStateException}s. */
public final class MatchException extends RuntimeException {
  /** The part of a match at fault, which a front end can find in the user's text. */
  public enum Part {
    ROLL,
    TO,
    THROUGH,
    BACK_LIMIT,
    FORWARD_LIMIT,
    PREFER,
    ENDS,
    KEEP,
    TAKE,
    CHOOSE,
    MEASURES
  }

  /** A place in the user's text. Both numbers count from 1. */
  public record Place(int line, int column) implements Serializable {
    /** The place as a message gives it. */
    @Override
    public String toString() {
      return "(line " + line + ", column " + column + ")";
    }
  }

  private final Fault fault;
  private final String reason;
  private final @Nullable Part part;
  private final @Nullable Place place;

  MatchException(Fault fault, String reason, @Nullable Part part, @Nullable Place place) {
    super(place == null ? reason : reason + " " + place);
    this.fault = fault;
    this.reason = reason;
    this.part = part;
    this.place = place;
  }

  public Fault fault() {
    return fault;
  }

  /** The message without its place. */
  public String reason() {
    return reason;
  }

  public Optional<Place> place() {
    return Optional.ofNullable(place);
  }

  public Optional<Part> part() {
    return Optional.ofNullable(part);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The same error, blaming a part of the match. */
  public MatchException in(Part part) {
    return withSameCause(new MatchException(fault, reason, part, place));
  }

  /** The same error, naming a place in the user's text. Both numbers count from 1. */
  public MatchException at(int line, int column) {
    return withSameCause(new MatchException(fault, reason, null, new Place(line, column)));
  }

  /** The same error in other words. */
  public MatchException saying(String otherReason) {
    return withSameCause(new MatchException(fault, otherReason, part, place));
  }

  private MatchException withSameCause(MatchException copy) {
    Throwable cause = getCause();
    return cause == null ? copy : copy.causedBy(cause);
  }

  /** Records the cause, and returns this error. */
  public MatchException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  /** The error as JDBC callers expect it. */
  public SQLException toSqlException() {
    String state = fault.sqlState();
    return switch (state.substring(0, 2)) {
      case "42" -> new SQLSyntaxErrorException(getMessage(), state, this);
      case "22" -> new SQLDataException(getMessage(), state, this);
      case "0A" -> new SQLFeatureNotSupportedException(getMessage(), state, this);
      default -> new SQLException(getMessage(), state, this);
    };
  }
}
