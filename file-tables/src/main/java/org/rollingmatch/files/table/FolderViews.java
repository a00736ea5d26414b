package org.rollingmatch.files.table;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import org.h2.engine.SessionLocal;
import org.h2.schema.Schema;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.source.FolderListing;
import org.rollingmatch.files.source.ViewFile;

/**
 * The views of a folder, and the tables that stand for the matches in any view. A view is listed at
 * once, but has no columns until the driver gives it its query.
 */
public final class FolderViews {
  /** Not a query, so H2 takes a view with this text to be invalid. */
  public static final String NO_QUERY = "";

  private final Schema schema;
  private final Map<ViewFile, TableView> views = new ConcurrentHashMap<>();

  /** Tables that can be named, and are not listed. */
  private final Map<String, Table> unlisted = new ConcurrentHashMap<>();

  private final IntSupplier ids;

  FolderViews(Schema schema, IntSupplier ids) {
    this.ids = ids;
    this.schema = schema;
  }

  /** Follows a listing. A view keeps its bare name only while no other file claims that. */
  void refresh(SessionLocal session, FolderListing listing) {
    Map<ViewFile, String> names = new HashMap<>();
    for (ViewFile file : listing.views()) {
      boolean alone =
          listing.meanings(file.bareName()).isEmpty()
              && listing.views().stream()
                      .filter(v -> v.name().equalsIgnoreCase(file.name()))
                      .count()
                  == 1;
      names.put(file, alone ? file.bareName() : file.name());
    }
    views.entrySet().removeIf(each -> !each.getValue().getName().equals(names.get(each.getKey())));
    names.forEach(
        (file, name) -> {
          if (!views.containsKey(file)) {
            views.put(file, new TableView(schema, ids.getAsInt(), name, NO_QUERY, null, session));
          }
        });
  }

  /** The views, by their files. */
  public Map<ViewFile, TableView> all() {
    return Map.copyOf(views);
  }

  /** Lets a view's SQL name these tables, whenever H2 parses it again. */
  public void addUnlisted(List<Table> tables) {
    tables.forEach(table -> unlisted.put(table.getName(), table));
  }

  public void removeUnlisted(List<Table> tables) {
    tables.forEach(table -> unlisted.remove(table.getName()));
  }

  /** A view by its listed name or its file's, or an unlisted table. */
  public @Nullable Table find(String name) {
    Table found = unlisted.get(name);
    for (Map.Entry<ViewFile, TableView> each : views.entrySet()) {
      if (each.getKey().name().equals(name)) {
        return each.getValue();
      } else if (each.getKey().name().equalsIgnoreCase(name)
          || each.getValue().getName().equalsIgnoreCase(name)) {
        found = each.getValue();
      }
    }
    return found;
  }
}
