package org.rollingmatch.testkit;

import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Seeded choices, among the features that a front end has. */
public final class Dice {
  private final SplittableRandom random;
  private final Set<Feature> features;

  public Dice(long seed, Set<Feature> features) {
    this.random = new SplittableRandom(seed);
    this.features = Set.copyOf(features);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  public boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  boolean oneIn(int times, Feature feature) {
    return oneIn(times) && has(feature);
  }

  /** Both ends included. */
  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
