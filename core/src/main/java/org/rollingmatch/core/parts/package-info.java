/**
 * Cuts inputs that do not fit in memory into <em>parts</em> that do. Only the positions of a part's
 * rows are written to disk. Its cells are fetched from the inputs' columns when its turn comes.
 *
 * <pre>
 * keys --hash--&gt; classes --+-- several that fit together ---------------&gt; one part
 *                          '-- one that is too large --cut by roll value--&gt; slices
 * </pre>
 *
 * <p>The rows of a key have one <em>class</em>. A <em>slice</em> is a part with a range of one
 * class's roll values. It also gets the master rows from outside that range which it can need.
 */
@NullMarked
package org.rollingmatch.core.parts;

import org.jspecify.annotations.NullMarked;
