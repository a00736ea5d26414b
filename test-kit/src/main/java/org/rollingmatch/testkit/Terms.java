package org.rollingmatch.testkit;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The numbers of one window, at least one, and what exact arithmetic makes of them. */
record Terms(List<Object> values) {
  private static final MathContext FINE = new MathContext(60);

  Object sum() {
    boolean floats = values.get(0) instanceof Double || values.get(0) instanceof Float;
    return floats ? about(() -> total(exact())) : total(exact());
  }

  Answer.About mean() {
    return weighted(Collections.nCopies(values.size(), BigDecimal.ONE));
  }

  Answer.About weighted(List<BigDecimal> weights) {
    return about(
        () ->
            total(
                    IntStream.range(0, values.size())
                        .mapToObj(i -> Axis.of(values.get(i)).multiply(weights.get(i)))
                        .toList())
                .divide(total(weights), FINE));
  }

  Answer.@Nullable About deviation() {
    if (values.size() < 2) {
      return null;
    } else if (notFinite() != 0) {
      return new Answer.About(Double.NaN, 0);
    }
    BigDecimal count = BigDecimal.valueOf(values.size());
    BigDecimal squares = total(exact().stream().map(value -> value.pow(2)).toList());
    return about(
        () ->
            squares
                .multiply(count)
                .subtract(total(exact()).pow(2))
                .divide(count.multiply(count.subtract(BigDecimal.ONE)), FINE)
                .sqrt(FINE));
  }

  private List<BigDecimal> exact() {
    return values.stream().map(Axis::of).toList();
  }

  private static BigDecimal total(List<BigDecimal> numbers) {
    return numbers.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private DoubleStream reals() {
    return values.stream().mapToDouble(value -> ((Number) value).doubleValue());
  }

  /** The sum of the infinities, which is 0 without any. */
  private double notFinite() {
    return reals().filter(value -> !Double.isFinite(value)).reduce(0, Double::sum);
  }

  private Answer.About about(Supplier<BigDecimal> finite) {
    return new Answer.About(
        notFinite() != 0 ? notFinite() : finite.get().doubleValue(),
        reals().map(Math::abs).max().orElseThrow());
  }
}
