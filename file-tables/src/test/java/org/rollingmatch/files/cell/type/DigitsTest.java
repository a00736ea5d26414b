package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class DigitsTest {
  private final Random random = new Random(1);

  @Test
  void digitsGiveTheirNumberWhateverStandsAround() {
    for (int i = 0; i < 20_000; i++) {
      int count = 1 + i % 16;
      byte[] bytes = digitsAmongOtherBytes(count);
      assertThat(Digits.value(bytes, 3, 3 + count))
          .isEqualTo(Long.parseLong(new String(bytes, 3, count, US_ASCII)));
    }
  }

  @Test
  void anyOtherByteInAnyPlaceIsSeen() {
    for (int count = 1; count <= 16; count++) {
      for (int place = 0; place < count; place++) {
        for (int other = 0; other < 256; other++) {
          byte[] bytes = digitsAmongOtherBytes(count);
          bytes[3 + place] = (byte) other;
          assertThat(Digits.value(bytes, 3, 3 + count) >= 0)
              .isEqualTo(other >= '0' && other <= '9');
        }
      }
    }
  }

  @Test
  void otherLengthsAndTheEndOfTheArrayAreLeftOut() {
    byte[] bytes = "1".repeat(20).getBytes(US_ASCII);
    assertThat(Digits.value(bytes, 0, 0)).isNegative();
    assertThat(Digits.value(bytes, 0, 17)).isNegative();
    assertThat(Digits.value(bytes, 13, 14)).isNegative();
    assertThat(Digits.value(bytes, 12, 20)).isEqualTo(11_111_111);
  }

  private byte[] digitsAmongOtherBytes(int count) {
    byte[] bytes = new byte[24];
    random.nextBytes(bytes);
    for (int i = 0; i < count; i++) {
      bytes[3 + i] = (byte) ('0' + random.nextInt(10));
    }
    return bytes;
  }
}
