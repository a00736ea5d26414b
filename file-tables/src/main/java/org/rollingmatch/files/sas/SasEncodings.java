package org.rollingmatch.files.sas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.sas.SasText.Certainty;

/** Chooses the encoding of a SAS file, from its settings and the code in a sas7bdat's header. */
final class SasEncodings {
  /** The code of a file that names no encoding, as no transport file does. */
  static final int NONE = 0;

  /** The code of SAS's ENCODING=ANY, which names none either. */
  private static final int ANY = 204;

  /**
   * SAS's codes, with Java's names. Where files hold characters beyond the standard that SAS names,
   * the wider encoding is given: windows-31j for Shift-JIS (138), and GB18030 for EUC-CN (125).
   * Java may lack some of these, such as ISO-8859-10.
   */
  private static final Map<Integer, String> NAMES =
      Arrays.stream(
              """
              20=UTF-8 28=US-ASCII
              29=ISO-8859-1 30=ISO-8859-2 31=ISO-8859-3 32=ISO-8859-4 33=ISO-8859-5 34=ISO-8859-6
              35=ISO-8859-7 36=ISO-8859-8 37=ISO-8859-9 38=ISO-8859-10 39=x-iso-8859-11
              40=ISO-8859-15 227=ISO-8859-14 242=ISO-8859-13
              41=IBM437 42=IBM850 43=IBM852 44=IBM857 45=IBM00858 46=IBM862 47=IBM864 48=IBM865
              49=IBM866 50=IBM869 51=x-windows-874 52=x-IBM921 53=x-IBM922 54=x-IBM1129 55=IBM720
              56=x-IBM737 57=IBM775 58=IBM860 59=IBM863
              60=windows-1250 61=windows-1251 62=windows-1252 63=windows-1253 64=windows-1254
              65=windows-1255 66=windows-1256 67=windows-1257 68=windows-1258
              69=x-MacRoman 70=x-MacArabic 71=x-MacHebrew 72=x-MacGreek 73=x-MacThai
              75=x-MacTurkish 76=x-MacUkraine 163=x-MacIceland 245=x-MacCroatian
              246=x-MacCyrillic 247=x-MacRomania
              118=x-windows-950 119=x-EUC-TW 123=Big5 125=GB18030 126=x-mswin-936 128=x-IBM1381
              205=GB18030 134=EUC-JP 136=windows-31j 137=x-IBM942C 138=windows-31j 248=x-SJIS_0213
              140=EUC-KR 141=x-windows-949 142=x-windows-949
              167=ISO-2022-JP 168=ISO-2022-KR 169=ISO-2022-CN 172=ISO-2022-CN
              """
                  .split("\\s+"))
          .map(entry -> entry.split("="))
          .collect(Collectors.toUnmodifiableMap(pair -> Integer.valueOf(pair[0]), pair -> pair[1]));

  private SasEncodings() {}

  /** The table's own setting comes first, then the file's code, the folder's setting, and UTF-8. */
  static SasText choose(DataFile file, FileSettings settings, int code) {
    if (settings.ownEncoding.isPresent()) {
      return new SasText(file, settings, settings.ownEncoding.get(), Certainty.STATED);
    }
    if (code == NONE || code == ANY) {
      Charset assumed = settings.encoding.orElse(UTF_8);
      if (!SasText.hasAsciiLetters(assumed)) {
        throw BAD_FILE.error(
            "%s is a SAS file, which the folder's encoding %s does not suit. Name its own encoding"
                + " after the folder, such as %s.",
            file.name(), assumed, settings.urlSuffix("encoding=UTF-8"));
      }
      return new SasText(file, settings, assumed, Certainty.ASSUMED);
    }
    String name = NAMES.get(code);
    if (name == null || !Charset.isSupported(name)) {
      throw BAD_FILE.error(
          "%s names an encoding that Java lacks: %s. Export it as UTF-8, or name an encoding that"
              + " fits its text after the folder, such as %s.",
          file.name(),
          name == null ? "SAS's code " + code : name,
          settings.urlSuffix("encoding=US-ASCII"));
    }
    return new SasText(file, settings, Charset.forName(name), Certainty.STATED);
  }
}
