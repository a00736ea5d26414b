package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;
import org.codehaus.stax2.XMLInputFactory2;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;

/**
 * Walks the elements of one XML part, starting at its root. Names are compared without their
 * namespaces, which differ between ordinary and Strict workbooks.
 */
final class XmlPart {
  /** The depth of the root element. */
  static final int ROOT = 1;

  private static final int MAX_DEPTH = 100;

  /** Elements up to this depth, such as rows, are held in memory one at a time. */
  private static final int ITEM_DEPTH = 3;

  private static final long MAX_ITEM_BYTES = Runtime.getRuntime().maxMemory() / 32;
  private static final XMLInputFactory FACTORY = newFactory();

  private final DataFile file;
  private final String part;
  private final XMLStreamReader xml;
  private final StringBuilder text = new StringBuilder();
  private int depth;
  private long itemBytes;

  XmlPart(Archive archive, String part) throws IOException {
    this.file = archive.file();
    this.part = part;
    try {
      xml = FACTORY.createXMLStreamReader(limited(archive.open(part)));
    } catch (XMLStreamException e) {
      throw malformed();
    }
    nextChild(0);
  }

  private static XMLInputFactory newFactory() {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // A lazy parser reports bad text later, with an unchecked exception.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    return factory;
  }

  private InputStream limited(InputStream in) {
    return new ProxyInputStream(in) {
      @Override
      protected void afterRead(int bytes) {
        itemBytes += bytes;
        if (itemBytes > MAX_ITEM_BYTES) {
          throw TOO_LARGE.error(
              "%s has a single row or text of over %,d bytes. Shorten it, or give Java more memory"
                  + " with -Xmx.",
              file.name(), MAX_ITEM_BYTES);
        }
      }
    };
  }

  /** Enters the next child of the open element at this depth; false once that element has ended. */
  boolean nextChild(int parent) throws IOException {
    while (depth >= parent) {
      if (next() == XMLStreamConstants.START_ELEMENT && depth == parent + 1) {
        return true;
      }
    }
    return false;
  }

  /** Like {@link #nextChild(int)}, but passes over children with other names. */
  boolean nextChild(int parent, String name) throws IOException {
    while (nextChild(parent)) {
      if (name().equals(name)) {
        return true;
      }
    }
    return false;
  }

  String name() {
    return xml.getLocalName();
  }

  /** The attribute of the element that was just entered, or "" if it has none. */
  String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return "";
  }

  boolean flag(String name) {
    String value = attribute(name).strip();
    return value.equals("1") || value.equalsIgnoreCase("true");
  }

  /** An attribute that is a whole number, not negative. */
  int number(String name, int ifAbsent) {
    String value = attribute(name);
    return value.isEmpty() ? ifAbsent : wholeNumber(value);
  }

  int wholeNumber(String value) {
    int number;
    try {
      number = Integer.parseInt(value.strip());
    } catch (NumberFormatException e) {
      throw malformed();
    }
    if (number < 0) {
      throw malformed();
    }
    return number;
  }

  /** Reads the element that was just entered to its end, and returns its text. */
  String text() throws IOException {
    text.setLength(0);
    int element = depth;
    while (depth >= element) {
      int event = next();
      if (event == XMLStreamConstants.CHARACTERS
          || event == XMLStreamConstants.CDATA
          || event == XMLStreamConstants.SPACE) {
        text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
      }
    }
    return text.toString();
  }

  /** Reads a shared or inline text: its runs joined, without the phonetic ones. */
  String richText() throws IOException {
    StringBuilder runs = new StringBuilder();
    int element = depth;
    while (nextChild(element)) {
      if (name().equals("t")) {
        runs.append(Spelling.unescape(text()));
      } else if (name().equals("r")) {
        while (nextChild(element + 1, "t")) {
          runs.append(Spelling.unescape(text()));
        }
      }
    }
    return runs.toString();
  }

  private int next() throws IOException {
    int event;
    try {
      event = xml.next();
    } catch (XMLStreamException e) {
      if (e.getCause() instanceof IOException cause
          && !(cause instanceof CharConversionException)) {
        throw cause;
      }
      throw malformed();
    }
    switch (event) {
      case XMLStreamConstants.START_ELEMENT -> {
        if (++depth > MAX_DEPTH) {
          throw malformed();
        }
        if (depth <= ITEM_DEPTH) {
          itemBytes = 0;
        }
      }
      case XMLStreamConstants.END_ELEMENT -> depth--;
      case XMLStreamConstants.DTD ->
          throw file.damaged("its part " + part + " has a DTD, which no workbook may have");
      case XMLStreamConstants.END_DOCUMENT, XMLStreamConstants.ENTITY_REFERENCE ->
          throw malformed();
      default -> {}
    }
    return event;
  }

  private MatchException malformed() {
    return file.damaged("its part " + part + " is not the XML of a workbook");
  }
}
