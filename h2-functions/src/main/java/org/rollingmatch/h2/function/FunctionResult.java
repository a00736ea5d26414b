package org.rollingmatch.h2.function;

import java.sql.ResultSet;
import org.h2.result.ResultInterface;

/**
 * The rows of a table function. H2 streams them, with their exact values, only if the declared type
 * is both of these; a plain {@code ResultSet} it copies whole, through JDBC types.
 */
public interface FunctionResult extends ResultSet, ResultInterface {}
