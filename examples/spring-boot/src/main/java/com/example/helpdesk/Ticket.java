package com.example.helpdesk;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;

/** The triage step's input. */
public final class Ticket {
  private final String title;

  @JsonCreator
  public Ticket(@JsonProperty(value = "title", required = true) String title) {
    this.title = title;
  }

  public String getTitle() {
    return title;
  }
}
