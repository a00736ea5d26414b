package org.rollingmatch.calcite;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.ChainedRelMetadataProvider;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataDef;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.ReflectiveRelMetadataProvider;
import org.apache.calcite.rel.metadata.RelColumnOrigin;
import org.apache.calcite.rel.metadata.RelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.rel.RollingMatch;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.OutputRows;

/**
 * What the planner may know of a match. The handlers are public only for the code that Calcite
 * generates to call them.
 */
public final class RollingMatchMetadata {
  /** These handlers, and then Calcite's own. */
  public static final RelMetadataProvider PROVIDER =
      ChainedRelMetadataProvider.of(
          List.of(
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new Order(), BuiltInMetadata.Collation.Handler.class),
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new Keys(), BuiltInMetadata.UniqueKeys.Handler.class),
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new Uniqueness(), BuiltInMetadata.ColumnUniqueness.Handler.class),
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new MostRows(), BuiltInMetadata.MaxRowCount.Handler.class),
              ReflectiveRelMetadataProvider.reflectiveSource(
                  new Origins(), BuiltInMetadata.ColumnOrigin.Handler.class),
              DefaultRelMetadataProvider.INSTANCE));

  private RollingMatchMetadata() {}

  private static int leftCount(RollingMatch match) {
    return match.getLeft().getRowType().getFieldCount();
  }

  private static boolean givesLeftRowsOnce(RollingMatch match) {
    return switch (OutputRows.of(match.options())) {
      case EACH_LEFT_ROW, SOME_LEFT_ROWS -> true;
      case REPEATED_LEFT_ROWS, ALSO_UNUSED_ROWS -> false;
    };
  }

  /** The left's order. */
  public static final class Order implements MetadataHandler<BuiltInMetadata.Collation> {
    @Override
    public MetadataDef<BuiltInMetadata.Collation> getDef() {
      return BuiltInMetadata.Collation.DEF;
    }

    public @Nullable ImmutableList<RelCollation> collations(
        RollingMatch match, RelMetadataQuery mq) {
      return match.keepsLeftOrder() ? mq.collations(match.getLeft()) : null;
    }
  }

  /** The left's unique keys. */
  public static final class Keys implements MetadataHandler<BuiltInMetadata.UniqueKeys> {
    @Override
    public MetadataDef<BuiltInMetadata.UniqueKeys> getDef() {
      return BuiltInMetadata.UniqueKeys.DEF;
    }

    public @Nullable Set<ImmutableBitSet> getUniqueKeys(
        RollingMatch match, RelMetadataQuery mq, boolean ignoreNulls) {
      return givesLeftRowsOnce(match) ? mq.getUniqueKeys(match.getLeft(), ignoreNulls) : null;
    }
  }

  /** Columns are unique if those among them that are the left's are. Otherwise it is unknown. */
  public static final class Uniqueness
      implements MetadataHandler<BuiltInMetadata.ColumnUniqueness> {
    @Override
    public MetadataDef<BuiltInMetadata.ColumnUniqueness> getDef() {
      return BuiltInMetadata.ColumnUniqueness.DEF;
    }

    public @Nullable Boolean areColumnsUnique(
        RollingMatch match, RelMetadataQuery mq, ImmutableBitSet columns, boolean ignoreNulls) {
      Boolean unique =
          mq.areColumnsUnique(match.getLeft(), columns.get(0, leftCount(match)), ignoreNulls);
      return (givesLeftRowsOnce(match) && Objects.equals(unique, true)) ? unique : null;
    }
  }

  /** No more rows than the left has, unless TAKE, RIGHT or FULL adds some. */
  public static final class MostRows implements MetadataHandler<BuiltInMetadata.MaxRowCount> {
    @Override
    public MetadataDef<BuiltInMetadata.MaxRowCount> getDef() {
      return BuiltInMetadata.MaxRowCount.DEF;
    }

    public @Nullable Double getMaxRowCount(RollingMatch match, RelMetadataQuery mq) {
      Double left = mq.getMaxRowCount(match.getLeft());
      Double master = mq.getMaxRowCount(match.getRight());
      double masterRows = master == null ? Double.POSITIVE_INFINITY : master;
      double each =
          match.options().form() == MatchOptions.Form.TAKEN_ROWS
              ? Math.max(1, Math.min(masterRows, match.mostTaken().orElse(masterRows)))
              : 1;
      double unused = match.options().join().addsUnusedRows() ? masterRows : 0;
      return left == null ? null : (left == 0 ? 0 : left * each) + unused;
    }
  }

  /** A column comes from its own input; a computed column from no table. */
  public static final class Origins implements MetadataHandler<BuiltInMetadata.ColumnOrigin> {
    @Override
    public MetadataDef<BuiltInMetadata.ColumnOrigin> getDef() {
      return BuiltInMetadata.ColumnOrigin.DEF;
    }

    public @Nullable Set<RelColumnOrigin> getColumnOrigins(
        RollingMatch match, RelMetadataQuery mq, int column) {
      int masterColumn = column - leftCount(match);
      if (masterColumn < 0) {
        return mq.getColumnOrigins(match.getLeft(), column);
      }
      return masterColumn < match.getRight().getRowType().getFieldCount()
          ? mq.getColumnOrigins(match.getRight(), masterColumn)
          : Set.of();
    }
  }
}
