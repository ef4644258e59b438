package dev.lull.server.channel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.internal.util.JsonCodec;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttachmentsTest extends AbstractChannelTest {

  @Override
  void addBots() {
    getServices()
        .forEach(
            service ->
                environment.addBot(
                    service + "-seeing", "seeing", service.formatChannelConfig(""), ""));
  }

  @ForEachService
  void mergesAlbumIntoOneTurn(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    Runnable release = environment.model.holdAnswers(conversation.id);
    for (int index = 1; index <= 4; index++) {
      conversation.deliverEvent(
          service.createPhotoEvent(
              conversation.userId, index, index == 1 ? "which one?" : "", "P" + index));
    }
    release.run();

    assertThat(conversation.awaitReplies()).containsExactly("re: which one?|||");
    JsonNode request = environment.model.getLastRequest(conversation.id);
    assertThat(request.path("messages").toString()).containsOnlyOnce("which one?");
    assertThat(request.toString()).doesNotContain(service.getToken());
    List<String> signedUrls = request.path("unanswered").findValuesAsText("url");
    assertThat(signedUrls).hasSize(4);
    for (int index = 1; index <= 4; index++) {
      byte[] photo = service.uploadFile("P" + index);
      assertThat(sendGet(signedUrls.get(index - 1)).getBody()).isEqualTo(photo);
    }
    assertThat(JsonCodec.toTree(conversation.getView().messages()).toString())
        .doesNotContain(service.getToken());
  }

  @ForEachService
  void servesOnlySignedFile(FakeChatServer service) {
    byte[] voice = service.uploadFile("V1");
    service.uploadFile("V2");
    String signedUrl = createSignedUrl(service, "V1");

    HttpResult file = sendGet(signedUrl);
    assertThat(file.getBody()).isEqualTo(voice);
    assertThat(file.getHeader("Content-Type")).isEqualTo("audio/ogg");
    assertThat(file.getHeader("Content-Disposition")).isEqualTo("attachment");
    assertThat(sendGet(signedUrl.replace("V1", "V2")).getStatus()).isEqualTo(401);
    assertThat(sendGet(signedUrl.replace("expires=", "expires=9")).getStatus()).isEqualTo(401);
    assertThat(sendGet(signedUrl.replace("/files", "-seeing/files")).getStatus()).isEqualTo(401);
  }

  @ForEachService
  void returns502WithoutTokenForMissingFile(FakeChatServer service) {
    HttpResult response = sendGet(createSignedUrl(service, "GONE"));

    assertThat(response.getStatus()).isEqualTo(502);
    assertThat(response.getText()).contains("404").doesNotContain(service.getToken());
  }

  @Test
  void servesStoredAttachmentWithApiToken() {
    byte[] voice = environment.telegram.uploadFile("V3");
    String path = "/channels/telegram/attachment?url=";

    assertThat(sendGet(path + "telegram:V3").getStatus()).isEqualTo(401);
    assertThat(sendAuthenticatedGet(path + "telegram:V3").getBody()).isEqualTo(voice);
    assertThat(sendAuthenticatedGet(path + environment.slack.server.getUrl()).getStatus())
        .isEqualTo(422);
  }

  @Test
  void rejectsOversizedFile() {
    environment.telegram.files.put("BIG", new byte[AttachmentProxy.MAX_BYTES + 1]);

    assertThat(sendGet(createSignedUrl(environment.telegram, "BIG")).getText())
        .contains("limit of " + AttachmentProxy.MAX_BYTES);
    environment.telegram.files.remove("BIG");
  }

  @Test
  void doesNotSendTokenToOtherHost() {
    try (StubHttpServer otherHost = new StubHttpServer()) {
      environment.slack.externalFiles.put("EXT", otherHost.getUrl() + "/document");

      assertThat(sendGet(createSignedUrl(environment.slack, "EXT")).getText())
          .contains("not a trusted host");
      assertThat(otherHost.getRequests()).isEmpty();
    }
  }

  @ForEachService
  void inlinesImageAndLabelsOtherAttachments(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service, service + "-seeing");
    String photo = Base64.getEncoder().encodeToString(service.uploadFile(service.getType()));
    conversation.deliverEvent(
        service.createPhotoEvent(conversation.userId, 1, "look", service.getType()));
    conversation.deliverEvent(service.createPhotoEvent(conversation.userId, 2, "", "GONE"));
    conversation.deliverEvent(service.createVoiceEvent(conversation.userId, 3, "V9"));
    conversation.awaitReplies();

    assertThat(environment.model.server.getRequests("/chat/completions"))
        .map(RecordedRequest::getText)
        .anySatisfy(
            prompt ->
                assertThat(prompt)
                    .containsOnlyOnce("data:image/jpeg;base64," + photo)
                    .containsOnlyOnce("cannot be shown")
                    .contains("audio")
                    .doesNotContain(service.getToken()));
  }

  private String createSignedUrl(FakeChatServer service, String file) {
    TestConversation conversation = environment.createConversation(service);
    conversation.deliverEvent(service.createVoiceEvent(conversation.userId, 1, file));
    conversation.awaitReplies();
    return environment
        .model
        .getLastRequest(conversation.id)
        .at("/unanswered/0/attachments/0/url")
        .asText();
  }

  private HttpResult sendAuthenticatedGet(String path) {
    return environment.sendRequest(
        environment.createRequest("GET", path).setBearerToken(TestEnvironment.TOKEN));
  }

  private HttpResult sendGet(String signedUrl) {
    return environment.sendRequest(environment.createRequest("GET", signedUrl));
  }
}
