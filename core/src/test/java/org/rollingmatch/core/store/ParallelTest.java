package org.rollingmatch.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ParallelTest {
  /** After a failure the caller frees files, which no thread may then still be reading. */
  @Test
  void aFailureIsThrownOnceAllWorkHasEnded() {
    Thread caller = Thread.currentThread();
    CountDownLatch started = new CountDownLatch(1);
    AtomicInteger atWork = new AtomicInteger();
    RuntimeException failure = new ArithmeticException();
    assertThatThrownBy(
            () ->
                Parallel.each(
                    2,
                    part -> {
                      if (Thread.currentThread().equals(caller)) {
                        await(started, 1_000);
                        throw failure;
                      }
                      atWork.incrementAndGet();
                      started.countDown();
                      await(new CountDownLatch(1), 100);
                      atWork.decrementAndGet();
                    }))
        .isSameAs(failure);
    assertThat(atWork).hasValue(0);
  }

  private static void await(CountDownLatch latch, int millis) {
    try {
      latch.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
