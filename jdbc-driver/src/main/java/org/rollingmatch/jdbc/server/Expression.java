package org.rollingmatch.jdbc.server;

/** An expression, with the type that the server gives it. */
public record Expression(String sql, ColumnType type) {}
