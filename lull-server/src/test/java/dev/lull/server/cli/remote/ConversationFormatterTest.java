package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversationFormatterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'type':'DELETED','ref':'m1'}|(a message was deleted)",
        "{'type':'PAUSED','paused_by':'bot'}|(the bot handed over to a person)",
        "{'type':'TURN_ENDED','turn':{'outcome':'SUPPRESSED','reason':'loop'}}|(no reply: loop)",
        "{'type':'TURN_ENDED','turn':{'outcome':'UNDELIVERED','reason':'403'}}|(the channel did not deliver the reply: 403)",
        "{'type':'REPLY','message':{'role':'assistant','text':'Hi'},'turn':{'outcome':'UNDELIVERED'}}|bot> Hi;(the channel did not deliver the reply)",
        "{'type':'REPLY','message':{'role':'staff','text':'Hi'},'delivery':{'status':'FAILED'}}|staff> Hi;(the channel did not deliver the reply)",
        "{'type':'REPLY','message':{'role':'staff','text':'Hi'},'delivery':{'status':'PENDING'}}|staff> Hi"
      })
  void formatsConversationEvent(String event, String expectedLines) {
    assertThat(ConversationFormatter.formatEvent(Json.parse(event.replace('\'', '"'))))
        .containsExactly(expectedLines.split(";"));
  }
}
