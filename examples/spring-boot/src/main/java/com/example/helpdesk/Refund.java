package com.example.helpdesk;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.math.BigDecimal;

/** The refund tool's arguments. Lull derives the tool's JSON Schema from them. */
public final class Refund {
  final String customer;
  final String order;
  final BigDecimal amount;

  @JsonCreator
  public Refund(
      @JsonProperty("customer") String customer,
      @JsonProperty(value = "order", required = true) String order,
      @JsonProperty(value = "amount", required = true) @JsonPropertyDescription("In euros")
          BigDecimal amount) {
    this.customer = customer;
    this.order = order;
    this.amount = amount;
  }
}
