package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WhatsAppContentTest {
  static Stream<Arguments> listMessages() {
    String text = "'type':'text','text':{'body':'hi'},";
    return Stream.of(
        arguments(
            "'type':'interactive','interactive':{'type':'nfm_reply','nfm_reply':{'response_json':'{\\'flow_token\\':\\'t\\',\\'day\\':2}'}}",
            "[Form response: {\"day\":2}]"),
        arguments(
            "'type':'interactive','interactive':{'type':'nfm_reply','nfm_reply':{'response_json':'{broken'}}",
            "[Form response: {broken]"),
        arguments(
            "'type':'interactive','interactive':{'type':'list_reply','list_reply':{'title':'Tea','description':'Green'}}",
            "Tea\nGreen"),
        arguments(
            "'type':'interactive','interactive':{'type':'call_permission_reply'}",
            "[Unsupported message: call_permission_reply]"),
        arguments(
            "'type':'order','order':{'text':'asap','product_items':[{'product_retailer_id':'P','quantity':2,'item_price':3,'currency':'EUR'}]}",
            "[Order]\n- 2 x P at 3 EUR\nasap"),
        arguments(
            "'type':'location','location':{'latitude':1,'longitude':2,'name':'Shop','address':'Main St'}",
            "[Location: 1, 2, Shop, Main St]"),
        arguments(
            "'type':'contacts','contacts':[{'name':{'formatted_name':'Bob'},'phones':[{'phone':'1'},{'phone':'2'}],'emails':[{'email':'b@x'}],'org':{'company':'X'},'addresses':[{'city':'Oslo'}]}]",
            "[Contact: Bob 1, 2, b@x, X, Oslo]"),
        arguments(text + "'context':{'forwarded':true}", "[Forwarded]\n> hi"),
        arguments(
            text + "'context':{'referred_product':{'product_retailer_id':'P'}}",
            "[About product: P]\nhi"),
        arguments(
            text + "'referral':{'headline':'Sale','source_url':'u'}",
            "[Opened from an ad: Sale, u]\nhi"),
        arguments(
            "'type':'unsupported','unsupported':{'type':'poll_creation'}",
            "[Unsupported message: poll_creation]"),
        arguments("'type':'future_type'", "[Unsupported message: future_type]"));
  }

  @ParameterizedTest
  @MethodSource("listMessages")
  void readsVisibleContent(String fields, String expectedText) {
    assertThat(WhatsAppContent.readContent(parseObject(fields)).getText()).isEqualTo(expectedText);
  }
}
