package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.core.Fault.CANCELED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.JavaCell;

/** Whatever stops a spilling match, it leaves no file open and no memory reserved. */
class SpillTest {
  private final MemoryBudget budget = MemoryBudget.of(200_000);
  private final List<SeekableByteChannel> channels = new ArrayList<>();
  private int callsLeft = Integer.MAX_VALUE;

  @TempDir Path folder;

  private static RowSource rows() {
    return Plans.source(
        LongStream.range(0, 3_000).mapToObj(i -> new Object[] {i % 7, i * 31 % 1_000}).toList());
  }

  /** A file whose reads and writes begin to fail when the calls run out. */
  private SpillFile faultyFile() {
    try {
      SeekableByteChannel real =
          Files.newByteChannel(
              Files.createTempFile(folder, "", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
      channels.add(real);
      InvocationHandler handler =
          (proxy, method, arguments) -> {
            if (!method.getName().equals("close") && callsLeft-- <= 0) {
              throw new IOException("No space left on device");
            }
            return method.invoke(real, arguments);
          };
      Class<?>[] type = {SeekableByteChannel.class};
      return new SpillFile(
          (SeekableByteChannel) Proxy.newProxyInstance(null, type, handler), folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private MatchResult run(Runnable checkCanceled) {
    return new MatchOperator(
            Plans.ofLongs(Plans.BACK), new MatchContext(budget, this::faultyFile, checkCanceled))
        .run(rows(), rows());
  }

  private void assertNothingIsHeld() {
    assertThat(channels).noneMatch(SeekableByteChannel::isOpen);
    assertThat(budget.reserved()).isZero();
  }

  @Test
  void aFullDiskAtAnyPointIsAClearError() {
    run(() -> {}).close();
    assertThat(channels).isNotEmpty();
    assertNothingIsHeld();
    int calls = Integer.MAX_VALUE - callsLeft;
    for (int allowed = 0; allowed < calls; allowed += 7) {
      callsLeft = allowed;
      assertThatThrownBy(() -> run(() -> {}))
          .hasMessageContainingAll(
              "No space left on device", folder.toString(), "rollingmatch.spillDirectory")
          .hasRootCauseInstanceOf(IOException.class)
          .hasFieldOrPropertyWithValue("fault", Fault.IO);
      assertNothingIsHeld();
    }
  }

  @Test
  void aCancelAtAnyPointFreesEverything() {
    AtomicInteger checks = new AtomicInteger();
    run(checks::incrementAndGet).close();
    assertThat(checks.get()).isGreaterThan(20);
    for (int allowed = 0; allowed < checks.get(); allowed++) {
      AtomicInteger left = new AtomicInteger(allowed);
      Runnable check =
          () -> {
            if (left.getAndDecrement() == 0) {
              throw CANCELED.error("stop");
            }
          };
      assertThatThrownBy(() -> run(check)).hasMessage("stop");
      assertNothingIsHeld();
    }
  }

  @Test
  void aKeyTooLargeForAPairTestsBudgetLeavesNoFile() {
    MatchPlan plain = Plans.ofLongs(Plans.BACK);
    MatchPlan plan =
        new MatchPlan(
            Plans.BACK,
            List.of(),
            plain.left(),
            plain.master(),
            Optional.of((l, m) -> true),
            plain.spelling());
    new MatchOperator(plan, new MatchContext(budget, this::faultyFile, () -> {}))
        .run(rows(), rows())
        .close();
    assertNothingIsHeld();
  }

  @Test
  void filesGoWhereThePropertySaysAndVanish() throws IOException {
    try {
      System.setProperty(SpillFile.PROPERTY, folder.toString());
      try (SpillFile file = SpillFile.create()) {
        file.append(ByteBuffer.wrap(new byte[] {1, 2}));
        assertThatThrownBy(() -> file.read(1, ByteBuffer.allocate(2)))
            .hasMessageContaining("ends early");
      }
      assertThat(folder).isEmptyDirectory();
      System.setProperty(SpillFile.PROPERTY, folder.resolve("missing").toString());
      assertThatThrownBy(SpillFile::create).hasMessageContaining("missing");
    } finally {
      System.clearProperty(SpillFile.PROPERTY);
    }
  }

  @Test
  void concurrentMatchesShareOneBudget() {
    MatchOperator operator =
        new MatchOperator(Plans.ofLongs(Plans.BACK), MatchContext.shared(() -> {}));
    assertThat(MemoryBudget.shared().limit()).isEqualTo(Runtime.getRuntime().maxMemory() / 3);
    try (MatchResult first = operator.run(rows(), rows())) {
      assertThat(first.spilled()).isFalse();
      System.setProperty(
          MemoryBudget.PROPERTY, MemoryBudget.shared().reserved() * 3 / 2 / 1024 + "K");
      operator = new MatchOperator(Plans.ofLongs(Plans.BACK), MatchContext.shared(() -> {}));
      try (MatchResult second = operator.run(rows(), rows())) {
        assertThat(second.spilled()).isTrue();
      }
      System.setProperty(MemoryBudget.PROPERTY, "2 GB");
      assertThat(MemoryBudget.shared().limit()).isEqualTo(2L << 30);
      System.setProperty(MemoryBudget.PROPERTY, "lots");
      assertThatThrownBy(MemoryBudget::shared).hasMessageContaining("512m");
    } finally {
      System.clearProperty(MemoryBudget.PROPERTY);
    }
  }

  @ParameterizedTest
  @CsvSource({"10, 10, false", "10, 30000, true", "5000, 10, true", "0, 10, false"})
  void anInputInColumnsIsTakenWholeOrReadByRows(int rows, int keyLength, boolean spills) {
    String key = "k".repeat(keyLength);
    RowSource byRow =
        Plans.source(LongStream.range(0, rows).mapToObj(i -> new Object[] {key, i}).toList());
    RowSource master =
        new RowSource() {
          @Override
          public boolean next(Object[] row) {
            assertThat(spills).isTrue();
            return byRow.next(row);
          }

          @Override
          public Optional<Columns> columns() {
            return Optional.of(new Columns(rows, List.of(row -> key, row -> (long) row)));
          }
        };
    MatchPlan plan =
        Plans.of(Plans.BACK, JavaCell.STRING, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
    try (MatchResult result =
        new MatchOperator(plan, new MatchContext(budget, this::faultyFile, () -> {}))
            .run(Plans.pairs(key, 9_999L), master)) {
      MatchCursor cursor = result.open();
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.master(1)).isEqualTo(rows == 0 ? null : (Object) (rows - 1L));
      assertThat(result.spilled()).isEqualTo(spills);
      assertThat(result.warnings()).isEmpty();
    }
    assertNothingIsHeld();
  }

  @Test
  void longCellsCountAgainstTheBudgetAndComeBackWhole() {
    String key = "\ud800é".repeat(30_000);
    MatchPlan plan =
        Plans.of(Plans.BACK, JavaCell.STRING, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
    try (MatchResult result =
        new MatchOperator(plan, new MatchContext(budget, this::faultyFile, () -> {}))
            .run(Plans.pairs(key, 5L), Plans.pairs(key, 1L, key, 4L, key, 6L))) {
      MatchCursor cursor = result.open();
      assertThat(result.spilled() && cursor.next()).isTrue();
      assertThat(List.of(cursor.master(0), cursor.master(1))).containsExactly(key, 4L);
    }
  }
}
