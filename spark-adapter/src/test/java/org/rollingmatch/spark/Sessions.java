package org.rollingmatch.spark;

import org.apache.spark.sql.SparkSession;

/** Spark on loopback, with the extension. */
final class Sessions {
  private Sessions() {}

  /**
   * A session with settings and views of its own, on the one local Spark of this JVM: two threads,
   * and two attempts for each task.
   */
  static SparkSession local() {
    SparkSession session = builder("local[2, 2]").getOrCreate().newSession();
    SparkSession.setActiveSession(session);
    return session;
  }

  static SparkSession.Builder builder(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.sql.extensions", RollingMatchExtensions.class.getName())
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.warehouse.dir", "target/warehouse")
        .config("spark.sql.shuffle.partitions", 3)
        .config("spark.sql.adaptive.coalescePartitions.enabled", false)
        .config("spark.sql.datetime.java8API.enabled", true)
        .config("spark.sql.timeType.enabled", true);
  }
}
