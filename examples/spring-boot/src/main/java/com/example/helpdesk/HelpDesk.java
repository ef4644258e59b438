package com.example.helpdesk;

import dev.lull.Bot;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A help desk with a chat bot that refunds orders, and a step that rates tickets. */
@SpringBootApplication
public class HelpDesk {

  public static void main(String[] arguments) {
    SpringApplication.run(HelpDesk.class, arguments);
  }

  @Bean
  Tool refund(Orders orders) {
    return Tool.blocking("refund", Refund.class, (refund, request) -> orders.refund(refund))
        .description("Refunds an order.")
        .bind("customer", "sender.id")
        .oncePer("arguments.order")
        .requireApprovalUnless("arguments.amount <= `100`");
  }

  @Bean
  Bot support(ScriptedAssistant assistant, Tool refund, Replies replies) {
    return Bot.named("support")
        .model(Model.blocking("chat", assistant::chat))
        .tool(refund)
        .onReply(replies::add);
  }

  @Bean
  Step<Ticket, Priority> triage(ScriptedAssistant assistant) {
    return Step.named("triage", Ticket.class, Priority.class)
        .model(Model.blocking("rating", assistant::rate))
        .prompt("Rate this ticket: {{title}}");
  }
}
