package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class WhatsAppEventParserTest {
  private final Logger logger = (Logger) LoggerFactory.getLogger(WhatsAppEventParser.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void attachAppender() {
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void detachAppender() {
    logger.detachAppender(log);
  }

  /** Operators have alerts that match this text. */
  @Test
  void logsFailedStatus() {
    String batch =
        "{'entry':[{'changes':[{'value':{'metadata':{'phone_number_id':'1'},'statuses':["
            + "{'status':'sent','recipient_id':'4915','biz_opaque_callback_data':'reply_1.0'},"
            + "{'status':'failed','recipient_id':'4915','biz_opaque_callback_data':'reply_2.0',"
            + "'errors':[{'code':131026,'message':'Message undeliverable'}]}]}}]}]}";

    new WhatsAppEventParser("1").parseBatch(parseJson(batch));

    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .containsExactly(
            "WhatsApp took reply reply_2.0 in conversation 4915 but did not deliver it:"
                + " 131026: Message undeliverable");
  }
}
