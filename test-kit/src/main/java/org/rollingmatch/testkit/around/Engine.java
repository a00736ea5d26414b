package org.rollingmatch.testkit.around;

import static org.rollingmatch.testkit.around.Engine.Ability.ARRAYS;
import static org.rollingmatch.testkit.around.Engine.Ability.CHANGES;
import static org.rollingmatch.testkit.around.Engine.Ability.CLAUSE;
import static org.rollingmatch.testkit.around.Engine.Ability.FILES_SQL;
import static org.rollingmatch.testkit.around.Engine.Ability.FULL_JOIN;
import static org.rollingmatch.testkit.around.Engine.Ability.H2_SQL;
import static org.rollingmatch.testkit.around.Engine.Ability.LATERAL;
import static org.rollingmatch.testkit.around.Engine.Ability.PARAMETERS;
import static org.rollingmatch.testkit.around.Engine.Ability.POSTGRESQL_SQL;
import static org.rollingmatch.testkit.around.Engine.Ability.STORED_ORDER;
import static org.rollingmatch.testkit.around.Engine.Ability.STRUCTS;
import static org.rollingmatch.testkit.around.Engine.Ability.VIEWS;

import java.util.Set;

/** A front end, and the SQL that it can be asked. */
public enum Engine {
  H2(CLAUSE, STORED_ORDER, PARAMETERS, CHANGES, VIEWS, ARRAYS, STRUCTS, H2_SQL),
  FILES(CLAUSE, STORED_ORDER, PARAMETERS, CHANGES, VIEWS, H2_SQL, FILES_SQL),
  H2_FUNCTION(STORED_ORDER, PARAMETERS, CHANGES, VIEWS, ARRAYS, STRUCTS, H2_SQL),
  POSTGRESQL(
      CLAUSE,
      STORED_ORDER,
      PARAMETERS,
      CHANGES,
      VIEWS,
      ARRAYS,
      STRUCTS,
      FULL_JOIN,
      LATERAL,
      POSTGRESQL_SQL),
  CALCITE(CLAUSE, STORED_ORDER, PARAMETERS, FULL_JOIN),
  SPARK(VIEWS, ARRAYS, STRUCTS, FULL_JOIN);

  enum Ability {
    /** Without it, a match is the table function. */
    CLAUSE,
    STORED_ORDER,
    PARAMETERS,
    CHANGES,
    VIEWS,
    ARRAYS,
    STRUCTS,
    FULL_JOIN,
    LATERAL,
    H2_SQL,
    /** Views that hold a match, positions in GROUP BY, and exact division. */
    FILES_SQL,
    POSTGRESQL_SQL
  }

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Ability> abilities;

  Engine(Ability... abilities) {
    this.abilities = Set.of(abilities);
  }

  boolean has(Ability ability) {
    return abilities.contains(ability);
  }
}
