package dev.lull.connectors.channel;

import dev.lull.Attachment;
import dev.lull.Bot;
import dev.lull.Destination;
import dev.lull.Lull;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Provider;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * The channels of one node, by bot name. Thread-safe.
 *
 * <p>Wrap each model's provider with {@link #around}, {@link #connect} each bot, start Lull, and
 * then call {@link #start}. To reload, configure a new instance and call {@link #replace}.
 */
public final class Channels implements AutoCloseable {

  /** How a model receives the attachments of a channel's messages. */
  public enum Files {
    /** The prompt contains only their names. */
    NAMED,
    /** The prompt contains images inline, and the names of other attachments. */
    IMAGES,
    /** The request contains signed URLs that Lull serves, for an {@code http} provider. */
    LINKS
  }

  private final Map<String, ChannelBinding> bindings = new ConcurrentHashMap<>();
  private final Map<String, Channel.Polling> pollersByBot = new ConcurrentHashMap<>();

  /** A turn that resumes after a restart can start before the server has bound its port. */
  private final CompletableFuture<String> publicUrl = new CompletableFuture<>();

  /**
   * Returns a copy of {@code bot} that sends its replies to {@code channel}. By default, a send
   * with an unknown outcome becomes a dead letter.
   *
   * @param settings customizes the channel's destination
   */
  public Bot connect(Bot bot, Channel channel, UnaryOperator<Destination> settings) {
    ChannelBinding binding = new ChannelBinding(bot, channel);
    bindings.put(bot.name(), binding);
    return binding.configureBot(bot, settings);
  }

  /**
   * Wraps {@code provider} to add a typing indicator, drafts, attachments and the audio of a
   * transcription. Calls for steps, and for bots without a channel, are unchanged.
   */
  public Provider around(Provider provider, Files files) {
    return request -> {
      ChannelBinding binding = findBinding(request.bot()).orElse(null);
      if (binding == null) {
        return provider.call(request);
      }
      Attachment audio = request.audio();
      if (audio != null) {
        return new AudioInliner(binding.getChannel().files())
            .inlineAudio(request, audio)
            .thenCompose(provider::call);
      }
      Provider withAttachments =
          turnRequest -> addAttachments(binding, turnRequest, files).thenCompose(provider::call);
      binding.startForwardingDrafts(request);
      return binding.callWithTypingIndicator(request, withAttachments);
    };
  }

  private CompletionStage<ModelRequest> addAttachments(
      ChannelBinding binding, ModelRequest request, Files files) {
    boolean isTextOnly =
        request.messages().stream().allMatch(message -> message.attachments().isEmpty());
    if (files == Files.NAMED || isTextOnly) {
      return CompletableFuture.completedFuture(request);
    }
    return files == Files.IMAGES
        ? new ImageInliner(binding.getChannel().files()).inlineImages(request)
        : publicUrl.thenApply(
            url -> binding.getSignedUrls().addSignedUrls(request, url, Instant.now()));
  }

  /** Returns the binding of {@code bot}, or empty if it is null or has no channel. */
  public Optional<ChannelBinding> findBinding(@Nullable String bot) {
    return Optional.ofNullable(bot).map(bindings::get);
  }

  /**
   * Gives the channels access to stored state, and starts their pollers.
   *
   * @param url the base of the signed URLs of {@link Files#LINKS}
   */
  public void start(Lull lull, String url) {
    bindings.values().forEach(binding -> binding.getChannel().setLull(lull));
    publicUrl.complete(url);
    startMissingPollers(lull);
  }

  /**
   * Like {@link #start}, but takes over from {@code previous}. A bot that has the same {@link
   * Channel} instance in both keeps its poller. The other pollers stop before {@code reloadEngine}
   * runs, so none confirms an update to a bot that no longer exists. Blocks until they have
   * stopped.
   *
   * @param reloadEngine calls {@link Lull#reload}. If it throws, {@code previous} continues.
   */
  public void replace(Channels previous, Lull lull, String url, Runnable reloadEngine) {
    previous.stopReplacedPollers(this);
    try {
      reloadEngine.run();
    } catch (RuntimeException e) {
      previous.startMissingPollers(lull);
      throw e;
    }
    pollersByBot.putAll(previous.pollersByBot);
    previous.pollersByBot.clear();
    start(lull, url);
  }

  /** Stops the pollers. Call it before closing Lull. */
  @Override
  public void close() {
    pollersByBot.values().forEach(Channel.Polling::stop);
    pollersByBot.clear();
  }

  private void startMissingPollers(Lull lull) {
    bindings.forEach(
        (bot, binding) ->
            pollersByBot.computeIfAbsent(
                bot, absent -> binding.getChannel().poll(lull, new Inbox(lull, bot)).orElse(null)));
  }

  private void stopReplacedPollers(Channels successor) {
    List<Channel.Polling> replaced = new ArrayList<>();
    for (String bot : List.copyOf(pollersByBot.keySet())) {
      if (!findChannel(bot).equals(successor.findChannel(bot))) {
        replaced.add(pollersByBot.remove(bot));
      }
    }
    replaced.forEach(Channel.Polling::stop);
    replaced.forEach(poller -> poller.getTermination().toCompletableFuture().join());
  }

  private Optional<Channel> findChannel(String bot) {
    return findBinding(bot).map(ChannelBinding::getChannel);
  }
}
