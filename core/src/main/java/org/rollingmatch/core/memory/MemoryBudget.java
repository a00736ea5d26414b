package org.rollingmatch.core.memory;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The heap that concurrent matches may hold between them. What does not fit goes to disk. */
public final class MemoryBudget {
  /** The system property that sets the shared budget, such as {@code 512m}. */
  public static final String PROPERTY = "rollingmatch.memory";

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}) *([kmg]?)b?");
  private static final AtomicLong SHARED_RESERVED = new AtomicLong();

  private final long limit;
  private final AtomicLong reserved;

  private MemoryBudget(long limit, AtomicLong reserved) {
    this.limit = limit;
    this.reserved = reserved;
  }

  /** A budget of its own. */
  public static MemoryBudget of(long bytes) {
    return new MemoryBudget(bytes, new AtomicLong());
  }

  /** The budget of this JVM: what {@link #PROPERTY} says now, or a third of the heap. */
  public static MemoryBudget shared() {
    String setting = System.getProperty(PROPERTY);
    long limit = setting == null ? Runtime.getRuntime().maxMemory() / 3 : parse(setting);
    return new MemoryBudget(limit, SHARED_RESERVED);
  }

  private static long parse(String setting) {
    Matcher size = SIZE.matcher(setting.strip());
    if (!size.matches()) {
      throw INVALID_OPTION.error(
          "%s is '%s', which is not a size. Write it like 512m or 4g.", PROPERTY, setting);
    }
    String unit = size.group(2).toLowerCase(Locale.ROOT);
    int power = unit.isEmpty() ? 0 : "kmg".indexOf(unit) + 1;
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
  }

  public long limit() {
    return limit;
  }

  /** The bytes that are reserved now. */
  public long reserved() {
    return reserved.get();
  }

  /** Reserves bytes if they fit. The caller releases them. */
  public boolean tryReserve(long bytes) {
    return reserved.getAndUpdate(held -> held + bytes <= limit ? held + bytes : held) + bytes
        <= limit;
  }

  public void release(long bytes) {
    reserved.addAndGet(-bytes);
  }
}
