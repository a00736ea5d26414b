package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.calcite.source.JdbcSources;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.sql.SqlPlanner;

/** Adds a column to each input for a left and a master value, in one type that rounds neither. */
record PairedColumns(MatchInput left, MatchInput master, RexBuilder rex) {
  /**
   * The roll values of a match.
   *
   * @param written each pair of fields as it was given; plain values are one pair
   * @param columns those of each pair
   * @param masterValue what the master's first column is computed from
   * @param ordered whether they are rows or texts, which have no distance
   */
  record Roll(
      ValuePair<String> names,
      List<ValuePair<RexNode>> written,
      List<MatchPlan.Key> columns,
      RexNode masterValue,
      boolean ordered) {
    Field left() {
      return new Field(columns.get(0).left(), names.left());
    }

    Field master() {
      return new Field(columns.get(0).master(), names.master());
    }

    /** See {@link MatchPlan#rollFields}. */
    List<MatchPlan.Key> fields() {
      return ordered ? List.copyOf(columns) : List.of();
    }

    /** The same, with the master's first field read from another column. */
    Roll withMasterColumn(int column) {
      MatchPlan.Key first = columns.get(0);
      List<MatchPlan.Key> moved = new ArrayList<>(columns);
      moved.set(0, new MatchPlan.Key(first.left(), column, first.nulls(), first.name()));
      return new Roll(names, written, moved, masterValue, ordered);
    }
  }

  /** Adds the columns of two roll values. */
  Roll roll(ValuePair<RexNode> whole, boolean ordered, Function<RexNode, String> name) {
    ValuePair<String> names = new ValuePair<>(name.apply(whole.left()), name.apply(whole.master()));
    List<ValuePair<RexNode>> written =
        ValuePair.ofFields(fields(whole.left()), fields(whole.master()), names);
    List<ValuePair<RexNode>> values = new ArrayList<>();
    List<MatchPlan.Key> columns = new ArrayList<>();
    for (ValuePair<RexNode> field : written) {
      JdbcSources.checkType(left.node(), left.local(field.left()));
      JdbcSources.checkType(master.node(), master.local(field.master()));
      String fieldName = name.apply(field.master());
      ValuePair<RexNode> value = ordered ? inOneOrder(field, fieldName) : field;
      values.add(value);
      columns.add(columns(value, MatchPlan.NullKeys.DISTINCT, fieldName));
    }
    return new Roll(names, written, columns, values.get(0).master(), ordered);
  }

  /** Two values in their common type; empty if the operator cannot compare them as Calcite does. */
  Optional<ValuePair<RexNode>> inOneType(ValuePair<RexNode> values) {
    RexNode from = values.left();
    RexNode to = values.master();
    JdbcSources.checkKey(left.node(), left.local(from), to.getType());
    JdbcSources.checkKey(master.node(), master.local(to), from.getType());
    return Optional.ofNullable(
            rex.getTypeFactory().leastRestrictive(List.of(from.getType(), to.getType())))
        .filter(CalciteCells::comparable)
        .map(common -> new ValuePair<>(widen(from, common), widen(to, common)));
  }

  /** The same for a field of the roll values, which must also sort as its source sorts it. */
  private ValuePair<RexNode> inOneOrder(ValuePair<RexNode> field, String name) {
    JdbcSources.checkOrder(left.node(), left.local(field.left()));
    JdbcSources.checkOrder(master.node(), master.local(field.master()));
    ValuePair<RexNode> times =
        new ValuePair<>(
            atMidnight(field.left(), field.master()), atMidnight(field.master(), field.left()));
    RelDataType from = times.left().getType();
    RelDataType to = times.master().getType();
    // Calcite finds a common type even for a date and a number.
    boolean alike =
        from.getSqlTypeName() == SqlTypeName.NULL
            || to.getSqlTypeName() == SqlTypeName.NULL
            || Objects.equals(from.getSqlTypeName().getFamily(), to.getSqlTypeName().getFamily());
    return inOneType(times)
        .filter(unused -> alike)
        .orElseThrow(
            () -> SqlPlanner.incomparableKey(name, from.toString(), to.toString()).in(Part.TO));
  }

  /** A date as a timestamp, if it is compared with one. */
  private RexNode atMidnight(RexNode value, RexNode other) {
    return SqlTypeUtil.isDate(value.getType())
            && other.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP
        ? widen(value, other.getType())
        : value;
  }

  /** The columns of two values that are in one type. */
  MatchPlan.Key columns(ValuePair<RexNode> values, MatchPlan.NullKeys nulls, String name) {
    return new MatchPlan.Key(
        left.column(values.left()), master.column(values.master()), nulls, name);
  }

  /** The fields of a row, with those of any row within it. Any other value is its own one field. */
  static List<RexNode> fields(RexNode value) {
    return value.isA(SqlKind.ROW)
        ? ((RexCall) value).getOperands().stream().flatMap(field -> fields(field).stream()).toList()
        : List.of(value);
  }

  /**
   * Casts a value only where its Java class or padding must change, and never so that it rounds.
   */
  private RexNode widen(RexNode value, RelDataType common) {
    RelDataType type = value.getType();
    RelDataTypeFactory types = rex.getTypeFactory();
    boolean alike =
        common.getSqlTypeName() == SqlTypeName.CHAR
            ? type.getPrecision() == common.getPrecision()
            : type.getSqlTypeName() == common.getSqlTypeName();
    if (alike) {
      return value;
    }
    RelDataType target =
        common.getSqlTypeName() == SqlTypeName.DECIMAL
            ? types.createSqlType(SqlTypeName.DECIMAL, 19, 0)
            : common;
    return rex.makeCast(types.createTypeWithNullability(target, type.isNullable()), value);
  }
}
