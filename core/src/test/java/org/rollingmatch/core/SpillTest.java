package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.core.Fault.CANCELED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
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
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.operator.MatchResult.Storage;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.JavaCell;

/** Whatever stops a spilling match, it leaves no file open and no memory reserved. */
class SpillTest {
  private final MemoryBudget budget = MemoryBudget.of(200_000);
  private final List<SeekableByteChannel> channels = new ArrayList<>();
  private int callsLeft = Integer.MAX_VALUE;

  @TempDir Path folder;

  private static RowSource rows(int count) {
    return Plans.source(
        LongStream.range(0, count).mapToObj(i -> new Object[] {i % 97, i * 31 % 1_000}).toList());
  }

  private static RowSource rows() {
    return rows(3_000);
  }

  /** A file whose reads and writes begin to fail when the calls run out. */
  private SpillFile faultyFile() {
    try {
      FileChannel real =
          FileChannel.open(
              Files.createTempFile(folder, "", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
      channels.add(real);
      return new SpillFile(new FaultyChannel(real, () -> callsLeft-- <= 0), folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private enum Way {
    PARTS,
    TAKE_IN_PARTS,
    SORT
  }

  /** One key of a window without limits cannot be cut. */
  private MatchResult run(Way way, Runnable checkCanceled) {
    MatchPlan plan = Plans.ofLongs(Plans.BACK);
    if (way != Way.PARTS) {
      plan =
          new MatchPlan(
              Plans.BACK.withWindow(new WindowOptions(WindowOptions.Take.COUNT, false, List.of())),
              way == Way.SORT ? List.of() : plan.keys(),
              List.of(),
              plan.left(),
              plan.master(),
              Optional.empty(),
              new WindowPlan(Limit.parse("1").orElseThrow(), List.of(), List.of()),
              plan.spelling());
    }
    int count = way == Way.SORT ? 3_000 : 12_000;
    MatchResult result =
        new MatchOperator(plan, new MatchContext(budget, this::faultyFile, checkCanceled))
            .run(rows(count), rows(count));
    assertThat(result.storage())
        .isEqualTo(way == Way.SORT ? Storage.SORTED_ON_DISK : Storage.IN_PARTS);
    return result;
  }

  private void assertNothingIsHeld() {
    assertThat(channels).noneMatch(SeekableByteChannel::isOpen);
    assertThat(budget.reserved()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aFullDiskAtAnyPointIsAClearError(Way way) {
    run(way, () -> {}).close();
    assertThat(channels).isNotEmpty();
    assertNothingIsHeld();
    int calls = Integer.MAX_VALUE - callsLeft;
    for (int allowed = 0; allowed < calls; allowed += 1 + calls / 50) {
      callsLeft = allowed;
      assertThatThrownBy(() -> run(way, () -> {}))
          .hasMessageContainingAll(
              "No space left on device", folder.toString(), "rollingmatch.spillDirectory")
          .hasRootCauseInstanceOf(IOException.class)
          .hasFieldOrPropertyWithValue("fault", Fault.IO);
      assertNothingIsHeld();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCancelAtAnyPointFreesEverything(Way way) {
    AtomicInteger checks = new AtomicInteger();
    run(way, checks::incrementAndGet).close();
    assertThat(checks.get()).isGreaterThan(20);
    for (int allowed = 0; allowed < checks.get(); allowed += 1 + checks.get() / 50) {
      AtomicInteger left = new AtomicInteger(allowed);
      Runnable check =
          () -> {
            if (left.getAndDecrement() == 0) {
              throw CANCELED.error("stop");
            }
          };
      assertThatThrownBy(() -> run(way, check)).hasMessage("stop");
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
  void anInputInColumnsIsReadAsThose(int rows, int keyLength, boolean spills) {
    String key = "k".repeat(keyLength);

    RowSource master =
        new RowSource() {
          @Override
          public boolean next(Object[] row) {
            throw new AssertionError("the columns have every row");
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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEmptyInputInColumnsGoesWithAKeyThatIsSliced(boolean leftIsEmpty) {
    RowSource empty =
        new RowSource() {
          @Override
          public boolean next(Object[] row) {
            return false;
          }

          @Override
          public Optional<Columns> columns() {
            return Optional.of(new Columns(0, List.of(row -> 0L, row -> 0L)));
          }
        };
    MatchOperator operator =
        new MatchOperator(
            Plans.ofLongs(Plans.BACK), new MatchContext(budget, this::faultyFile, () -> {}));
    try (MatchResult result =
        leftIsEmpty ? operator.run(empty, rows(50_000)) : operator.run(rows(50_000), empty)) {
      assertThat(result.storage()).isEqualTo(Storage.IN_PARTS);
      assertThat(result.size()).isEqualTo(leftIsEmpty ? 0 : 50_000);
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
