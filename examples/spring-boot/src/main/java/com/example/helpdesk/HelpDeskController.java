package com.example.helpdesk;

import static java.util.stream.Collectors.toList;

import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.Query;
import dev.lull.Step;
import dev.lull.view.Receipt;
import dev.lull.view.ToolCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Every PUT is idempotent, because Lull deduplicates by the id in its path. */
@RestController
class HelpDeskController {
  private final Lull lull;
  private final Step<Ticket, Priority> triage;
  private final Replies replies;

  HelpDeskController(Lull lull, Step<Ticket, Priority> triage, Replies replies) {
    this.lull = lull;
    this.triage = triage;
    this.replies = replies;
  }

  @PutMapping("/chats/{chat}/messages/{id}")
  CompletableFuture<Long> postMessage(
      @PathVariable String chat, @PathVariable String id, @RequestParam String text) {
    // A real application takes the sender from its authentication.
    Message message = Message.of(id, text).from(Person.of(chat, null));
    return lull.conversation("support", chat).post(message).thenApply(Receipt::version);
  }

  @GetMapping("/chats/{chat}/replies")
  List<String> getReplies(@PathVariable String chat) {
    return replies.getTexts(chat);
  }

  @PutMapping("/tickets/{id}")
  CompletableFuture<Priority> rate(@PathVariable String id, @RequestBody Ticket ticket) {
    return lull.run(triage, id, 1, ticket).output();
  }

  @GetMapping("/approvals")
  CompletableFuture<List<PendingApproval>> listApprovals() {
    return lull.toolCalls()
        .list(ToolCall.Status.AWAITING_APPROVAL, Query.all())
        .thenApply(page -> page.items().stream().map(PendingApproval::new).collect(toList()));
  }

  @PutMapping("/approvals/{id}")
  CompletableFuture<ToolCall.Status> approve(@PathVariable String id, @RequestParam long version) {
    return lull.toolCalls().approve(id, version, "staff").thenApply(ToolCall::status);
  }

  @ExceptionHandler
  ResponseEntity<String> handleError(LullException error) {
    boolean isTransient =
        error.kind() == LullException.Kind.UNAVAILABLE
            || error.kind() == LullException.Kind.OVERLOADED;
    HttpStatus status =
        isTransient ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.UNPROCESSABLE_ENTITY;
    return ResponseEntity.status(status).contentType(MediaType.TEXT_PLAIN).body(error.getMessage());
  }
}
