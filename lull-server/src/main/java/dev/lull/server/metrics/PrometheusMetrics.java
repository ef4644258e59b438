package dev.lull.server.metrics;

import static dev.lull.server.auth.Role.METRICS;
import static io.vertx.core.http.HttpMethod.GET;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Lull;
import dev.lull.micrometer.HealthGauges;
import dev.lull.micrometer.MetricsObserver;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.spi.Observer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The node's meter registry and its {@code /metrics} endpoint. */
public final class PrometheusMetrics {
  private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  private volatile Runnable healthGaugeBinder = () -> {};

  /** Creates the observer that records the engine's events in the registry. */
  public Observer createObserver() {
    return new MetricsObserver(registry);
  }

  /** Registers the gauges of the started engine and of the JVM. */
  public void bindGauges(Lull lull) {
    healthGaugeBinder = () -> new HealthGauges(lull).bindTo(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  public List<Endpoint> getEndpoints() {
    return List.of(Endpoint.of(GET, "/metrics", METRICS, this::handleScrape));
  }

  /** Binding is idempotent, and adds the gauges of the models that a reload has added. */
  private String scrapeRegistry() {
    healthGaugeBinder.run();
    return registry.scrape();
  }

  /** Scrapes off the event loop, because some gauges make blocking system calls. */
  private void handleScrape(ApiRequest request, ResponseWriter responseWriter) {
    CompletableFuture<String> exposition = CompletableFuture.supplyAsync(this::scrapeRegistry);
    responseWriter.send(
        exposition, text -> ApiResponse.of(200, CONTENT_TYPE, text.getBytes(UTF_8)));
  }
}
