package com.example.helpdesk;

/** The output of the triage step. Lull rejects any other value. */
public enum Priority {
  NORMAL,
  URGENT
}
