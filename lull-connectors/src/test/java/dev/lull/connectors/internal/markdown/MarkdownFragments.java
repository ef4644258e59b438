package dev.lull.connectors.internal.markdown;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Generates documents that are dense in Markdown syntax. "§" stands for a word. */
public final class MarkdownFragments {
  private MarkdownFragments() {}

  public static Arbitrary<String> generateDocuments() {
    return Arbitraries.of(
            "§",
            "§ ",
            " ",
            "    ",
            "\t",
            "\n",
            "\n",
            "\n\n",
            "\r\n",
            "\r",
            "*",
            "**",
            "_",
            "~~",
            "`",
            "```",
            "\n```\n",
            "~~~",
            "> ",
            "- ",
            "1. ",
            "# ",
            "---",
            "=",
            "|",
            "\n|a|b|\n|-|-|\n",
            "\\",
            "[",
            "]",
            "![",
            "](",
            ")",
            "]:",
            "[a]",
            "[§](http://x)",
            "\n[a]: http://y\n",
            "<",
            ">",
            "<br>",
            "&",
            "&#10;",
            "\"",
            "😀",
            "\0",
            "\u2003")
        .list()
        .ofMaxSize(150)
        .map(fragments -> String.join("", fragments));
  }
}
