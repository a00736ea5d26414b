package org.rollingmatch.files.json;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.function.IntConsumer;
import org.apache.commons.io.input.ProxyInputStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Parses a file from its start, and words the parser's errors. */
record JsonSource(DataFile file, FileSettings settings) {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_DIGITS = 1_000;
  private static final int MAX_TEXT =
      (int) Math.min(20_000_000, Runtime.getRuntime().maxMemory() / 32);

  /** Python writes a bare NaN. Allowing it keeps the fault within its column. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(MAX_DIGITS)
                  .maxStringLength(MAX_TEXT)
                  .build())
          .build();

  interface Reading {
    void read(JsonParser json) throws IOException;
  }

  /**
   * Runs one reading of the file.
   *
   * @param progress is told the size of each block that is read, and may throw to stop the reading
   */
  void parse(IntConsumer progress, Reading reading) throws IOException {
    try (InputStream in =
            new ProxyInputStream(Files.newInputStream(file.path())) {
              @Override
              protected void afterRead(int bytes) {
                progress.accept(bytes);
              }
            };
        JsonParser json = parser(in)) {
      reading.read(json);
    } catch (StreamConstraintsException e) {
      throw TOO_LARGE
          .error(
              "%s is nested over %d deep, or has a number of over %,d digits, a text of over %,d"
                  + " characters or too long a name. Only CDISC Dataset-JSON 1.1 within these"
                  + " limits is read.",
              file.name(), MAX_DEPTH, MAX_DIGITS, MAX_TEXT)
          .causedBy(e);
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw notJson(place == null ? "" : " at line " + place.getLineNr()).causedBy(e);
    } catch (CharacterCodingException | CharConversionException e) {
      throw notJson("").causedBy(e);
    }
  }

  /** JSON is Unicode by definition, so only an encoding that is set for this very table applies. */
  private JsonParser parser(InputStream in) throws IOException {
    // Given bytes, the parser itself tells the forms of Unicode apart and skips a byte-order mark.
    return settings.ownEncoding.isPresent() && !settings.ownEncoding.get().name().startsWith("UTF-")
        ? FACTORY.createParser(new InputStreamReader(in, settings.ownEncoding.get().newDecoder()))
        : FACTORY.createParser(in);
  }

  private MatchException notJson(String place) {
    return BAD_FILE.error(
        "%s is cut short or damaged%s: it is not valid JSON in %s. Copy or export it again as"
            + " CDISC Dataset-JSON 1.1, the only JSON that is read.",
        file.name(), place, settings.ownEncoding.map(Object::toString).orElse("UTF-8"));
  }
}
