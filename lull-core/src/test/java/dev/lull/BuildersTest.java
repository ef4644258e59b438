package dev.lull;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Notification.Topic;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.Provider;
import dev.lull.view.Outcome;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each setter validates its argument, so that the stack trace shows the invalid call. */
class BuildersTest {
  private static final Provider.Blocking SILENT_PROVIDER = request -> Answer.silence();
  private static final Model MODEL = Model.blocking("m", SILENT_PROVIDER);
  private static final Destination DESTINATION = Destination.blocking("team", outgoing -> {});
  private static final Bot BOT = Bot.named("b");
  private static final Step<JsonNode, JsonNode> STEP = Step.named("s");
  private static final Fallback FALLBACK = Fallback.to("x");
  private static final Notification RUN_DEAD_NOTIFICATION =
      Notification.to(DESTINATION, Topic.RUN_DEAD);

  static final class WithoutCreator {
    WithoutCreator(String title, String body) {}
  }

  static Stream<Object> listBuilders() {
    RunRequest request = RunRequest.of("s", "1", Json.object());
    return Stream.of(
        Lull.builder(),
        BOT,
        STEP,
        MODEL,
        DESTINATION,
        FALLBACK,
        RUN_DEAD_NOTIFICATION,
        request,
        Message.of("hi"),
        Answer.of("hi"));
  }

  @ParameterizedTest
  @MethodSource("listBuilders")
  void rejectsNullUnlessParameterIsNullable(Object options) {
    assertThat(options.getClass().getMethods())
        .filteredOn(
            method -> method.getReturnType().isInstance(options) && requiresNonNullArgument(method))
        .isNotEmpty()
        .allSatisfy(
            setter ->
                assertThatThrownBy(() -> setter.invoke(options, (Object) null), "%s", setter)
                    .hasCauseInstanceOf(NullPointerException.class));
  }

  private static boolean requiresNonNullArgument(Method method) {
    return method.getParameterCount() == 1
        && !method.getParameterTypes()[0].isPrimitive()
        && !method.getParameters()[0].isAnnotationPresent(Nullable.class);
  }

  @Test
  void validatesTemplatesSchemasAndPatternsInSetters() {
    assertRejected(() -> STEP.prompt("{{#open}}"), "malformed");
    assertRejected(() -> RUN_DEAD_NOTIFICATION.text("{{#open}}"), "malformed");
    assertRejected(() -> STEP.schema("{\"requird\": []}"), "requird");
    assertRejected(() -> FALLBACK.when("("), "not an RE2 pattern");
    assertRejected(() -> FALLBACK.field("ticket."), "a path like ticket.title");
  }

  @Test
  void rejectsStepOptionsOnBotAndBotOptionsOnStep() {
    assertRejected(() -> BOT.notify(RUN_DEAD_NOTIFICATION), "event run.dead does not apply to b");
    assertRejected(
        () -> STEP.notify(Notification.to(DESTINATION, Topic.MESSAGE_RECEIVED)), "does not apply");
    assertRejected(() -> BOT.fallback(FALLBACK.when("a").field("title")), "is for steps");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fallback", "staff"})
  void rejectsReservedModelName(String name) {
    assertRejected(() -> Model.blocking(name, SILENT_PROVIDER), "is reserved");
  }

  @ParameterizedTest
  @ValueSource(classes = {WithoutCreator.class, Runnable.class})
  void rejectsOutputTypeThatCannotBeDeserialized(Class<?> type) {
    assertRejected(() -> Step.named("s", String.class, type), "Jackson cannot deserialize");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        String.class,
        int.class,
        Number.class,
        Topic.class,
        LocalDate.class,
        Path.class,
        List.class,
        Map.class,
        String[].class,
        Attachment.class
      })
  void acceptsOutputTypeThatEmptyObjectDoesNotMatch(Class<?> type) {
    assertThat(Step.named("s", String.class, type).outputType()).isEqualTo(type);
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN", "OK", "CANCELLED", "NOT_DELIVERED", "REJECTED", "UNSURE"})
  void rejectsModelExceptionWithOutcomeThatIsNoCallFailure(Outcome outcome) {
    assertThatIllegalArgumentException().isThrownBy(() -> new ModelException(outcome, "no"));
  }

  @Test
  void rejectsAttachmentsThatExceedMessageLimits() {
    Attachment file = Attachment.of("file", null, "data:,", "n".repeat(Limits.UNANSWERED_CHARS));
    Message message = Message.of("hi");

    assertRejected(() -> message.withAttachments(nCopies(33, file)), "the limit is 32");
    try (TestLull node = Lull.builder().bot(BOT.model(MODEL)).startForTest()) {
      assertThatThrownBy(node.lull().conversation("b", "c").post(message.attach(file))::join)
          .hasMessageContaining("the message with its attachments");
    }
  }

  @Test
  void rejectsDatabasePathStartingWithTilde() {
    assertRejected(() -> Lull.builder().database(Path.of("~/lull.db")), "only a shell expands ~");
  }

  @Test
  void rejectsLockedDatabaseInStartForTest(@TempDir Path directory) {
    LullBuilder builder = Lull.builder().database(directory.resolve("lull.db"));

    try (TestLull first = builder.startForTest()) {
      assertRejected(builder::startForTest, "lull.db");
    }
  }
}
