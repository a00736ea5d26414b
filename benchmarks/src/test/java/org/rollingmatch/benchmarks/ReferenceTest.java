package org.rollingmatch.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceTest {
  @ParameterizedTest
  @CsvSource({
    "ticks,          99817, 49623243006, -324430085",
    "lookup,           998,   508455638, -513430979",
    "shuffled,      190089, 94556918872, 1878919372",
    "clinical,       91704, 45580582442,  -70583179",
    "clinical-near,  62674, 31163965357, 1114801752"
  })
  void givesTheKnownChecksumsAtOneTenth(String name, long matched, long sum, int rowHash) {
    Workload workload =
        Workloads.standard(0.1).stream().filter(w -> w.name().equals(name)).findAny().orElseThrow();
    assertThat(Reference.of(workload))
        .isEqualTo(new Reference(new Checksum(workload.left().rows(), matched, sum), rowHash));
  }

  @Test
  void aWrongResultGetsNoTime() {
    assertThatThrownBy(() -> Bench.once("cell", new Checksum(1, 1, 5), () -> new Checksum(1, 1, 6)))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageStartingWith("cell: expected");
  }
}
