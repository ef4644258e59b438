package dev.lull.internal.util;

import static dev.lull.internal.util.JsonFixtures.createNestedObject;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonNodesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'a':1,'b':[2]}|{'b':[2.0],'a':1e0}|true",
        "0|-0.0|true",
        "100|1e2|true",
        "[1,2]|[2,1]|false",
        "1|'1'|false",
        "{'a':null}|{}|false",
        "{'a':null}|{'b':null}|false",
        "[]|{}|false",
        "null|'null'|false",
        "['a,b']|['a','b']|false",
        "9007199254740993|9007199254740992.0|false"
      })
  void comparesNodesByValue(String a, String b, boolean expected) {
    assertThat(JsonNodes.areEqual(parseJson(a), parseJson(b))).isEqualTo(expected);
    assertThat(JsonNodes.areEqual(parseJson(b), parseJson(a))).isEqualTo(expected);
    assertThat(
            JsonNodes.toCanonicalString(parseJson(a))
                .equals(JsonNodes.toCanonicalString(parseJson(b))))
        .isEqualTo(expected);
  }

  @Test
  void ignoresJavaTypeOfNumbers() {
    assertThat(JsonNodes.areEqual(IntNode.valueOf(1), LongNode.valueOf(1))).isTrue();
    assertThat(JsonNodes.areEqual(FloatNode.valueOf(0.1f), parseJson("0.1"))).isTrue();
    assertThat(JsonNodes.areEqual(DoubleNode.valueOf(Double.NaN), parseJson("0"))).isFalse();
  }

  @Test
  void measuresDepthWithoutRecursion() {
    assertThat(JsonNodes.getDepth(parseJson("1"))).isZero();
    assertThat(JsonNodes.getDepth(parseJson("[1,{'a':[]},[]]"))).isEqualTo(3);
    assertThat(JsonNodes.getDepth(createNestedObject(100_000))).isEqualTo(100_000);
  }

  @Test
  void countsFieldNamesInSizeEstimate() {
    assertThat(JsonNodes.estimateSizeChars(parseJson("{'a long name':''}")))
        .isEqualTo(JsonNodes.estimateSizeChars(parseJson("{'':'a long name'}")));
  }
}
