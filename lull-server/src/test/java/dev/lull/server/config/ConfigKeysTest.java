package dev.lull.server.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.Notification;
import dev.lull.Notification.Topic;
import dev.lull.Step;
import dev.lull.server.auth.Role;
import dev.lull.view.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each YAML key sets the corresponding builder option. */
class ConfigKeysTest extends AbstractConfigTest {
  @Test
  void defaultsToLoopbackAndSqliteInConfigDirectory() {
    ServerConfig config = readConfig(MODELS, "bots: {b: {models: [main]}}", "steps:", "tokens:");

    assertThat(config.getAddress()).hasToString("127.0.0.1:8080");
    assertThat(config.getDatabase()).hasToString("SQLite " + directory.resolve("lull.db"));
    assertThat(config.getTokens()).isEmpty();
    assertThat(config.getFlows().getBots().get(0))
        .usingRecursiveComparison()
        .ignoringFields("models")
        .isEqualTo(Bot.named("b"));
  }

  @Test
  void readsServerAndTokenKeys() {
    ServerConfig config =
        readConfig(
            "server: {host: 0.0.0.0, port: 9000}",
            "database: data/other.db",
            "tokens: {app: {secret: abc, role: reviewer}}");

    assertThat(config.getAddress()).hasToString("0.0.0.0:9000");
    assertThat(config.getAddress().toLocalUrl(9000)).hasToString("http://127.0.0.1:9000");
    assertThat(config.getDatabase()).hasToString("SQLite " + directory.resolve("data/other.db"));
    assertThat(config.getTokens().get().findBySecret("abc").get().getRole())
        .isEqualTo(Role.REVIEWER);
  }

  @Test
  void readsModelKeys() {
    ServerConfig config =
        readConfig(
            "models:",
            "  main: {provider: anthropic, model: m, api_key: k, timeout: 20s, linger: 1m,",
            "    concurrency: 4, rate: 500/m, price: {input: 0.15, output: 0.60}, images: false,",
            "    params: {max_tokens: 99}, errors: [{status: 404, class: transient}]}",
            "bots: {b: {models: main}}");
    Model model = config.getFlows().getBots().get(0).models().get(0);

    assertThat(model.timeout()).isEqualTo(ofSeconds(20));
    assertThat(model.linger()).isEqualTo(ofMinutes(1));
    assertThat(model.concurrency()).isEqualTo(4);
    assertThat(model.callInterval()).isEqualTo(ofMillis(120));
    assertThat(model.calculateCost(Usage.of(1_000_000, 2_000_000))).isEqualByComparingTo("1.35");
  }

  @Test
  void readsSpendLimitsAndCachedInputPrice() {
    ServerConfig config =
        readConfig(
            "models: {main: {provider: openai, model: m, price: {input: 2, cached_input: 0.5, output: 8}}}",
            "spend_limit: 1000/month",
            "bots: {b: {models: main, spend_limit: 2.50/h}}",
            "steps: {s: {models: main, spend_limit: 200/d}}",
            "workflows: {w: {tasks: {t: {step: s}}, spend_limit: 0/month}}");
    Bot bot = config.getFlows().getBots().get(0);

    assertThat(bot.spendLimit()).hasToString("2.5/h");
    assertThat(config.getFlows().getSteps().get(0).spendLimit()).hasToString("200/d");
    assertThat(config.getFlows().getWorkflows().get(0).spendLimit()).hasToString("0/month");
    assertThat(
            bot.models()
                .get(0)
                .calculateCost(Usage.of(3_000_000, 0).withCachedInputTokens(2_000_000)))
        .isEqualByComparingTo("3");
  }

  @Test
  void rejectsMalformedSpendLimitAndModelWithoutPrice() {
    for (String limit : List.of("200", "200/m", "-1/d", "$200/d")) {
      assertThat(getErrorMessage(MODELS, "spend_limit: " + limit))
          .contains("lull.yaml:2", "per h, d or month");
    }
    assertThat(getErrorMessage(MODELS, "steps: {s: {models: main}}", "spend_limit: 200/d"))
        .contains("lull.yaml:3", "model main, which has no price");
    assertThat(getErrorMessage(MODELS, "steps:", "  s: {models: main, spend_limit: 200/d}"))
        .contains("lull.yaml:3", "model main, which has no price");
  }

  @Test
  void selectsOpenAiApi() {
    FlowRegistry.ChatSupport support =
        readConfig(
                "models:",
                "  chat: {provider: openai, model: m, api: chat}",
                "  responses: {provider: openai, model: m, api: responses}",
                "bots: {b: {models: [chat, responses]}}")
            .getFlows()
            .getChatSupport();
    JsonNode request = Json.object().put("seed", 7);

    assertThat(support.findUnsupportedFields("chat", request)).isEmpty();
    assertThat(support.findUnsupportedFields("responses", request)).containsExactly("seed");
  }

  @Test
  void rejectsUnknownApiAndApiOfOtherProvider() {
    assertThat(getErrorMessage("models: {main: {provider: openai, model: m, api: response}}"))
        .contains("models.main.api", "responses");
    assertThat(getErrorMessage("models: {main: {provider: gemini, model: m, api: responses}}"))
        .contains("unknown key", "api");
  }

