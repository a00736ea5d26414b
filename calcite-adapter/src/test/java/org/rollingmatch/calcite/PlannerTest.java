package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.JaninoRelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelRunners;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.junit.jupiter.api.Test;
import org.rollingmatch.calcite.host.MatchPlanning;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.Measure;

/** Plans before and after each rule, built as an embedder would build them. */
class PlannerTest {
  private static final MatchOptions BACK = MatchOptions.of(Join.LEFT, Direction.BACK, false);
  private static final RelCollation BY_KEY_AND_TIME = RelCollations.of(ImmutableIntList.of(0, 1));

  private final RelBuilder b = builder();

  private static RelBuilder builder() {
    SchemaPlus root = Frameworks.createRootSchema(false);
    root.add("L", new CountedTable(3, i -> new Object[] {0L, 3 * i, i}, BY_KEY_AND_TIME));
    root.add("M", new CountedTable(9, i -> new Object[] {0L, 2 * i, i}));
    root.add("S", new CountedTable(9, i -> new Object[] {0L, 2 * i, i}, BY_KEY_AND_TIME));
    return RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(root).build());
  }

  private RelBuilder match(String master) {
    b.scan("L").scan(master);
    return RollingMatchBuilder.on(b, BACK)
        .condition(b.equals(b.field(2, 1, "K"), b.field(2, 0, "K")))
        .roll(b.field(2, 0, "T"), b.field(2, 1, "T"))
        .push();
  }

  private static String text(RelNode plan) {
    return MatchPlanning.explain(plan) + "\n";
  }

  private static RelNode apply(RelOptRule rule, RelNode plan) {
    HepPlanner planner = new HepPlanner(HepProgram.builder().addRuleInstance(rule).build());
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  private static RelNode physical(RelNode plan) {
    return RollingMatchRules.program()
        .run(
            plan.getCluster().getPlanner(),
            plan,
            plan.getCluster().traitSetOf(EnumerableConvention.INSTANCE),
            List.of(),
            List.of());
  }

  @Test
  void theMergeScanRule() {
    RelNode before = match("M").build();
    assertThat(text(before))
        .isEqualTo(
            """
            LogicalRollingMatch(match=[LEFT BACK], keys=[$0 = $0], roll=[$1 TO $1])
              LogicalTableScan(table=[[L]])
              LogicalTableScan(table=[[M]])
            """);
    assertThat(text(physical(before)))
        .isEqualTo(
            """
            EnumerableMergeScanMatch(match=[LEFT BACK], keys=[$0 = $0], roll=[$1 TO $1])
              EnumerableTableScan(table=[[L]])
              EnumerableTableScan(table=[[M]])
            """);
  }

  @Test
  void theStreamingRule() {
    assertThat(text(physical(match("S").build())))
        .isEqualTo(
            """
            EnumerableMergeScanMatch(match=[LEFT BACK], keys=[$0 = $0], roll=[$1 TO $1], streams=[true])
              EnumerableTableScan(table=[[L]])
              EnumerableTableScan(table=[[S]])
            """);
  }

  @Test
  void withoutTheRulesThereIsNoPlan() {
    RelNode plan = match("M").build();
    plan.getCluster()
        .getPlanner()
        .setRuleDescExclusionFilter(java.util.regex.Pattern.compile(".*MergeScanMatchRule.*"));
    assertThatThrownBy(() -> physical(plan)).isInstanceOf(RelOptPlanner.CannotPlanException.class);
  }

  @Test
  void theFilterRule() {
    match("M");
    RelNode before =
        b.filter(
                b.equals(b.field(0), b.literal(7L)),
                b.greaterThan(b.field(1), b.literal(1L)),
                b.greaterThan(b.field(4), b.literal(2L)),
                b.lessThan(b.field(2), b.field(5)))
            .build();
    assertThat(text(before))
        .startsWith("LogicalFilter(condition=[AND(=($0, 7), >($1, 1), >($4, 2), <($2, $5))])");
    assertThat(text(apply(RollingMatchRules.FILTER_INTO_MATCH, before)))
        .isEqualTo(
            """
            LogicalFilter(condition=[AND(>($4, 2), <($2, $5))])
              LogicalRollingMatch(match=[LEFT BACK], keys=[$0 = $0], roll=[$1 TO $1])
                LogicalFilter(condition=[AND(=($0, 7), >($1, 1))])
                  LogicalTableScan(table=[[L]])
                LogicalFilter(condition=[=($0, 7)])
                  LogicalTableScan(table=[[M]])
            """);
  }

  @Test
  void aFilterOnTheMasterStaysAbove() {
    RelNode before = match("M").filter(b.equals(b.field(3), b.literal(7L))).build();
    assertThat(text(apply(RollingMatchRules.FILTER_INTO_MATCH, before))).isEqualTo(text(before));
  }

  @Test
  void aBuiltMatchCannotRollOnAKey() {
    b.scan("L").scan("M");
    RollingMatchBuilder builder =
        RollingMatchBuilder.on(b, BACK)
            .roll(b.field(2, 0, "T"), b.field(2, 1, "T"))
            .condition(b.equals(b.field(2, 1, "T"), b.field(2, 0, "T")));
    assertThatThrownBy(builder::push).hasMessageStartingWith("T is both a key and the roll value");
  }

  @Test
  void theTrimmer() {
    RelNode before = match("M").project(b.field(5)).build();
    assertThat(text(new RollingMatchTrimmer(b).trim(before)))
        .isEqualTo(
            """
            LogicalProject(V0=[$4])
              LogicalRollingMatch(match=[LEFT BACK], keys=[$0 = $0], roll=[$1 TO $1])
                LogicalProject(K=[$0], T=[$1])
                  LogicalTableScan(table=[[L]])
                LogicalTableScan(table=[[M]])
            """);
  }

  @Test
  void metadataComesFromTheLeft() {
    RelNode match = match("M").build();
    RelMetadataQuery mq =
        new RelMetadataQuery(JaninoRelMetadataProvider.of(RollingMatchMetadata.PROVIDER));
    assertThat(mq.getRowCount(match)).isEqualTo(3);
    assertThat(mq.collations(match)).containsExactly(BY_KEY_AND_TIME);
    assertThat(mq.getUniqueKeys(match)).containsExactly(ImmutableBitSet.of(2));
    assertThat(mq.areColumnsUnique(match, ImmutableBitSet.of(2, 4))).isTrue();
    assertThat(mq.areColumnsUnique(match, ImmutableBitSet.of(5))).isNull();
    assertThat(mq.getColumnOrigin(match, 5).getOriginTable().getQualifiedName())
        .containsExactly("M");
  }

  private RollingMatchBuilder window(Join join) {
    b.scan("L").scan("M");
    return RollingMatchBuilder.on(b, MatchOptions.of(join, Direction.BACK, false))
        .key(b.field(2, 0, "K"), b.field(2, 1, "K"))
        .roll(b.field(2, 0, "T"), b.field(2, 1, "T"));
  }

  private static String rows(RelNode plan) throws SQLException {
    try (PreparedStatement statement = RelRunners.run(plan)) {
      return Database.rows(statement.executeQuery());
    }
  }

  @Test
  void builtWindows() throws SQLException {
    assertThat(
            rows(
                window(Join.LEFT)
                    .take(b.literal(2), false)
                    .push()
                    .project(b.field(1), b.field(4))
                    .build()))
        .isEqualTo("0,0 3,2 3,0 6,6 6,4");
    assertThat(
            rows(
                window(Join.LEFT)
                    .chooseBy(b.field(2, 1, "V"), false, false)
                    .push()
                    .project(b.field(1), b.field(4))
                    .build()))
        .isEqualTo("0,0 3,0 6,0");
    Measure sum = new Measure(Measure.Aggregate.SUM, "S");
    assertThat(
            rows(
                window(Join.LEFT)
                    .measure(sum, b.field(2, 1, "T"))
                    .push()
                    .project(b.field("T"), b.field("S"))
                    .build()))
        .isEqualTo("0,0 3,2 6,12");
  }

  @Test
  void addedRowsShowInTheMetadata() {
    RelMetadataQuery mq =
        new RelMetadataQuery(JaninoRelMetadataProvider.of(RollingMatchMetadata.PROVIDER));
    RelNode taken = window(Join.LEFT).take(b.literal(2), false).push().build();
    assertThat(mq.getRowCount(taken)).isEqualTo(6);
    assertThat(mq.getUniqueKeys(taken)).isNull();
    assertThat(mq.collations(taken)).containsExactly(BY_KEY_AND_TIME);
    RelNode right = window(Join.RIGHT).push().build();
    assertThat(mq.getRowCount(right)).isGreaterThanOrEqualTo(9);
    assertThat(mq.areColumnsUnique(right, ImmutableBitSet.of(2))).isNull();
    assertThat(mq.collations(right)).isNull();
  }

  @Test
  void noFilterRunsBeforeARightMatch() {
    RelNode before = window(Join.RIGHT).push().filter(b.isNull(b.field(1))).build();
    RelNode bounded =
        window(Join.FULL).push().filter(b.greaterThan(b.field(1), b.literal(1L))).build();
    for (RelNode plan : List.of(before, bounded)) {
      assertThat(text(apply(RollingMatchRules.FILTER_INTO_MATCH, plan)))
          .startsWith("LogicalFilter")
          .isEqualTo(text(plan));
    }
  }

  @Test
  void theTrimmerKeepsOnlyWhatAMeasureReads() {
    Measure last = new Measure(Measure.Aggregate.MAX, "LAST");
    RelNode before =
        window(Join.LEFT).measure(last, b.field(2, 1, "T")).push().project(b.field("LAST")).build();
    assertThat(text(new RollingMatchTrimmer(b).trim(before)))
        .containsSubsequence(
            "LogicalProject(K=[$0], T=[$1])", "[[L]]", "LogicalProject(K=[$0], T=[$1])", "[[M]]");
  }

  @Test
  void aBuiltMatchRunsOnStockCalcite() throws SQLException {
    try (PreparedStatement statement =
        RelRunners.run(match("M").project(b.field(1), b.field(4)).build())) {
      assertThat(Database.rows(statement.executeQuery())).isEqualTo("0,0 3,2 6,6");
    }
  }

  @Test
  void aStockValidatorDoesNotTakeAMatchForAJoin() {
    assertThatThrownBy(
            () -> {
              Planner planner =
                  Frameworks.getPlanner(
                      Frameworks.newConfigBuilder()
                          .defaultSchema(Frameworks.createRootSchema(false))
                          .parserConfig(
                              SqlParser.config()
                                  .withParserFactory(RollingMatchValidator.PARSER_FACTORY))
                          .build());
              planner.validate(
                  planner.parse(
                      "SELECT 1 FROM (VALUES 1) l (t) ROLLING MATCH (VALUES 1) m (u) ROLL t TO u"));
            })
        .hasMessageContaining("RollingMatchValidator");
  }

  @Test
  void filtersAndColumnListsReachAJdbcSource() throws SQLException {
    List<String> sent = new ArrayList<>();
    Consumer<String> record = sql -> sent.add(sql.replaceAll("\\s+", " ").replace("\"", ""));
    try (Database database = Database.seed();
        Hook.Closeable hook = Hook.QUERY_PLAN.addThread(record)) {
      assertThat(
              database.rows(
                  "SELECT b.time FROM a ROLLING MATCH b USING (id) ROLL time"
                      + " WHERE id = 2 AND time > 2 AND b.time < 10"))
          .isEqualTo("5");
    }
    assertThat(sent)
        .containsExactly(
            "SELECT * FROM PUBLIC.A WHERE ID = 2 AND TIME > 2",
            "SELECT ID, TIME FROM PUBLIC.B WHERE ID = 2 ORDER BY _ROWID_ + 0");
  }

  @Test
  void matchesThatDifferInOneWordAreNotMerged() throws SQLException {
    List<String> clauses =
        List.of(
            "",
            "FORWARD",
            "STRICTLY",
            "WITHIN 0",
            "WITHIN 1",
            "NEAREST",
            "NEAREST PREFER FORWARD",
            "ENDS BOTH",
            "KEEP LAST",
            "KEEP FIRST BY (val)",
            "KEEP FIRST BY (val DESC)");
    try (Database database = Database.seed()) {
      StringJoiner union = new StringJoiner(" UNION ALL ");
      StringJoiner separately = new StringJoiner(" ");
      for (String clause : clauses) {
        String sql = "SELECT val FROM a ROLLING MATCH b USING (id) ROLL time " + clause;
        union.add(sql);
        separately.add(database.rows(sql));
      }
      assertThat(database.rows(union.toString())).isEqualTo(separately.toString());
    }
  }
}
