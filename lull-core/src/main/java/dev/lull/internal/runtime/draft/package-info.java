/** Live text of model attempts. It is never stored, and changes nothing that is. */
package dev.lull.internal.runtime.draft;