  @Test
  void readsBotKeys() {
    ServerConfig config =
        readConfig(
            MODELS,
            "bots:",
            "  support: {models: [main], system: Hi, budget: 9s, retries: 2, backoff: 300ms,",
            "    hold_for: 2h, window: 1s, max_wait: 4s, max_discards: unlimited, head_start: yes,",
            "    history: 7, history_chars: 10_000, resume_after: 12h, conversation_rate: 20/10m}");

    assertThat(config.getFlows().getBots().get(0))
        .usingRecursiveComparison()
        .ignoringFields("models")
        .isEqualTo(
            Bot.named("support")
                .system("Hi")
                .budget(ofSeconds(9))
                .retries(2)
                .backoff(ofMillis(300))
                .holdFor(ofHours(2))
                .window(ofSeconds(1))
                .maxWait(ofSeconds(4))
                .maxDiscards(Bot.UNLIMITED)
                .headStart(true)
                .history(7)
                .historyChars(10_000)
                .resumeAfter(ofHours(12))
                .conversationRate(20, ofSeconds(600)));
  }

  @Test
  void readsUnlimitedConversationRate() {
    ServerConfig config =
        readConfig(MODELS, "bots: {b: {models: main, conversation_rate: unlimited}}");

    assertThat(config.getFlows().getBots().get(0).turnInterval()).isZero();
  }

  @Test
  void readsChannelKeysAndUsesBotName() {
    ServerConfig config =
        readConfig(
            MODELS,
            "bots:",
            "  support:",
            "    models: [main]",
            "    channel: {type: webhook, url: 'http://127.0.0.1/r', retry_for: 5m, timeout: 3s,",
            "      when_unsure: dead_letter, concurrency: 2}");
    Destination channel = config.getFlows().getBots().get(0).channel();

    assertThat(channel.name()).isEqualTo("support");
    assertThat(channel.retryFor()).isEqualTo(ofMinutes(5));
    assertThat(channel.timeout()).isEqualTo(ofSeconds(3));
    assertThat(channel.whenUnsure()).isEqualTo(Destination.WhenUnsure.DEAD_LETTER);
    assertThat(channel.concurrency()).isEqualTo(2);
  }

  @Test
  void readsStepKeys() {
    ServerConfig config =
        readConfig(
            MODELS,
            "destinations: {team: {type: slack, url: 'http://127.0.0.1/hook'}}",
            "steps:",
            "  draft:",
            "    models: [main]",
            "    prompt: '{{title}}'",
            "    schema: {type: object}",
            "    repairs: 2",
            "    review: fallback",
            "    fallback: [{when: refund, field: title, output: {score: 1.50, urgent: true}}]",
            "    notify: [{to: team, events: [run.awaiting_review, run.dead], text: '{{id}}'}]");
    Step<?, ?> step = config.getFlows().getSteps().get(0);
    Notification notification = step.notifications().get(0);

    assertThat(step.prompt()).isEqualTo("{{title}}");
    assertThat(step.schema()).isEqualTo(Json.parse("{\"type\": \"object\"}"));
    assertThat(step.repairs()).isEqualTo(2);
    assertThat(step.review()).isEqualTo(Step.Review.FALLBACK);
    assertThat(step.fallbacks().get(0).when()).isEqualTo("refund");
    assertThat(step.fallbacks().get(0).field()).isEqualTo("title");
    assertThat(step.fallbacks().get(0).output()).hasToString("{\"score\":1.50,\"urgent\":true}");
    assertThat(notification.topics()).containsOnly(Topic.RUN_AWAITING_REVIEW, Topic.RUN_DEAD);
    assertThat(notification.text()).isEqualTo("{{id}}");
    assertThat(notification.destination().whenUnsure())
        .isEqualTo(Destination.WhenUnsure.DEAD_LETTER);
  }

  @Test
  void readsStreamingAndTranscriptionKeys() {
    ServerConfig config =
        readConfig(
            "models: {main: {provider: openai, model: m, first_token_timeout: 2s, idle_timeout: 3s}}",
            "bots: {b: {models: [main], streaming: true, transcription: [main]}}");
    Bot bot = config.getFlows().getBots().get(0);
    assertThat(bot.streaming()).isTrue();
    assertThat(bot.transcription()).isEqualTo(bot.models());
    assertThat(bot.models().get(0).firstTokenTimeout()).isEqualTo(ofSeconds(2));
    assertThat(bot.models().get(0).idleTimeout()).isEqualTo(ofSeconds(3));
  }

  @Test
  void rejectsStreamingWithReviewAndTranscriptionByOtherProvider() {
    assertThat(
            getErrorMessage(
                MODELS, "steps: {s: {models: [main], streaming: true, review: always}}"))
        .contains("steps.s.streaming", "review");
    assertThat(
            getErrorMessage(
                "models: {main: {provider: anthropic, model: m, api_key: k}}",
                "bots: {b: {models: [main], transcription: [main]}}"))
        .contains("bots.b.transcription", "cannot transcribe");
  }
}
