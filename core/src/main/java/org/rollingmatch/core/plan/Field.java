package org.rollingmatch.core.plan;

/**
 * A cell of a left or master row.
 *
 * @param name the column or expression as the user knows it, for messages
 */
public record Field(int index, String name) {}
